// Package store is where a study keeps its files, for every machine that works on it.
package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gymkhana/gymkhana/internal/files"
)

// Store keeps files that never change once written, under names such as a/b/c.
// That is why work which is done twice cannot spoil or double a result.
type Store interface {
	// Create writes a file whole or not at all. If the name is taken, it leaves that file and returns [fs.ErrExist].
	Create(ctx context.Context, name string, data []byte) error
	// Read returns [fs.ErrNotExist] for a missing file.
	Read(ctx context.Context, name string) ([]byte, error)
	// List returns the full names of the files directly in dir, sorted.
	List(ctx context.Context, dir string) ([]string, error)
	// Remove does nothing for a missing file.
	Remove(ctx context.Context, name string) error
}

// Folder is a Store in a folder that exists, on a file system with hard links.
// No name or symbolic link leads out of it.
type Folder string

// within opens the folder for each use, so that one which has been unmounted is neither made again nor taken for empty.
func (f Folder) within(use func(*os.Root) error) error {
	root, err := os.OpenRoot(string(f))
	if err != nil {
		return errors.New("cannot reach the store: " + err.Error())
	}
	defer root.Close()
	return use(root)
}

// Create implements [Store].
func (f Folder) Create(_ context.Context, name string, data []byte) error {
	return f.within(func(root *os.Root) error {
		if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			return err
		}
		return files.CreateIn(root, name, data)
	})
}

// Read implements [Store].
func (f Folder) Read(_ context.Context, name string) (data []byte, err error) {
	err = f.within(func(root *os.Root) error {
		data, err = root.ReadFile(name)
		return err
	})
	return data, err
}

// List implements [Store].
func (f Folder) List(_ context.Context, dir string) (names []string, err error) {
	err = f.within(func(root *os.Root) error {
		entries, err := fs.ReadDir(root.FS(), dir)
		for _, entry := range entries {
			if !entry.IsDir() && !strings.HasSuffix(entry.Name(), ".tmp") {
				names = append(names, dir+"/"+entry.Name())
			}
		}
		return unlessMissing(err)
	})
	return names, err
}

// Remove implements [Store].
func (f Folder) Remove(_ context.Context, name string) error {
	return f.within(func(root *os.Root) error { return unlessMissing(root.Remove(name)) })
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
