package run

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/internal/suggest"
)

// The files of a run's folder, besides its models and a folder of metrics for each behaviour.
const (
	infoFile      = "run.json"
	configFile    = "configuration.yaml"
	checkpointDir = "checkpoints"
	scratchFile   = "saving.tmp"
	infoVersion   = 1
)

// info says what a folder is a run of.
type info struct {
	Version int    `json:"version"`
	Scene   string `json:"scene"`
	Seed    uint64 `json:"seed"`
}

// folder is a run's folder, locked against other processes.
type folder struct {
	id, path string
	lock     *flock.Flock

	// The files of replay chunks: those of the latest checkpoint, and those that each checkpoint file names.
	stored map[chunkID]string
	named  map[string][][]string
}

var errLocked = errors.New("another process is training it")

// lockFolder takes a run id, whether or not its folder exists. The lock lies
// beside the folder, so that the folder can be moved while it is held.
func lockFolder(results, id string) (*folder, error) {
	if !filepath.IsLocal(id) || strings.ContainsAny(id, `/\`) || strings.HasPrefix(id, ".") {
		return nil, fault.Inputf("the run id %q must be a plain folder name that does not start with a dot", id)
	}
	locks := filepath.Join(results, ".locks")
	if err := os.MkdirAll(locks, 0o777); err != nil {
		return nil, err
	}
	f := &folder{id: id, path: filepath.Join(results, id), lock: flock.New(filepath.Join(locks, id)), named: map[string][][]string{}}
	if locked, err := f.lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, fault.Inputf("%s is in use: %w", f.path, errLocked)
	}
	return f, nil
}

// lockNewFolder takes the first free id of name, name-2, name-3 and so on.
func lockNewFolder(results, name string) (*folder, error) {
	for n, id := 2, name; ; n, id = n+1, fmt.Sprintf("%s-%d", name, n) {
		f, err := lockFolder(results, id)
		switch {
		case errors.Is(err, errLocked):
		case err != nil || !exists(f.path):
			return f, err
		default:
			f.unlock()
		}
	}
}

func (f *folder) unlock() { _ = f.lock.Unlock() } // the lock ends with the process anyway

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// create makes the folder appear whole or not at all: fill writes into it under
// another name. Whatever had the name is moved aside, to the path returned.
func (f *folder) create(fill func() error) (aside string, err error) {
	final := f.path
	f.path = filepath.Join(filepath.Dir(final), ".new-"+f.id)
	defer func() {
		_ = os.RemoveAll(f.path) // only ever holds a run of no steps
		f.path = final
	}()
	if err := errors.Join(os.RemoveAll(f.path), os.MkdirAll(filepath.Join(f.path, checkpointDir), 0o777)); err != nil {
		return "", err
	}
	if err := fill(); err != nil {
		return "", err
	}
	if exists(final) {
		for n := 1; aside == "" || exists(aside); n++ {
			aside = fmt.Sprintf("%s.old-%d", final, n)
		}
		if err := os.Rename(final, aside); err != nil {
			return "", err
		}
	}
	if err := os.Rename(f.path, final); err != nil {
		return "", err
	}
	return aside, syncDir(filepath.Dir(final))
}

// write replaces a file whole or not at all, and returns once it is on the disk.
func (f *folder) write(name string, data []byte) error {
	scratch, path := filepath.Join(f.path, scratchFile), filepath.Join(f.path, name)
	file, err := os.Create(scratch)
	if err == nil {
		_, err = file.Write(data)
		err = cmp.Or(err, file.Sync(), file.Close())
	}
	if err == nil {
		err = os.Rename(scratch, path)
	}
	if err != nil {
		_ = os.Remove(scratch) // gives a full disk its space back
		if cause := (*fs.PathError)(nil); errors.As(err, &cause) {
			err = cause.Err
		}
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return syncDir(filepath.Dir(path))
}

// syncDir makes a rename last through a power cut.
func syncDir(path string) error {
	if runtime.GOOS == "windows" { // which cannot sync a folder, and journals renames
		return nil
	}
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return cmp.Or(dir.Sync(), dir.Close())
}

// findRun checks the id of a run to resume or, given none, returns the scene's run that was saved last.
func findRun(results, scene, id string) (string, error) {
	if id != "" && exists(filepath.Join(results, id, checkpointDir)) {
		return id, nil
	}
	entries, _ := os.ReadDir(results) // without the folder there are no runs
	var ids []string
	var latest string
	var latestTime time.Time
	for _, entry := range entries {
		var about info
		text, _ := os.ReadFile(filepath.Join(results, entry.Name(), infoFile))
		saved, err := os.Stat(filepath.Join(results, entry.Name(), checkpointDir))
		if err != nil || json.Unmarshal(text, &about) != nil || about.Scene != scene || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		if ids = append(ids, entry.Name()); saved.ModTime().After(latestTime) {
			latest, latestTime = entry.Name(), saved.ModTime()
		}
	}
	switch {
	case len(ids) == 0:
		return "", fault.Inputf("there is no run of %s in %s to resume", scene, results)
	case id != "":
		return "", fault.Inputf("cannot resume in %s: %w", results, suggest.Unknown("run", id, ids))
	}
	return latest, nil
}
