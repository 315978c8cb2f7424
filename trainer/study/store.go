package study

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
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

const unfinished = ".tmp"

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
			if !entry.IsDir() && !strings.HasSuffix(entry.Name(), unfinished) {
				names = append(names, dir+"/"+entry.Name())
			}
		}
		return except(fs.ErrNotExist, err)
	})
	return names, err
}

// Remove implements [Store].
func (f Folder) Remove(_ context.Context, name string) error {
	return f.within(func(root *os.Root) error { return except(fs.ErrNotExist, root.Remove(name)) })
}

// except returns err, unless it is the harmless one.
func except(harmless, err error) error {
	if errors.Is(err, harmless) {
		return nil
	}
	return err
}

// shelf is one study's part of a store:
//
//	study.json                the spec
//	rounds/ROUND.json         the state at the start of the latest rounds
//	results/ROUND-TASK.json   what a task came to; writing it is what makes the task done
//	runs/ROUND-TASK-HASH.zip  a run's folder after a task
//	saved/ROUND-TASK/STEP.zip a run's folder during a task
//	models/HASH.safetensors
//	demos/HASH.demo
type shelf struct {
	store Store
	id    string
}

const specFile = "study.json"

// put writes a file, unless another attempt has.
func (s shelf) put(ctx context.Context, name string, data []byte) error {
	return except(fs.ErrExist, s.store.Create(ctx, s.id+"/"+name, data))
}

func (s shelf) get(ctx context.Context, name string) ([]byte, error) {
	return s.store.Read(ctx, s.id+"/"+name)
}

func (s shelf) decode(ctx context.Context, name string, into any) error {
	data, err := s.get(ctx, name)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("%s/%s in the store is damaged: %w", s.id, name, err)
	}
	return nil
}

func (s shelf) list(ctx context.Context, dir string) ([]string, error) {
	names, err := s.store.List(ctx, s.id+"/"+dir)
	for i := range names {
		names[i] = strings.TrimPrefix(names[i], s.id+"/")
	}
	return names, err
}

// discard removes files that nothing needs any more. A failure only wastes space.
func (s shelf) discard(ctx context.Context, names ...string) {
	for _, name := range names {
		_ = s.store.Remove(ctx, s.id+"/"+name)
	}
}
