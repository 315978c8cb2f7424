package run

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/internal/rundir"
	"github.com/gymkhana/gymkhana/scenes/cartpole"
	"github.com/gymkhana/gymkhana/trainer/config"
)

// A memory this small is one chunk long, so a run goes through many.
const chunkedConfig = `default_settings:
  trainer_type: dqn
  hyperparameters: {buffer_size: 400, buffer_init_steps: 50, steps_per_update: 8, prioritized: true}
  network_settings: {hidden_units: 8}
  checkpoint_interval: 300
  keep_checkpoints: 3
run: {evaluation: {episodes: 2}}`

func TestCheckpointsShareReplayChunks(t *testing.T) {
	results, notices := t.TempDir(), ""
	train := func(id string, steps int, resume bool, sets ...string) (model []byte, err error) {
		outcome, err := Train(context.Background(), Request{
			Scene: cartpole.Definition, ResultsDir: results, RunID: id, Resume: resume, Threads: 1, OnNotice: func(line string) { notices += line + "\n" },
			Sources: config.Sources{Config: config.File{Name: "test.yaml", Data: []byte(chunkedConfig)}, Sets: append(sets, fmt.Sprint("max_steps=", steps))},
		})
		if err != nil {
			return nil, err
		}
		return os.ReadFile(filepath.Join(outcome.Dir, rundir.LastModel))
	}
	want, err := train("a", 2600, false)
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(results, "a")
	paths, _ := filepath.Glob(filepath.Join(dir, "checkpoints", "*.checkpoint"))
	slices.Reverse(paths)
	named, references := map[string]bool{}, 0
	var latest string
	for i, path := range paths {
		data, _ := os.ReadFile(path)
		c, err := decodeCheckpoint(data)
		if err != nil || len(c.State.Behaviors[0].Learner.Replay.Chunks) > 0 {
			t.Fatal("a checkpoint is unreadable, or holds its chunks:", err)
		}
		for _, name := range c.Chunks[0] {
			if named[name], references = true, references+1; i == 0 {
				latest = name
			}
		}
	}
	if files, _ := os.ReadDir(filepath.Join(dir, rundir.ChunkDir)); len(files) != len(named) || len(named) < 2 || references <= len(named) {
		t.Fatalf("there are %d files for %d chunks, named %d times", len(files), len(named), references)
	}

	if _, err := train("a", 2600, true, "hyperparameters.buffer_size=800"); err == nil || !strings.Contains(err.Error(), "hyperparameters.buffer_size") {
		t.Errorf("another buffer_size gave %v", err)
	}
	if err := os.WriteFile(filepath.Join(dir, rundir.ChunkDir, latest), []byte("spoilt"), 0o666); err != nil {
		t.Fatal(err)
	}
	if got, err := train("a", 2600, true); err != nil || !bytes.Equal(got, want) || !strings.Contains(notices, latest+" does not match") {
		t.Errorf("going on from before a damaged chunk gave another model, or %v\n%s", err, notices)
	}
	if _, err := train("a", 2700, true); err != nil {
		t.Error("the chunk was not mended:", err)
	}
}
