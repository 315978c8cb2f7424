package studies_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/gymkhana/gymkhana/trainer/internal/studies"
	"github.com/gymkhana/gymkhana/trainer/internal/studies/store"
	"github.com/gymkhana/gymkhana/trainer/matchup"
)

// The buffer of 400,000 steps takes about 50 MB, and the other next to nothing.
const (
	uneven      = "scene: echo\nfresh_seeds: 0\n"
	bufferSizes = "{hyperparameters.buffer_size: [128, 400000]}"
	smallMemory = 20e6
)

func TestATrialTooLargeForTheMachineIsTriedAgain(t *testing.T) {
	for _, kind := range []string{"grid: " + bufferSizes, "search: {settings: 4, checks: 2, vary: " + bufferSizes + "}"} {
		s, options := must(load(t, small+uneven+kind)), studies.Options{ResultsDir: t.TempDir(), Threads: 2, Memory: smallMemory}
		first := must(s.Run(t.Context(), matchup.Finder{Scenes: all}, options))
		var table strings.Builder
		first.Print(&table)
		if first.SetAside == 0 || first.SetAside == first.Trials || !strings.Contains(table.String(), "most of it is for buffer_size") {
			t.Fatal(table.String())
		}
		options.Memory = 0
		second := must(s.Run(t.Context(), matchup.Finder{Scenes: all}, options))
		if second.Failed > 0 || second.Trials != first.Trials {
			t.Errorf("%s: %+v", kind, second)
		}
		if !bytes.Equal(must(os.ReadFile(filepath.Join(second.Dir, "results.json"))), second.JSON()) {
			t.Error("results.json is still the first run's")
		}
		must(os.Stat(filepath.Join(second.Dir, fmt.Sprint("round-", first.Round), "best.safetensors")))
		if strings.HasPrefix(kind, "grid") && !reflect.DeepEqual(second.Rows, sweep(t, uneven+kind).Rows) {
			t.Error("the rows differ from those of a machine that was large from the start")
		}
	}
}

func TestAChainWaitsForAMachineThatFitsItsStage(t *testing.T) {
	s := must(load(t, small+"scene: echo\nchain: [{name: a}, {name: b, set: {hyperparameters.buffer_size: 400000}}, {name: c, set: {init_path: b}}]"))
	options := studies.Options{ResultsDir: t.TempDir(), Threads: 1, Memory: smallMemory}
	if _, err := s.Run(t.Context(), matchup.Finder{Scenes: all}, options); !errors.Is(err, studies.ErrCannotGoOn) {
		t.Fatal(err)
	}
	options.Memory = 0
	if summary := must(s.Run(t.Context(), matchup.Finder{Scenes: all}, options)); summary.Failed > 0 {
		t.Errorf("%+v", summary)
	}
}

func TestTrialsSideBySideShareTheMemory(t *testing.T) {
	runner := submit(t, small+"  hyperparameters.buffer_size: 400000\nscene: echo\nseeds: 2", store.Folder{Path: t.TempDir()})
	must(runner.Next(t.Context()))
	for limit, fit := range map[uint64]bool{80e6: false, 200e6: true} {
		memory := studies.NewMemory(limit)
		outer, stop := context.WithCancel(t.Context())
		_, _ = runner.Work(outer, studies.Job{Round: 1, Memory: memory, OnProgress: func(studies.Progress) {
			stop()
			// The second is stopped as soon as it starts, or after it has waited a while.
			started := false
			inner, stop := context.WithCancel(t.Context())
			if !fit {
				time.AfterFunc(300*time.Millisecond, stop)
			}
			defer stop()
			_, _ = runner.Work(inner, studies.Job{Round: 1, Task: 1, Memory: memory, OnProgress: func(studies.Progress) {
				started = true
				stop()
			}})
			if started != fit {
				t.Errorf("within %d bytes, a second trial started: %t", limit, started)
			}
		}})
		stop()
	}
}

// metered counts what is written, and takes no file above a size.
type metered struct {
	store.Store
	largest int
	written map[string]int // times, by the last part of the name
}

func (m *metered) Create(ctx context.Context, name string, data []byte) error {
	if len(data) > m.largest {
		return store.ErrTooLarge
	}
	m.written[filepath.Base(name)]++
	return m.Store.Create(ctx, name, data)
}

func finish(t *testing.T, runner *studies.Runner, job studies.Job) {
	t.Helper()
	for round := must(runner.Next(t.Context())); len(round.Open) > 0; round = must(runner.Next(t.Context())) {
		for _, task := range round.Open {
			job.Round, job.Task = round.Number, task
			must(runner.Work(t.Context(), job))
		}
	}
}

const replayStudy = `scene: duel
score: {episodes: 10}
set:
  trainer_type: dqn
  max_steps: 60000
  checkpoint_interval: 6000
  hyperparameters: {buffer_size: 30000, steps_per_update: 500}
  network_settings: {hidden_units: 8, num_layers: 1}
  run: {copies: 64, opponent: random, evaluation: {episodes: 4}}
`

func TestEachChunkOfAReplayMemoryIsSentOnce(t *testing.T) {
	dir := t.TempDir()
	counted := &metered{Store: store.Folder{Path: dir}, largest: 1 << 30, written: map[string]int{}}
	runner := submit(t, replayStudy+"search: {settings: 1, checks: 3, vary: {hyperparameters.learning_rate: [0.001]}}", counted)
	// An attempt that is stopped halfway leaves chunks for the next.
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	must(runner.Next(ctx))
	_, _ = runner.Work(ctx, studies.Job{Round: 1, OnProgress: func(p studies.Progress) {
		if p.Steps > p.Until*3/4 {
			stop()
		}
	}})
	finish(t, runner, studies.Job{})
	chunks := 0
	for name, times := range counted.written {
		if filepath.Ext(name) == "" {
			chunks++
			if times > 1 {
				t.Errorf("%s was sent %d times", name, times)
			}
		}
	}
	if left := must(filepath.Glob(filepath.Join(dir, "*", "chunks", "*", "*"))); chunks < 3 || len(left) > 0 {
		t.Errorf("%d chunks were sent, and these are left: %v", chunks, left)
	}
	got := must(runner.Conclude(t.Context(), t.TempDir()))
	want := must(must(load(t, replayStudy+"  hyperparameters.learning_rate: 0.001")).Run(t.Context(), matchup.Finder{Scenes: all}, studies.Options{ResultsDir: t.TempDir()}))
	if !bytes.Equal(must(os.ReadFile(got.Model)), must(os.ReadFile(want.Model))) {
		t.Error("the model differs from that of a run which was never stored")
	}
}

func TestAFileTooLargeForTheStoreIsNotTriedForEver(t *testing.T) {
	counted := &metered{Store: store.Folder{Path: t.TempDir()}, largest: 100_000, written: map[string]int{}}
	runner := submit(t, small+"  checkpoint_interval: 200\n"+uneven+"grid: {network_settings.hidden_units: [8, 4000]}", counted)
	var notices []string
	finish(t, runner, studies.Job{OnNotice: func(line string) { notices = append(notices, line) }})
	s := must(runner.Conclude(t.Context(), t.TempDir()))
	if s.SetAside != 1 || s.Winner != "001-seed-1" || len(notices) != 1 || !strings.Contains(notices[0], "002-seed-1 goes on without checkpoints") {
		t.Errorf("%+v\n%q", s, notices)
	}
}

func TestAMovedStudyKeepsToItsOwnFolder(t *testing.T) {
	dir := t.TempDir()
	results, archive := filepath.Join(dir, "results"), filepath.Join(dir, "archive")
	var second *studies.Summary
	first := must(must(load(t, small+"scene: echo\nseeds: 2")).Run(t.Context(), matchup.Finder{Scenes: all}, studies.Options{ResultsDir: results, Threads: 1, OnNotice: func(line string) {
		if second != nil || !strings.Contains(line, "scored") {
			return
		}
		if err := os.Rename(results, archive); err != nil {
			t.Skip("this system moves no folder that is in use:", err)
		}
		second = must(must(load(t, small+"scene: duel")).Run(t.Context(), matchup.Finder{Scenes: all}, studies.Options{ResultsDir: results}))
	}}))
	for dir, s := range map[string]*studies.Summary{archive: first, results: second} {
		if !bytes.Equal(must(os.ReadFile(filepath.Join(dir, "test", "results.json"))), s.JSON()) {
			t.Errorf("%s has another study's results", dir)
		}
	}
}
