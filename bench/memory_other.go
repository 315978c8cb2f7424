//go:build !linux

package main

import (
	"errors"
	"os"
)

func peakMemory(*os.ProcessState) int64 { return 0 }

func usage(int) (int64, float64, error) { return 0, 0, errors.New("memory is measured only on Linux") }
