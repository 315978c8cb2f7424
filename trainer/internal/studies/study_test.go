package studies_test

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/sensors"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/rewards/imitate"
	"github.com/gymkhana/gymkhana/trainer/internal/studies"
	"github.com/gymkhana/gymkhana/trainer/internal/studies/store"
	"github.com/gymkhana/gymkhana/trainer/internal/tasks"
	"github.com/gymkhana/gymkhana/trainer/matchup"
	"github.com/gymkhana/gymkhana/trainer/run"
)

var plainPPO = fstest.MapFS{"presets/ppo.yaml": {Data: []byte("default_settings: {trainer_type: ppo}")}}

// duel is won by the higher of two numbers, and its parameters make it panic or diverge.
var duel = &scenes.Definition{Name: "duel", Files: plainPPO, Params: []scenes.Param{{Name: "broken", Max: 1}, {Name: "jackpot", Max: 1}}, New: func(w *scenes.World) scenes.Scene {
	b, noise := tasks.Choose("Task", 3), sensors.Vector("noise", 1, func(dst []float32) { dst[0] = float32(w.Rand.Float()) })
	sides := []*agents.Agent{w.AddAgent(b, 0, noise), w.AddAgent(b, 1, noise)}
	return tasks.Funcs{OnReset: func() {}, OnTick: func() {
		if w.Param("broken") == 1 {
			panic("out of order")
		}
		for team, a := range sides {
			if a.Action() > sides[1-team].Action() {
				a.AddReward(1 + 1e37*w.Param("jackpot"))
				w.Win(team)
				return
			}
		}
		w.End()
	}}
}}

var all = []*scenes.Definition{tasks.Echo, duel}

const small = `score: {episodes: 60}
set:
  max_steps: 768
  hyperparameters: {batch_size: 32, buffer_size: 128, learning_rate: 0.01}
  network_settings: {hidden_units: 8, num_layers: 1}
  run: {copies: 16, evaluation: {episodes: 4}}
`

var kinds = map[string]string{
	"grid":       "scene: echo\nseeds: 2\nwidth: 1\ngrid: {hyperparameters.learning_rate: [1e-6, 0.02]}",
	"chain":      "scene: duel\nchain: [{name: a, set: {run.opponent: random}}, {name: b, set: {run.opponent: a, init_path: a}, score: {opponent: a}}]",
	"search":     "scene: echo\nwidth: 4\nsearch: {settings: 5, checks: 2, vary: {hyperparameters.learning_rate: {min: 1e-5, max: 0.03, log: true}}}",
	"population": "scene: echo\npopulation: {members: 2, rounds: 2, vary: {hyperparameters.learning_rate: {min: 1e-5, max: 0.03, log: true}}}",
	"league":     "scene: duel\nleague: {members: 2, rounds: 3}",
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func load(t testing.TB, text string) (*studies.Study, error) {
	path := filepath.Join(t.TempDir(), "test.yaml")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return studies.Load(path, matchup.Finder{Scenes: all}, studies.Overrides{})
}

func sweep(t *testing.T, text string) *studies.Summary {
	return must(must(load(t, small+text)).Run(t.Context(), matchup.Finder{Scenes: all}, studies.Options{ResultsDir: t.TempDir(), Threads: 2}))
}

func submit(t *testing.T, text string, kept store.Store) *studies.Runner {
	return submitted(t, must(load(t, text)), kept)
}

func submitted(t *testing.T, s *studies.Study, kept store.Store) *studies.Runner {
	if err := s.Submit(t.Context(), kept); err != nil {
		t.Fatal(err)
	}
	return must(studies.Open(t.Context(), kept, s.ID(), matchup.Finder{Scenes: all}))
}

// flaky fails every so many writes, half of them after they have been made.
type flaky struct {
	store.Store
	every, writes atomic.Int64
}

var errAway = errors.New("the store is away")

func (f *flaky) Create(ctx context.Context, name string, data []byte) error {
	every, n := f.every.Load(), f.writes.Add(1)
	if every == 0 || n%every != 0 {
		return f.Store.Create(ctx, name, data)
	}
	if n/every%2 == 0 {
		_ = f.Store.Create(ctx, name, data)
	}
	return errAway
}

func TestOrderRepeatsAndFailuresOfTheStoreChangeNoResult(t *testing.T) {
	for kind, text := range kinds {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			want, kept := sweep(t, text), &flaky{Store: store.Folder{Path: t.TempDir()}}
			runner := submit(t, small+text, kept)
			kept.every.Store(7)
			for {
				round, err := runner.Next(t.Context())
				if err == nil && len(round.Open) == 0 {
					break
				}
				for _, task := range slices.Backward(slices.Repeat(round.Open, 2)) {
					_, failure := runner.Work(t.Context(), studies.Job{Round: round.Number, Task: task, Threads: 1})
					err = errors.Join(err, failure)
				}
				if err != nil && !errors.Is(err, errAway) {
					t.Fatal(err)
				}
			}
			got := must(runner.Conclude(t.Context(), t.TempDir()))
			if got.Failed > 0 || !reflect.DeepEqual(got.Rows, want.Rows) || got.BestScore != want.BestScore {
				t.Errorf("got %+v\nwant %+v", got, want)
			}
			if !bytes.Equal(must(os.ReadFile(got.Model)), must(os.ReadFile(want.Model))) {
				t.Error("the best models differ")
			}
			checkKind(t, kind, want)
		})
	}
}

func checkKind(t *testing.T, kind string, s *studies.Summary) {
	first, last := s.Rows[0], s.Rows[len(s.Rows)-1]
	switch kind {
	case "grid":
		if first.Name != "002" || s.Trials != 4 || s.Retrained.Trials[1].Seed != 4 || s.Retrained.Score.Mean <= last.Score.Mean {
			t.Errorf("the higher rate should win, also on seeds 3 and 4: %+v", s)
		}
		if page := string(must(os.ReadFile(s.Report))); !strings.Contains(page, "learning_rate=0.02") || !strings.Contains(page, "<figure>") {
			t.Error("the report lacks the table or the plots")
		}
	case "chain":
		if origin := must(agents.LoadModel(s.Model)).Provenance.Config; s.Winner != "b-seed-1" || strings.Count(origin, "a model of duel") != 2 {
			t.Errorf("the winner %s should start from the first stage and play it:\n%s", s.Winner, origin)
		}
	case "search":
		if !last.Stopped || last.Trials[0].Steps >= 768 || first.Stopped || first.Trials[0].Steps < 768 {
			t.Errorf("the worst should stop early, and the best not: %+v", s.Rows)
		}
	case "population":
		if first.Trials[0].Seed != last.Trials[0].Seed || slices.Equal(first.Settings, last.Settings) {
			t.Errorf("one member should be a nudged copy of the other: %+v", s.Rows)
		}
	case "league":
		if first.Score.Mean+last.Score.Mean > 0.5 {
			t.Errorf("two members who have learnt the highest number should mostly draw: %v, %v", first.Score, last.Score)
		}
	}
	if kind == "league" || kind == "population" {
		return
	}
	// The winner's config, given to train, makes the winner's brain again.
	scene := must(scenes.Find(all, must(agents.LoadModel(s.Model)).Provenance.Scene))
	sources := config.Sources{Config: config.File{Name: s.Config, Data: must(os.ReadFile(s.Config))}}
	again := must(run.Train(t.Context(), run.Request{Scene: scene, Sources: sources, ResultsDir: t.TempDir(), Threads: 1}))
	if !bytes.Equal(must(os.ReadFile(again.Model)), must(os.ReadFile(s.Model))) {
		t.Error("training with the winner's config gives another model")
	}
}

func TestAStalledAttemptCannotReplaceAResult(t *testing.T) {
	dir := t.TempDir()
	runner := submit(t, small+"  checkpoint_interval: 200\nscene: echo", store.Folder{Path: dir})
	must(runner.Next(t.Context()))
	results := func() (texts []string) {
		for _, path := range must(filepath.Glob(filepath.Join(dir, "*", "results", "*"))) {
			texts = append(texts, string(must(os.ReadFile(path))))
		}
		return texts
	}
	var first []string
	must(runner.Work(t.Context(), studies.Job{Round: 1, OnProgress: func(stalled studies.Progress) {
		if stalled.Steps < 500 || first != nil {
			return
		}
		must(runner.Work(t.Context(), studies.Job{Round: 1, OnProgress: func(p studies.Progress) {
			if lost := stalled.Steps - p.From; lost > 200 {
				t.Errorf("the second attempt lost %d steps", lost)
			}
		}}))
		first = results()
	}}))
	if len(first) != 1 || !slices.Equal(first, results()) {
		t.Errorf("the results were %v, and are %v", first, results())
	}
}

func TestAStoppedStudyResumesInItsOwnFolder(t *testing.T) {
	s, options := must(load(t, small+"scene: echo\nseeds: 3")), studies.Options{ResultsDir: t.TempDir(), Threads: 1}
	if err := os.Mkdir(filepath.Join(options.ResultsDir, "test"), 0o777); err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	scored := 0
	options.OnNotice = func(line string) {
		if strings.Contains(line, "scored") {
			scored++
			stop()
		}
	}
	if _, err := s.Run(ctx, matchup.Finder{Scenes: all}, options); !errors.Is(err, context.Canceled) || scored != 1 {
		t.Fatalf("%d trials were scored, and then: %v", scored, err)
	}
	if summary := must(s.Run(t.Context(), matchup.Finder{Scenes: all}, options)); scored != 3+1 || filepath.Base(summary.Dir) != "test-2" {
		t.Errorf("%d tasks were done, in %s", scored, summary.Dir)
	}
}

func TestFailedTrialsAreRecordedAndTheRestGoOn(t *testing.T) {
	s := sweep(t, "scene: duel\nfresh_seeds: 0\ngrid: {broken: [1, 0], jackpot: [1, 0]}")
	var table strings.Builder
	if s.Print(&table); s.Failed != 3 || s.Winner != "004-seed-1" || !strings.Contains(table.String(), "out of order") || !strings.Contains(table.String(), "diverged") {
		t.Error(table.String())
	}
	_, err := must(load(t, small+"  broken: 1\nscene: duel")).Run(t.Context(), matchup.Finder{Scenes: all}, studies.Options{ResultsDir: t.TempDir()})
	if err == nil || !strings.Contains(err.Error(), "out of order") {
		t.Errorf("with no trial left: %v", err)
	}
}

func TestAnotherBuildOfTheSceneIsRefused(t *testing.T) {
	s, kept := must(load(t, "scene: echo")), store.Folder{Path: t.TempDir()}
	if err := s.Submit(t.Context(), kept); err != nil {
		t.Fatal(err)
	}
	changed := *tasks.Echo
	changed.New = func(w *scenes.World) scenes.Scene {
		scene := tasks.Echo.New(w)
		return tasks.Funcs{OnReset: func() { scene.Reset(w) }, OnTick: func() { w.AddGroupReward(0, 0.001); scene.Tick(w) }}
	}
	if _, err := studies.Open(t.Context(), kept, s.ID(), matchup.Finder{Scenes: []*scenes.Definition{&changed}}); err == nil || !strings.Contains(err.Error(), "different build of echo") {
		t.Error(err)
	}
}

func TestTasksNeedNoneOfTheFilesThatAStudyNames(t *testing.T) {
	dir := t.TempDir()
	model := sweep(t, "scene: duel").Model
	demo, layout := filepath.Join(dir, "a.demo"), must(agents.LoadModel(model)).Brains[0].Layout
	shown := imitate.Demonstration{{Behavior: "Task", Layout: layout, Observations: []float32{0}, Forbidden: make([]bool, 3), Actions: []float32{2}}}
	if err := os.WriteFile(demo, shown.Encode(), 0o666); err != nil {
		t.Fatal(err)
	}
	s := must(load(t, small+"  init_path: '"+model+"'\n  behavioral_cloning.demo_path: '"+demo+"'\nscene: duel"))
	if err := errors.Join(os.Remove(model), os.Remove(demo)); err != nil {
		t.Fatal(err)
	}
	must(s.Run(t.Context(), matchup.Finder{Scenes: all}, studies.Options{ResultsDir: dir}))
}

func TestNothingLeadsOutOfTheStore(t *testing.T) {
	outside, ctx := t.TempDir(), t.Context()
	kept := store.Folder{Path: filepath.Join(outside, "store")}
	if _, err := kept.Read(ctx, "a"); err == nil || errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a store that is away passes for an empty one: %v", err)
	}
	if err := os.Mkdir(kept.Path, 0o777); err != nil {
		t.Fatal(err)
	}
	if kept.Create(ctx, "../a", nil) == nil || kept.Create(ctx, filepath.Join(outside, "a"), nil) == nil {
		t.Error("a file was written outside")
	}
	if _, err := studies.Open(ctx, kept, "../a-0123456789ab", matchup.Finder{Scenes: all}); !run.IsBadInput(err) {
		t.Error(err)
	}
	// Nor does a config choose where a trial is kept.
	settings := filepath.Join(t.TempDir(), "config.yaml")
	if err := os.WriteFile(settings, []byte("checkpoint_settings: {run_id: a, resume: true, results_dir: '"+outside+"'}"), 0o666); err != nil {
		t.Fatal(err)
	}
	if s := sweep(t, "scene: echo\nconfig: '"+settings+"'"); s.Failed > 0 || len(must(os.ReadDir(outside))) != 1 {
		t.Errorf("%+v wrote %v", s, must(os.ReadDir(outside)))
	}
}
