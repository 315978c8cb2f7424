package studies

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/gymkhana/gymkhana/internal/files"
)

// A trial's temporary folder is locked while its process lives, and marked once it
// is locked. So one with the mark and a free lock was left by a process that died.
const (
	scratchPattern = "trial-*"
	scratchLock    = ".lock"
	scratchMark    = ".gymkhana-trial"
)

// scratch is the temporary folder of one attempt. It stays in reach if its parent is moved.
type scratch struct {
	*os.Root
	parent *os.Root
	lock   *flock.Flock
}

// newScratch makes one in parent, or in the system's temporary folder if that is empty.
func newScratch(parent string) (s *scratch, err error) {
	s = &scratch{}
	s.parent, err = os.OpenRoot(cmp.Or(parent, os.TempDir()))
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(s.parent.Name(), scratchPattern)
	if err == nil {
		s.Root, err = os.OpenRoot(dir)
	}
	if err != nil {
		return nil, errors.Join(err, s.parent.Close())
	}
	s.lock = flock.New(filepath.Join(dir, scratchLock))
	if err := cmp.Or(s.lock.Lock(), s.WriteFile(scratchMark, nil, 0o666)); err != nil {
		s.remove()
		return nil, err
	}
	return s, nil
}

// remove may leave some behind, which RemoveAbandoned finds.
func (s *scratch) remove() {
	_ = errors.Join(s.lock.Close(), s.Close(), s.parent.RemoveAll(filepath.Base(s.Name())), s.parent.Close())
}

// RemoveAbandoned removes from a folder the temporary folders of trials whose process has died.
func RemoveAbandoned(parent string) {
	entries, _ := os.ReadDir(parent) // a failure only wastes space
	for _, entry := range entries {
		dir := filepath.Join(parent, entry.Name())
		named, _ := filepath.Match(scratchPattern, entry.Name())
		if !named || !entry.IsDir() || !files.Exists(filepath.Join(dir, scratchMark)) {
			continue
		}
		lock := flock.New(filepath.Join(dir, scratchLock))
		free, _ := lock.TryLock()
		if free {
			_ = errors.Join(lock.Close(), os.RemoveAll(dir))
		}
	}
}
