//go:build !unix

package server

import "io"

func eagerly(in io.Reader, _ int) io.Reader { return in }
