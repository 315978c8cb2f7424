package studies

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/gymkhana/gymkhana/trainer/internal/studies/store"
)

// storedFiles is one study's part of a store:
//
//	study.json                the spec
//	rounds/ROUND.json         the state at the start of the latest rounds
//	results/ROUND-TASK.json   what a task came to; writing it is what makes the task done
//	runs/ROUND-TASK-HASH.zip  a run's folder after a task
//	saved/ROUND-TASK/STEP.zip a run's folder during a task
//	chunks/ROUND-TASK/HASH    large files that several of those archives share
//	models/HASH.safetensors
//	demos/HASH.demo
type storedFiles struct {
	store store.Store
	id    string
}

const specFile = "study.json"

func roundFile(round int) string      { return fmt.Sprintf("rounds/%08d.json", round) }
func taskName(round, task int) string { return fmt.Sprintf("%08d-%04d", round, task) }
func resultFile(task string) string   { return "results/" + task + ".json" }
func savedDir(task string) string     { return "saved/" + task }
func chunkDir(task string) string     { return "chunks/" + task }

// create writes a file, or returns fs.ErrExist.
func (s storedFiles) create(ctx context.Context, name string, data []byte) error {
	return s.store.Create(ctx, s.id+"/"+name, data)
}

// put writes a file, unless another attempt has.
func (s storedFiles) put(ctx context.Context, name string, data []byte) error {
	return except(fs.ErrExist, s.create(ctx, name, data))
}

func (s storedFiles) get(ctx context.Context, name string) ([]byte, error) {
	return s.store.Read(ctx, s.id+"/"+name)
}

func (s storedFiles) decode(ctx context.Context, name string, into any) error {
	data, err := s.get(ctx, name)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("%s/%s in the store is damaged: %w", s.id, name, err)
	}
	return nil
}

func (s storedFiles) list(ctx context.Context, dir string) ([]string, error) {
	names, err := s.store.List(ctx, s.id+"/"+dir)
	for i := range names {
		names[i] = strings.TrimPrefix(names[i], s.id+"/")
	}
	return names, err
}

// discard removes files that nothing needs any more. A failure only wastes space, so it ends there.
func (s storedFiles) discard(ctx context.Context, names ...string) {
	for _, name := range names {
		if s.store.Remove(ctx, s.id+"/"+name) != nil {
			return
		}
	}
}

// discardDir discards the files directly in a folder.
func (s storedFiles) discardDir(ctx context.Context, dir string) {
	names, _ := s.list(ctx, dir)
	s.discard(ctx, names...)
}

// except returns err, unless it is the harmless one.
func except(harmless, err error) error {
	if errors.Is(err, harmless) {
		return nil
	}
	return err
}
