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
	store store.Store
	id    string
}

const unfinished = ".tmp"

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
