package trainer_test

import (
	"math"
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/tasks"
)

const small = `default_settings:
  trainer_type: ppo
  hyperparameters: {batch_size: 128, buffer_size: 512, learning_rate: 3.0e-3}
  network_settings: {hidden_units: 32}
  time_horizon: 32
  max_steps: 20000
`

func options(t testing.TB, scene *scenes.Definition, yaml string, sets ...string) trainer.Options {
	t.Helper()
	c, err := trainer.LoadConfig(scene, config.Sources{Config: config.File{Name: "test.yaml", Data: []byte(yaml)}, Sets: sets})
	if err != nil {
		t.Fatal(err)
	}
	return trainer.Options{Scene: scene, Config: c, Seed: 1, Threads: 1}
}

func start(t testing.TB, o trainer.Options) *trainer.Trainer {
	t.Helper()
	run, err := trainer.New(o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(run.Close)
	return run
}

func finish(t testing.TB, run *trainer.Trainer) *trainer.Trainer {
	t.Helper()
	for !run.Done() {
		if err := run.Advance(); err != nil {
			t.Fatal(err)
		}
	}
	return run
}

func score(t testing.TB, scene *scenes.Definition, sets ...string) float64 {
	t.Helper()
	return finish(t, start(t, options(t, scene, small, sets...))).Status().Score
}

func TestTimeLimitBootstrapsAndTerminationDoesNot(t *testing.T) {
	value := func(terminate bool) float64 {
		run := finish(t, start(t, options(t, tasks.Endless(terminate), small, "reward_signals.extrinsic.gamma=0.9", "max_steps=80000")))
		brain := brains.Open(run.Model().Brains[0])
		return float64(brain.Critic.Net.NewPass(1, false).Forward(brain.Critic, []float32{1}, 1)[0])
	}
	if got := value(false); math.Abs(got-10) > 0.1 {
		t.Errorf("an endless task cut by a time limit has the value %v, want 1/(1-gamma) = 10", got)
	}
	if got := value(true); got > 5 {
		t.Errorf("the same task with a real ending has the value %v, want about 4", got)
	}
}

func TestLearnsBranchesAxesAndMasks(t *testing.T) {
	for _, set := range []string{"hyperparameters.shared_critic=false", "hyperparameters.shared_critic=true", "network_settings.normalize=true",
		"network_settings.activation=relu", "network_settings.activation=tanh"} {
		if got := score(t, tasks.Echo, set); got < 0.93 {
			t.Errorf("with %s the score is %v", set, got)
		}
	}
}

func TestMemorySolvesWhatPlainPPOCannot(t *testing.T) {
	if got := score(t, tasks.Recall, "max_steps=40000"); got > 0.7 {
		t.Errorf("without memory the score is %v, which is more than guessing", got)
	}
	for _, shared := range []string{"false", "true"} {
		got := score(t, tasks.Recall, "max_steps=40000", "network_settings.memory.memory_size=32", "network_settings.memory.sequence_length=8", "hyperparameters.shared_critic="+shared)
		if got < 0.95 {
			t.Errorf("with memory and shared_critic %s the score is %v", shared, got)
		}
	}
}

func TestIntrinsicRewardsSolveWhatPlainPPOCannot(t *testing.T) {
	common := []string{"max_steps=60000", "hyperparameters.beta=0.02"}
	if got := score(t, tasks.Lock, common...); got > 0.1 {
		t.Errorf("plain PPO scores %v", got)
	}
	for signal, settings := range map[string][]string{
		"curiosity": {"strength=0.1", "learning_rate=1e-3"},
		"rnd":       {"strength=1", "learning_rate=1e-2", "network_settings.normalize=true"},
	} {
		sets := append(common, "reward_signals.extrinsic.strength=1")
		for _, setting := range append(settings, "gamma=0.9", "network_settings.hidden_units=32") {
			sets = append(sets, "reward_signals."+signal+"."+setting)
		}
		got := score(t, tasks.Lock, sets...)
		if got < 0.9 {
			t.Errorf("with %s the score is %v", signal, got)
		}
	}
}

func TestAsymmetricSelfPlayTeachesBothSides(t *testing.T) {
	run := finish(t, start(t, options(t, tasks.Penalty, small, "self_play.save_steps=2000", "max_steps=8000")))
	model := run.Model()
	for _, name := range []string{"Kicker", "Keeper"} {
		brain, err := model.Brain(name)
		if err != nil {
			t.Fatal(err)
		}
		brain.Deterministic = true
		for cue := range 3 {
			observation := make([]float32, 3)
			observation[cue] = 1
			if got := brain.NewActor(1).Act(observation)[0]; int(got) != cue {
				t.Errorf("%s answers cue %d with %v", name, cue, got)
			}
		}
	}
}

func TestOddButLegalInputsDoNoHarm(t *testing.T) {
	silent := tasks.Feed(func(*scenes.World) ([2]float64, float64) { return [2]float64{}, 0 })
	huge := tasks.Feed(func(w *scenes.World) ([2]float64, float64) { return [2]float64{1e30, w.Rand.Range(-3e38, 3e38)}, 0.1 })
	for name, o := range map[string]trainer.Options{
		"all-zero rewards":         options(t, silent, small, "max_steps=3000"),
		"constant and huge inputs": options(t, huge, small, "max_steps=3000", "network_settings.normalize=true"),
		"a minibatch of one":       options(t, tasks.Echo, small, "max_steps=300", "hyperparameters.batch_size=1", "hyperparameters.buffer_size=1", "run.copies=1"),
	} {
		if _, err := agents.DecodeModel(finish(t, start(t, o)).Model().Encode()); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestBadNumbersStopTheRunByName(t *testing.T) {
	at20 := func(observation, reward float64) *scenes.Definition {
		return tasks.Feed(func(w *scenes.World) ([2]float64, float64) {
			if w.Ticks() == 20 {
				return [2]float64{0, observation}, reward
			}
			return [2]float64{}, 0
		})
	}
	panics := tasks.Feed(func(w *scenes.World) ([2]float64, float64) { return [2]float64{}, float64(1 / (7 - w.Ticks())) })
	for want, o := range map[string]trainer.Options{
		`tick 20: behaviour Task: sensor "feed" gave NaN at index 1`: options(t, at20(math.NaN(), 0), small),
		`sensor "feed" gave +Inf at index 1`:                         options(t, at20(1e300, 0), small),
		"behaviour Task: the reward is -Inf":                         options(t, at20(0, math.Inf(-1)), small),
		"step 512: the update diverged":                              options(t, at20(0, 1e38), small),
		"tick 7: panic at learning_test.go":                          options(t, panics, small),
	} {
		if err := start(t, o).Advance(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
