package run_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/rundir"
	"github.com/gymkhana/gymkhana/scenes/cartpole"
	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/run"
)

func Example() {
	results, err := os.MkdirTemp("", "results")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(results)
	outcome, err := run.Train(context.Background(), run.Request{
		Scene:      cartpole.Definition,
		Sources:    config.Sources{Sets: []string{"max_steps=2000"}},
		ResultsDir: results,
	})
	fmt.Println(outcome.Stopped, filepath.Base(outcome.Model), err)
	// Output: finished best.safetensors <nil>
}

const tiny = `default_settings:
  hyperparameters: {batch_size: 50, buffer_size: 100}
  network_settings: {hidden_units: 4}
  max_steps: 6000
run: {copies: 2, evaluation: {episodes: 2}}`

// request is for a run of 60 updates, in results/r.
func request(sets ...string) run.Request {
	sources := config.Sources{Config: config.File{Name: "tiny.yaml", Data: []byte(tiny)}, Sets: sets}
	return run.Request{Scene: cartpole.Definition, Sources: sources, RunID: "r", Threads: 1}
}

func train(t *testing.T, r run.Request) *run.Outcome {
	t.Helper()
	outcome, err := run.Train(context.Background(), r)
	must(t, err)
	return outcome
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return data
}

// once returns an OnProgress that does something the first time that the run is past a step.
func once(step int64, do func()) func(trainer.Status) {
	done := false
	return func(status trainer.Status) {
		if status.Steps >= step && !done {
			done = true
			do()
		}
	}
}

func TestAMovedRunKeepsToItsOwnFolder(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows moves no folder that is open")
	}
	for _, move := range [][3]string{{"results", "archive", "archive/r"}, {"results/r", "results/old", "results/old"}} {
		t.Chdir(t.TempDir())
		var second []byte
		first := request("checkpoint_interval=1000")
		first.OnProgress = once(500, func() {
			must(t, os.Rename(move[0], move[1]))
			second = read(t, train(t, request("max_steps=200")).LastModel)

			intruder := request()
			intruder.Resume = true
			intruder.ResultsDir, intruder.RunID = filepath.Split(move[2])
			if _, err := run.Train(context.Background(), intruder); !strings.Contains(fmt.Sprint(err), "in use") {
				t.Error("a second process on the moved run gets", err)
			}
		})
		outcome := train(t, first)
		model, err := agents.LoadModel(outcome.LastModel)
		must(t, err)
		if model.Provenance.Steps < 6000 || !strings.HasSuffix(outcome.Dir, move[2]) {
			t.Errorf("%s is from step %d", outcome.LastModel, model.Provenance.Steps)
		}
		if !bytes.Equal(second, read(t, "results/r", rundir.LastModel)) || len(rundir.Checkpoints(os.DirFS("results/r"))) != 2 {
			t.Error("the first run wrote into the second")
		}
	}
}

func TestARemovedRunSaysSo(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows removes no folder that is open")
	}
	t.Chdir(t.TempDir())
	r := request()
	r.OnProgress = once(500, func() { must(t, os.RemoveAll("results")) })
	if _, err := run.Train(context.Background(), r); !strings.Contains(fmt.Sprint(err), "results/r was removed") {
		t.Error(err)
	}
}

func TestARunKeepsModelsFromAllAlongIt(t *testing.T) {
	t.Chdir(t.TempDir())
	whole := train(t, request("checkpoint_interval=350", "keep_checkpoints=3"))
	kept := rundir.Models(os.DirFS(whole.Dir))
	if len(kept) < 5 || len(kept) > 20 || kept[1].Steps > 1000 || kept[len(kept)-1].Steps != whole.Steps {
		t.Fatal("it keeps", kept)
	}
	for _, multiple := range []int64{5250, 5600, 5950} {
		if !slices.ContainsFunc(kept, func(m rundir.Saved) bool { return m.Steps >= multiple && m.Steps < multiple+110 }) {
			t.Errorf("ML-Agents keeps step %d, and this %v", multiple, kept)
		}
	}

	parts := request("checkpoint_interval=350", "keep_checkpoints=3")
	parts.RunID = "parts"
	for _, stop := range []int64{130, 2700, 5500, 1e9} {
		ctx, cancel := context.WithCancel(context.Background())
		parts.OnProgress = once(stop, cancel)
		_, err := run.Train(ctx, parts)
		must(t, err)
		cancel()
		parts.Resume = true
	}
	if again := rundir.Models(os.DirFS("results/parts")); !slices.Equal(again, kept) {
		t.Fatalf("with stops it keeps %v, and without %v", again, kept)
	}
	for _, saved := range kept {
		model, err := agents.DecodeModel(read(t, "results/parts", saved.Name))
		must(t, err)
		if model.Provenance.Steps != saved.Steps || !bytes.Equal(model.Encode(), read(t, whole.Dir, saved.Name)) {
			t.Errorf("%s is not the model of that step", saved.Name)
		}
	}
}

func TestSlowSavesLeaveTimeForTraining(t *testing.T) {
	t.Chdir(t.TempDir())
	r := request("checkpoint_interval=1")
	saves := 0
	r.OnCheckpoint = func(steps int64) error {
		saves++
		if steps < 6000 {
			time.Sleep(1200 * time.Millisecond)
		}
		return nil
	}
	train(t, r)
	if saves > 3 {
		t.Errorf("60 updates came with %d saves", saves)
	}
}

// A folder in its place stands for a model file that another program holds open.
func TestAModelThatCannotBeWrittenWaits(t *testing.T) {
	t.Chdir(t.TempDir())
	last := filepath.Join("results/r", rundir.LastModel)
	block := once(500, func() { must(t, errors.Join(os.Remove(last), os.Mkdir(last, 0o777))) })
	free := once(4000, func() { must(t, os.Remove(last)) })
	notices := ""
	r := request("checkpoint_interval=1000")
	r.OnNotice = func(line string) { notices += line }
	r.OnProgress = func(status trainer.Status) {
		block(status)
		free(status)
	}
	outcome := train(t, r)
	model, err := agents.LoadModel(last)
	if err != nil || model.Provenance.Steps != outcome.Steps || strings.Count(notices, "training goes on") != 1 {
		t.Error(err, notices)
	}
}

func TestBadInputIsAnInputError(t *testing.T) {
	t.Chdir(t.TempDir())
	if _, err := run.Train(context.Background(), request("nothing=1")); !run.IsBadInput(err) {
		t.Error(err)
	}
}
