package store

import (
	"net/url"
	"os"
	"path/filepath"

	"github.com/gymkhana/gymkhana/internal/files"
)

// Folder is a Backend with a file for each key. It is made when it is first written to.
type Folder string

func (f Folder) path(key string) string { return filepath.Join(string(f), url.QueryEscape(key)) }

// Keys lists the folder.
func (f Folder) Keys() (keys []string, err error) {
	entries, err := os.ReadDir(string(f))
	for _, entry := range entries {
		if key, err := url.QueryUnescape(entry.Name()); err == nil && !files.IsScratch(entry.Name()) {
			keys = append(keys, key)
		}
	}
	return keys, err
}

// Get reads a file.
func (f Folder) Get(key string) ([]byte, error) { return os.ReadFile(f.path(key)) }

// Put replaces a file whole.
func (f Folder) Put(key string, data []byte) error {
	if err := os.MkdirAll(string(f), 0o777); err != nil {
		return err
	}
	return files.Write(f.path(key), data)
}
