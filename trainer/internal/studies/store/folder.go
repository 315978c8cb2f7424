package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/gymkhana/gymkhana/internal/files"
)

// Folder is a Store in a folder that exists, on a file system with hard links.
// No name or symbolic link leads out of it.
type Folder struct {
	Path string
	// Within, unless nil, is the open folder that Path starts from.
	Within *os.Root
}

// use opens the folder each time, so that one which has been unmounted is neither made again nor taken for empty.
func (f Folder) use(do func(*os.Root) error) error {
	open := os.OpenRoot
	if f.Within != nil {
		open = f.Within.OpenRoot
	}
	root, err := open(f.Path)
	if err != nil {
		return errors.New("cannot reach the store: " + err.Error()) // not wrapped, since no file is known to be missing
	}
	defer root.Close()
	return do(root)
}

// Create implements [Store].
func (f Folder) Create(_ context.Context, name string, data []byte) error {
	err := f.use(func(root *os.Root) error {
		if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			return err
		}
		return files.CreateIn(root, name, data)
	})
	if errors.Is(err, syscall.EFBIG) {
		return fmt.Errorf("%s has %d bytes, and %w", name, len(data), ErrTooLarge)
	}
	return err
}

// Read implements [Store].
func (f Folder) Read(_ context.Context, name string) (data []byte, err error) {
	err = f.use(func(root *os.Root) error {
		data, err = root.ReadFile(name)
		return err
	})
	return data, err
}

// List implements [Store].
func (f Folder) List(_ context.Context, dir string) (names []string, err error) {
	err = f.use(func(root *os.Root) error {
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
	return f.use(func(root *os.Root) error { return unlessMissing(root.Remove(name)) })
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
