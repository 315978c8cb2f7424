// Package files writes files so that nothing is lost: each appears whole or not at
// all, whatever happens to the process or the disk, and a new one takes a name that is free.
package files

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// A file has a name of this form while it is being written.
const scratchPrefix, scratchSuffix = ".saving-", ".tmp"

// IsScratch reports whether a file is still being written, or was left unfinished by a kill.
func IsScratch(name string) bool {
	return strings.HasPrefix(filepath.Base(name), scratchPrefix) && strings.HasSuffix(name, scratchSuffix)
}

// Write replaces the file at path, or makes it, and returns once it is on the disk.
// It follows a symbolic link, and writes straight to a device or a pipe.
func Write(path string, data []byte) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return cannotWrite(path, os.WriteFile(path, data, 0o666))
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	root, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return cannotWrite(path, err)
	}
	defer root.Close()
	return WriteIn(root, filepath.Base(path), data)
}

// WriteIn is [Write] within a folder that is held open.
func WriteIn(root *os.Root, name string, data []byte) error {
	return publish(root, name, data, root.Rename)
}

// CreateIn is [WriteIn] for a file that must never change: if the name is taken, it leaves
// that file and returns [fs.ErrExist]. It needs a file system with hard links.
func CreateIn(root *os.Root, name string, data []byte) error {
	return publish(root, name, data, root.Link)
}

// publish writes data under a scratch name, which place then turns into name.
func publish(root *os.Root, name string, data []byte, place func(from, to string) error) (err error) {
	defer func() { err = cannotWrite(filepath.Join(root.Name(), name), err) }()
	dir := filepath.Dir(name)
	scratch := filepath.Join(dir, scratchPrefix+rand.Text()+scratchSuffix)
	file, err := root.OpenFile(scratch, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer func() { _ = root.Remove(scratch) }() // gives a full disk its space back
	if old, err := root.Stat(name); err == nil {
		_ = file.Chmod(old.Mode().Perm()) // not every file system has permissions
	}
	_, err = file.Write(data)
	if err := cmp.Or(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := Retry(func() error { return place(scratch, name) }); err != nil {
		return err
	}
	return SyncDir(root, dir)
}

// cannotWrite names the file that the user knows of, in place of its scratch name.
func cannotWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err))
}

// SyncDir makes the renames in a folder last through a power cut, where the system can.
func SyncDir(root *os.Root, name string) error {
	if runtime.GOOS == "windows" { // which cannot sync a folder, and journals renames
		return nil
	}
	dir, err := root.Open(name)
	if err != nil {
		return err
	}
	_ = dir.Sync() // some network and shared folders cannot either
	return dir.Close()
}

// FirstFree offers take the names stem, stem-2, stem-3 and so on, each with the extension,
// until it returns anything but [fs.ErrExist]. It returns that name and that error.
func FirstFree(stem, extension string, take func(name string) error) (string, error) {
	name := stem + extension
	for n := 2; ; n++ {
		if err := take(name); !errors.Is(err, fs.ErrExist) {
			return name, err
		}
		name = fmt.Sprintf("%s-%d%s", stem, n, extension)
	}
}

// WriteNew writes a file at path or, if that is taken, under the first free name like it. It returns the path.
func WriteNew(path string, data []byte) (string, error) {
	extension := filepath.Ext(path)
	path, err := FirstFree(strings.TrimSuffix(path, extension), extension, func(name string) error {
		// An empty file holds the name against other processes.
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err != nil {
			return cannotWrite(name, err)
		}
		return file.Close()
	})
	if err != nil {
		return "", err
	}
	if err := Write(path, data); err != nil {
		return "", errors.Join(err, os.Remove(path))
	}
	return path, nil
}

// Exists reports whether anything has the name, be it only a link that leads nowhere.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
