package layers_test

import (
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
)

const root = "../.."

// filesEnding returns the project's files whose names end in suffix, whatever their build tags.
func filesEnding(t *testing.T, suffix string) []string {
	var paths []string
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == root {
			return err
		}
		name := entry.Name()
		notOurs := strings.HasPrefix(name, ".") || name == "testdata" || path == filepath.Join(root, "results")
		if entry.IsDir() && notOurs {
			return filepath.SkipDir
		}
		if !entry.IsDir() && strings.HasSuffix(name, suffix) {
			paths = append(paths, path)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return paths
}
