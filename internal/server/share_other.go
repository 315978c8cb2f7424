//go:build !unix

package server

import "errors"

func share(int, int) ([]float32, error) { return nil, errors.ErrUnsupported }
