// Package store is where a study keeps its files, for every machine that works on it.
package store

import (
	"context"
	"errors"
)

// Store keeps files that never change once written, under names such as a/b/c.
// That is why work which is done twice cannot spoil or double a result.
type Store interface {
	// Create writes a file whole or not at all. If the name is taken, it leaves that file and returns fs.ErrExist.
	Create(ctx context.Context, name string, data []byte) error
	// Read returns fs.ErrNotExist for a missing file.
	Read(ctx context.Context, name string) ([]byte, error)
	// List returns the full names of the files directly in dir, sorted.
	List(ctx context.Context, dir string) ([]string, error)
	// Remove does nothing for a missing file.
	Remove(ctx context.Context, name string) error
}

// ErrTooLarge is Create's error for a file that the store will never take.
var ErrTooLarge = errors.New("the store takes no file so large")
