// Package folder makes, locks and holds a run's folder. A run writes through the open
// folder and never by its path, so it may be moved and its name given to another run.
package folder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/internal/files"
	"github.com/gymkhana/gymkhana/internal/rundir"
)

// Folder is a run's folder, open and locked against other processes.
type Folder struct {
	*os.Root
	lock *flock.Flock
}

// Open takes the folder of a run that exists.
func Open(results, id string) (*Folder, error) {
	name, err := lockName(results, id)
	if err != nil {
		return nil, err
	}
	defer name.Close()
	f, err := hold(filepath.Join(results, id))
	if err != nil {
		return nil, err
	}
	f.removeScratch()
	return f, nil
}

// Create makes a run's folder, which appears whole or not at all: fill writes into it under another name.
// If the id is taken the error is [fs.ErrExist], unless force is set: then that folder is moved to the path aside.
func Create(results, id string, force bool, fill func(*Folder) error) (f *Folder, aside string, err error) {
	name, err := lockName(results, id)
	if err != nil {
		return nil, "", err
	}
	defer name.Close()
	path := filepath.Join(results, id)
	taken := files.Exists(path)
	if taken && !force {
		return nil, "", fs.ErrExist
	}
	draft := filepath.Join(results, ".new-"+id)
	defer os.RemoveAll(draft) // only ever holds a run of no steps
	if err := writeDraft(draft, fill); err != nil {
		return nil, "", err
	}
	if taken {
		aside, err = moveAside(path)
		if err != nil {
			return nil, "", err
		}
	}
	if err := rename(draft, path); err != nil {
		return nil, aside, err
	}
	f, err = hold(path)
	return f, aside, err
}

// CreateNew is [Create] under the first of id, id-2, id-3 and so on that is free.
func CreateNew(results, id string, fill func(*Folder) error) (f *Folder, err error) {
	_, err = files.FirstFree(id, "", func(id string) (err error) {
		f, _, err = Create(results, id, false, fill)
		if errors.Is(err, errInUse) {
			return fs.ErrExist
		}
		return err
	})
	return f, err
}

// writeDraft closes the folder again, since Windows renames none that is open.
func writeDraft(path string, fill func(*Folder) error) error {
	if err := errors.Join(os.RemoveAll(path), os.Mkdir(path, 0o777)); err != nil {
		return err
	}
	f, err := hold(path)
	if err != nil {
		return err
	}
	defer f.Close()
	return fill(f)
}

// moveAside renames a folder to the first of NAME.old-1, NAME.old-2 and so on that is free.
func moveAside(path string) (aside string, err error) {
	if files.Exists(filepath.Join(path, rundir.LockFile)) {
		lock, err := tryLock(filepath.Join(path, rundir.LockFile), path)
		if err != nil {
			return "", err
		}
		lock.Close()
	}
	_, err = files.FirstFree(path+asideMark, "", func(name string) error {
		aside = name
		if name == path+asideMark {
			aside += "-1"
		}
		if files.Exists(aside) {
			return fs.ErrExist
		}
		return rename(path, aside)
	})
	return aside, err
}

const asideMark = ".old"

// IsAside reports whether an id is that of a run which another has replaced.
func IsAside(id string) bool {
	return strings.HasSuffix(strings.TrimRight(id, "0123456789"), asideMark+"-")
}

// rename moves a folder within its parent, so that it lasts through a power cut.
func rename(from, to string) error {
	if err := files.Retry(func() error { return os.Rename(from, to) }); err != nil {
		return err
	}
	parent, err := os.OpenRoot(filepath.Dir(to))
	if err != nil {
		return err
	}
	defer parent.Close()
	return files.SyncDir(parent, ".")
}

// lockName keeps other processes from an id while its folder is made or opened.
func lockName(results, id string) (*flock.Flock, error) {
	if !filepath.IsLocal(id) || strings.ContainsAny(id, `/\`) || strings.HasPrefix(id, ".") {
		return nil, fault.Inputf("the run id %q must be a plain folder name that does not start with a dot", id)
	}
	locks := filepath.Join(results, ".locks")
	if err := os.MkdirAll(locks, 0o777); err != nil {
		return nil, err
	}
	return tryLock(filepath.Join(locks, id), filepath.Join(results, id))
}

// hold opens a folder and takes the lock inside it, which goes wherever the folder does.
func hold(path string) (*Folder, error) {
	lock, err := tryLock(filepath.Join(path, rundir.LockFile), path)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(path)
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return &Folder{root, lock}, nil
}

var errInUse = errors.New("another process is training it")

func tryLock(file, run string) (*flock.Flock, error) {
	lock := flock.New(file, flock.SetPermissions(0o666))
	locked, err := lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !locked {
		return nil, fault.Inputf("%s is in use: %w", run, errInUse)
	}
	return lock, nil
}

// Close lets go of the folder.
func (f *Folder) Close() {
	_ = f.lock.Close() // both end with the process anyway
	_ = f.Root.Close()
}

// Write replaces a file whole or not at all, and returns once it is on the disk.
func (f *Folder) Write(name string, data []byte) error {
	if err := f.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return fmt.Errorf("cannot write %s: %w", filepath.Join(f.Path(), name), err)
	}
	return files.WriteIn(f.Root, name, data)
}

// Discard removes a file that nothing needs any more. A failure only wastes space, until the next try.
func (f *Folder) Discard(name string) { _ = f.Remove(name) }

// removeScratch clears away what a kill left half written.
func (f *Folder) removeScratch() {
	_ = fs.WalkDir(f.FS(), ".", func(name string, _ fs.DirEntry, _ error) error {
		if files.IsScratch(name) {
			f.Discard(name)
		}
		return nil
	})
}
