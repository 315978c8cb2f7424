package trainer_test

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/scenes/arena"
	"github.com/gymkhana/gymkhana/scenes/cartpole"
	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/internal/saved"
	"github.com/gymkhana/gymkhana/trainer/internal/tasks"
)

// everything turns on each feature that has state of its own.
const everything = `default_settings:
  trainer_type: ppo
  hyperparameters: {batch_size: 256, buffer_size: 1024}
  network_settings: {hidden_units: 33, normalize: true, memory: {memory_size: 8, sequence_length: 4}}
  reward_signals:
    extrinsic: {}
    curiosity: {strength: 0.02, network_settings: {hidden_units: 16}}
    rnd: {strength: 0.01, network_settings: {hidden_units: 16, normalize: true}}
  self_play: {save_steps: 1000, swap_steps: 1500, window: 3}
  max_steps: 12000
run: {copies: 24, evaluation: {interval: 5000, episodes: 3}}
environment_parameters:
  agent_mass: {sampler_type: uniform, sampler_parameters: {min_value: 5, max_value: 20}}
  flag_max_position:
    curriculum:
      - {name: near, value: 1, completion_criteria: {behavior: FlagCapture, measure: progress, threshold: 0.3, require_reset: true}}
      - {name: far, value: 9}
`

func TestOneSeedGivesOneModelOnAnyThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	train := func(seed uint64, threads int) []byte {
		o := options(t, arena.Void, everything)
		o.Seed, o.Threads = seed, threads
		run := finish(t, start(t, o))
		return append(run.Model().Encode(), run.BestModel()...)
	}
	want := train(1, 1)
	for _, threads := range []int{2, 5} {
		if !bytes.Equal(train(1, threads), want) {
			t.Errorf("%d threads give another model than 1", threads)
		}
	}
	if other := train(2, 1); bytes.Equal(other[len(other)-100:], want[len(want)-100:]) {
		t.Error("another seed gives the same weights")
	}
}

func handOver(t *testing.T, from, to *trainer.Trainer) error {
	t.Helper()
	var stored bytes.Buffer
	var state saved.State
	if err := gob.NewEncoder(&stored).Encode(saved.Of(from)); err != nil {
		t.Fatal(err)
	}
	if err := gob.NewDecoder(&stored).Decode(&state); err != nil {
		t.Fatal(err)
	}
	return saved.Restore(to, state)
}

func TestRestoringAfterEveryUpdateChangesNothing(t *testing.T) {
	for name, o := range map[string]trainer.Options{
		"everything":       options(t, arena.Void, everything),
		"two behaviours":   options(t, tasks.Penalty, small, "self_play.save_steps=500", "Keeper.hyperparameters.buffer_size=1300", "max_steps=4000"),
		"auto, with sac":   autoOptions(t, aim(1, 1), "sac", "max_steps=600", "run.evaluation.episodes=2"),
		"auto, with dqn":   autoOptions(t, tasks.Toll, "dqn", "max_steps=600", "run.evaluation.episodes=2"),
		"masked time-outs": methodOptions(t, tasks.Toll, "dqn", "max_steps=1200"),
		"a handicap":       options(t, tasks.Lopsided, small, "run.opponent=random@0.5", "run.team=0", "max_steps=2000"),
		"soap, averaged":   options(t, tasks.Echo, small, "max_steps=4000", "hyperparameters.optimizer=soap", "hyperparameters.shared_critic=true", "average_weights=0.3"),
		"axes":             options(t, tasks.Echo, small, "max_steps=2000"),
		"a script":         options(t, arena.Button, small, "run.opponent=chaser", "max_steps=8000", "run.evaluation.episodes=2"),
	} {
		var log strings.Builder
		o.OnSummary = func(behavior string, step int64, values map[string]float64) {
			fmt.Fprintln(&log, behavior, step, values)
		}
		o.OnNotice = func(line string) { fmt.Fprintln(&log, line) }
		whole := finish(t, start(t, o))
		want := log.String()
		log.Reset()
		run := start(t, o)
		for !run.Done() {
			next := start(t, o)
			if err := handOver(t, run, next); err != nil {
				t.Fatal(err)
			}
			run = next
			// An evaluation starts again after a restore, so it gets to finish.
			evaluating := run.Status().Evaluating
			for first := true; first || evaluating && run.Status().Evaluating; first = false {
				if err := run.Advance(); err != nil {
					t.Fatal(err)
				}
			}
		}
		if !bytes.Equal(run.Model().Encode(), whole.Model().Encode()) || !bytes.Equal(run.BestModel(), whole.BestModel()) || log.String() != want {
			t.Errorf("%s: the restored run differs:\n%s\nwant:\n%s", name, log.String(), want)
		}
	}
}

func TestAChangedSceneKeepsWhatWasLearnt(t *testing.T) {
	paying := func(reward float64) *scenes.Definition {
		return tasks.Feed(func(*scenes.World) ([2]float64, float64) { return [2]float64{}, reward })
	}
	before := finish(t, start(t, options(t, paying(1), small, "max_steps=1000")))
	o, notices := options(t, paying(2), small, "max_steps=2000"), ""
	o.OnNotice = func(line string) { notices += line }
	after := start(t, o)
	if err := handOver(t, before, after); err != nil || !strings.Contains(notices, "the scene has changed") {
		t.Fatal(err, notices)
	}
	if fmt.Sprint(brains.Open(after.Model().Brains[0]).Actor.Params) != fmt.Sprint(brains.Open(before.Model().Brains[0]).Actor.Params) || after.Status().Updates != before.Status().Updates {
		t.Error("the learner was not kept")
	}
	finish(t, after)
	err := handOver(t, before, start(t, options(t, tasks.Endless(false), small)))
	if err == nil || !strings.Contains(err.Error(), "its sensor 1 is feed [2], but the scene's is absent") {
		t.Errorf("a scene with other sensors gave %v", err)
	}
}

func TestSlicesTrainTheSameModel(t *testing.T) {
	o := options(t, tasks.Echo, small, "max_steps=3000")
	run, pieces := start(t, o), 0
	for !run.Done() {
		for err := range run.Slices() {
			if pieces++; err != nil {
				t.Fatal(err)
			} else if pieces%100 == 0 {
				break
			}
		}
	}
	if pieces < 100 || !bytes.Equal(run.Model().Encode(), finish(t, start(t, o)).Model().Encode()) {
		t.Errorf("%d pieces gave another model", pieces)
	}
}

func TestAdvanceAllocatesNothing(t *testing.T) {
	for _, scene := range []*scenes.Definition{arena.Flag, cartpole.Definition} {
		run := start(t, options(t, scene, small, "max_steps=1e9", "summary_freq=1e9", "run.evaluation.interval=1e9", "self_play.save_steps=1e9"))
		advance := func() {
			if err := run.Advance(); err != nil {
				t.Fatal(err)
			}
		}
		testing.AllocsPerRun(150, advance) // lets the logs reach their size
		if got := testing.AllocsPerRun(20, advance); got > 0 {
			t.Errorf("%s allocates %v times for each buffer", scene.Name, got)
		}
	}
}

func TestInitializeFromCopiesTheWeights(t *testing.T) {
	model := finish(t, start(t, options(t, tasks.Echo, small, "network_settings.normalize=true"))).Model()
	o := options(t, tasks.Echo, small, "network_settings.normalize=true", "max_steps=100", "hyperparameters.learning_rate=1e-9")
	o.Initial = map[string]*agents.Model{"Task": model}
	if got := finish(t, start(t, o)).Status().Score; got < 0.9 {
		t.Errorf("the copy scores %v", got)
	}
	o.Config = options(t, tasks.Echo, small, "network_settings.hidden_units=8").Config
	if _, err := trainer.New(o); err == nil || !strings.Contains(err.Error(), "hidden_units 8") {
		t.Errorf("another shape gave %v", err)
	}
}

func TestRefusesWhatCannotWork(t *testing.T) {
	lesson := func(measure string) string {
		return small + "environment_parameters: {agent_mass: {curriculum: [{name: a, value: 1, completion_criteria: {behavior: FlagCapture, measure: " + measure + "}}, {name: b, value: 2}]}}"
	}
	for want, o := range map[string]trainer.Options{
		"most of it is for buffer_size": options(t, arena.Flag, small, "hyperparameters.buffer_size=9e7"),
		"most of it is for hidden":      options(t, arena.Flag, small, "network_settings.hidden_units=8000"),
		"no seat for the opponent":      options(t, arena.Solo, small, "run.opponent=chaser"),
		"needs self_play":               options(t, arena.Flag, lesson("rating")),
		"is no contest":                 options(t, arena.Solo, lesson("win_rate")),
	} {
		o.MemoryLimit = 1 << 30
		if _, err := trainer.New(o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func ExampleTrainer() {
	run, err := trainer.New(trainer.Options{Scene: cartpole.Definition, Seed: 1})
	if err != nil {
		panic(err)
	}
	defer run.Close()
	for !run.Done() {
		if err := run.Advance(); err != nil {
			panic(err)
		}
	}
	fmt.Println("solved:", run.Status().BestScore >= 475)
	// Output: solved: true
}
