package folder

import (
	"os"
	"path/filepath"
)

// Path returns where the folder is now or, if that cannot be told, where it was opened.
func (f *Folder) Path() string {
	path, _ := f.Locate()
	return path
}

// Locate is Path, and reports whether the folder is still there.
func (f *Folder) Locate() (path string, found bool) {
	dir, err := f.Open(".")
	if err != nil {
		return f.Name(), false
	}
	defer dir.Close()
	for _, path := range []string{f.Name(), fromHere(pathOf(dir))} {
		held, _ := dir.Stat()
		there, err := os.Stat(path)
		if err == nil && os.SameFile(held, there) {
			return path, true
		}
	}
	return f.Name(), false
}

// fromHere shortens a path that lies within the working folder.
func fromHere(path string) string {
	here, _ := os.Getwd()
	short, err := filepath.Rel(here, path)
	if err != nil || !filepath.IsLocal(short) {
		return path
	}
	return short
}
