//go:build unix

package server

import (
	"syscall"
	"unsafe"
)

// share returns numbers that lie in an open file, for as long as the process lives.
func share(descriptor, count int) ([]float32, error) {
	if err := syscall.Ftruncate(descriptor, int64(4*count)); err != nil {
		return nil, err
	}
	memory, err := syscall.Mmap(descriptor, 0, 4*count, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED)
	if err != nil {
		return nil, err
	}
	return unsafe.Slice((*float32)(unsafe.Pointer(&memory[0])), count), nil
}
