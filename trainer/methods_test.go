package trainer_test

import (
	"bytes"
	"fmt"
	"math"
	"runtime"
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/scenes/cartpole"
	"github.com/gymkhana/gymkhana/scenes/frozenlake"
	"github.com/gymkhana/gymkhana/sensors"
	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/tasks"
)

const (
	smallReplay = "batch_size: 128, buffer_size: 500, buffer_init_steps: 100, steps_per_update: 20, learning_rate: 0.01"
	smallDQN    = smallReplay + ", target_update_interval: 3, exploration_steps: 1000, exploration_final_eps: 0.2"
)

// methodSettings holds quick settings for each method, as its trainer type and hyperparameters.
var methodSettings = map[string][2]string{
	"q_learning":  {"q_learning", "exploration_steps: 1000, learning_rate: 0.3"},
	"double_q":    {"double_q", "exploration_steps: 1000, learning_rate: 0.3"},
	"sarsa":       {"sarsa", "exploration_steps: 1000, learning_rate: 0.3"},
	"monte_carlo": {"monte_carlo", "exploration_steps: 1000, buffer_size: 500, forgetting: 0.05"},
	"cem":         {"cem", "buffer_size: 700, learning_rate: 0.02"},
	"reinforce":   {"reinforce", "buffer_size: 700, episodes_per_update: 16, learning_rate: 0.01"},
	"a2c":         {"a2c", "batch_size: 128, learning_rate: 0.02"},
	"dqn":         {"dqn", smallDQN},
	"rainbow":     {"dqn", smallDQN + ", n_step: 3, double: true, dueling: true, noisy: true, prioritized: true"},
	"pqn":         {"pqn", "batch_size: 32, buffer_size: 128, learning_rate: 0.01, exploration_steps: 1000, exploration_final_eps: 0.2, optimizer: soap"},
	"sac":         {"sac", smallReplay + ", tau: 0.3, init_entcoef: 0.01"},
}

func methodOptions(t *testing.T, scene *scenes.Definition, method string, sets ...string) trainer.Options {
	t.Helper()
	return options(t, scene, fmt.Sprintf(`default_settings: {trainer_type: %s, hyperparameters: {%s}, network_settings: {hidden_units: 16}, summary_freq: 300}
run: {evaluation: {episodes: 20, interval: 1e9}}`, methodSettings[method][0], methodSettings[method][1]), sets...)
}

// cueTask pays 1 for naming a cue in each branch. One wrong action is forbidden, and taking it panics.
func cueTask(branches ...int) *scenes.Definition {
	return &scenes.Definition{Name: "cue", New: func(w *scenes.World) scenes.Scene {
		var cue int
		a := w.AddAgent(tasks.Choose("Task", branches...), 0, sensors.OneHot("cue", 3, &cue))
		a.Allowed = func(_, action int) bool { return action != (cue+1)%3 }
		return tasks.Funcs{OnReset: func() { cue = w.Rand.Int(3) }, OnTick: func() {
			for b := range branches {
				if !a.Allowed(b, a.Choice(b)) {
					panic("a forbidden action was taken")
				}
				a.AddReward(float64(sensors.Bit(a.Choice(b) == cue)) / float64(len(branches)))
			}
			w.End()
		}}
	}}
}

// dotTask shows a dot on one side of a stacked picture, and pays for naming the side. It has an axis if asked.
func dotTask(axes ...agents.Axis) *scenes.Definition {
	return &scenes.Definition{Name: "dot", MaxTicks: 7, New: func(w *scenes.World) scenes.Scene {
		var side int
		behavior := tasks.Choose("Task", 2)
		behavior.Axes = axes
		a := w.AddAgent(behavior, 0, sensors.Stack(2, &sensors.Camera{Width: 20, Height: 20, Gray: true, Draw: func(c *canvas.Canvas) {
			c.Rect(geom.R(float64(10*side), 5, float64(10*side+10), 15), canvas.White)
		}}))
		return tasks.Funcs{OnReset: func() { side = w.Rand.Int(2) }, OnTick: func() {
			a.AddReward(float64(sensors.Bit(a.Action() == side)) / 7)
			side = w.Rand.Int(2)
		}}
	}}
}

func TestEveryMethodResumesExactlyOnAnyThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	const wide = "network_settings.hidden_units=33" // enough for bfloat16
	runs := map[string]trainer.Options{
		"rainbow on pictures":  methodOptions(t, dotTask(), "rainbow", wide, "max_steps=300", "hyperparameters.batch_size=32"),
		"sac on pictures":      methodOptions(t, dotTask(agents.Axis{}), "sac", "max_steps=300", "hyperparameters.batch_size=32"),
		"sac on mixed actions": methodOptions(t, tasks.Echo, "sac", wide, "max_steps=700"),
		"sac with a delay":     methodOptions(t, tasks.Echo, "sac", "max_steps=700", "hyperparameters.policy_delay=3", "average_weights=0.2"),
		"pqn on pictures":      methodOptions(t, dotTask(), "pqn", wide, "max_steps=600"),
		"dqn in self-play":     methodOptions(t, tasks.Penalty, "dqn", wide, "max_steps=700", "self_play.save_steps=200"),
	}
	for method := range methodSettings {
		runs[method] = methodOptions(t, frozenlake.Small.With(map[string]float64{"slippery": 0}), method, "max_steps=4000", "run.copies=24", "network_settings.normalize=true")
	}
	for name, o := range runs {
		var log strings.Builder
		o.OnSummary = func(_ string, step int64, values map[string]float64) { fmt.Fprintln(&log, step, values) }
		whole := finish(t, start(t, o))
		want := log.String()
		log.Reset()
		o.Threads = 3
		run := start(t, o)
		for due := int64(0); !run.Done(); {
			if run.Steps() >= due {
				next := start(t, o)
				if err := handOver(t, run, next); err != nil {
					t.Fatal(name, err)
				}
				run, due = next, run.Steps()+run.Status().MaxSteps/7
			}
			if err := run.Advance(); err != nil {
				t.Fatal(name, err)
			}
		}
		if whole.Status().Updates == 0 || !bytes.Equal(run.Model().Encode(), whole.Model().Encode()) || log.String() != want {
			t.Errorf("%s: after %d updates the restored run differs:\n%s\nwant:\n%s", name, whole.Status().Updates, log.String(), want)
		}
	}
}

func TestEveryMethodLearnsEachKindOfAction(t *testing.T) {
	for method := range methodSettings {
		suited := []*scenes.Definition{cueTask(3)}
		switch method {
		case "dqn", "rainbow", "pqn":
			suited = append(suited, cueTask(3, 4), dotTask())
		case "cem", "reinforce", "a2c", "sac":
			suited = append(suited, tasks.Echo)
		}
		for _, scene := range suited {
			sets := []string{"max_steps=8000", "network_settings.deterministic=true", "reward_signals.extrinsic.gamma=0.1"}
			if scene.Name == "dot" {
				sets = append(sets, "max_steps=2000", "hyperparameters.batch_size=32", "hyperparameters.learning_rate=0.003")
			}
			run := finish(t, start(t, methodOptions(t, scene, method, sets...)))
			model, err := agents.DecodeModel(run.BestModel())
			if err != nil {
				t.Fatal(err)
			}
			if result, err := run.Job(model).Play(); err != nil || result.MeanReward < 0.93 {
				t.Errorf("%s on %s: %+v, %v", method, scene.Name, result, err)
			}
		}
	}
}

func TestValueMethodsBootstrapAtTimeLimitsOnly(t *testing.T) {
	value := func(method string, terminate bool) float64 {
		scene := &scenes.Definition{Name: "endless", MaxTicks: 3, New: func(w *scenes.World) scenes.Scene {
			a := w.AddAgent(tasks.Choose("Task", 1), 0, sensors.OneHot("place", 1, new(int)))
			return tasks.Funcs{OnReset: func() {}, OnTick: func() {
				if a.AddReward(1); terminate && w.Ticks() == 3 {
					w.End()
				}
			}}
		}}
		sets := []string{"reward_signals.extrinsic.gamma=0.75", "max_steps=12000"}
		if method != "monte_carlo" { // at a constant rate, the last value is a matter of luck
			sets = append(sets, "hyperparameters.learning_rate_schedule=linear")
		}
		run := finish(t, start(t, methodOptions(t, scene, method, sets...)))
		_, value, _ := run.Model().Brains[0].NewActor(1).Assess([]float32{1})
		return float64(value)
	}
	for _, method := range []string{"q_learning", "double_q", "sarsa", "monte_carlo", "a2c", "dqn", "rainbow", "pqn"} {
		if endless, ended := value(method, false), value(method, true); math.Abs(endless-4) > 0.1 || ended > 2.5 {
			t.Errorf("%s: the values are %v with a time limit and %v with an ending; want 4 and about 2", method, endless, ended)
		}
	}
}

func TestValueBrainsExploreOnlyInTraining(t *testing.T) {
	run := start(t, methodOptions(t, cueTask(3), "rainbow", "max_steps=2000", "hyperparameters.exploration_final_eps=1"))
	status := finish(t, run).Status()
	if status.Score != 1 || math.Abs(status.Reward-0.5) > 0.2 {
		t.Errorf("random training scores %v, and its greedy evaluation %v", status.Reward, status.Score)
	}
}

func TestMethodsStartFromAModel(t *testing.T) {
	for _, method := range []string{"double_q", "rainbow", "sac"} {
		o := methodOptions(t, cueTask(3), method, "max_steps=150", "network_settings.deterministic=true")
		o.Initial = map[string]*agents.Model{"Task": finish(t, start(t, methodOptions(t, cueTask(3), method, "max_steps=3000"))).Model()}
		if got := finish(t, start(t, o)).Status().Score; got != 1 {
			t.Errorf("%s: the copy scores %v", method, got)
		}
	}
}

func TestMethodsRefuseScenesThatTheyCannotLearn(t *testing.T) {
	for want, o := range map[string]trainer.Options{
		"needs one sensors.OneHot and no other sensor, not [camera x2": methodOptions(t, dotTask(), "q_learning"),
		"needs one sensors.OneHot and no other sensor, not [state [4]": methodOptions(t, cartpole.Definition, "monte_carlo"),
		"needs one branch of actions":                                  methodOptions(t, cueTask(3, 3), "sarsa"),
		"it has continuous ones; use sac or ppo":                       methodOptions(t, tasks.Echo, "dqn"),
		"most of it is for buffer_size":                                methodOptions(t, dotTask(), "dqn", "hyperparameters.buffer_size=1e7"),
	} {
		o.MemoryLimit = 1 << 30
		if _, err := trainer.New(o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	_, err := trainer.LoadConfig(tasks.Recall, config.Sources{Sets: []string{"trainer_type=dqn", "network_settings.memory.memory_size=8"}})
	if err == nil || !strings.Contains(err.Error(), "memory needs one of the trainer types poca, ppo, sac") {
		t.Errorf("DQN with memory gave %v", err)
	}
}

func TestMethodsStopWhenTheyDiverge(t *testing.T) {
	huge := tasks.Feed(func(*scenes.World) ([2]float64, float64) { return [2]float64{1e30, -1e30}, 1e30 })
	for _, method := range []string{"rainbow", "sac", "a2c", "pqn"} {
		run := start(t, methodOptions(t, huge, method, "max_steps=20000"))
		var err error
		for err == nil && !run.Done() {
			err = run.Advance()
		}
		if err == nil || !strings.Contains(err.Error(), "diverged") {
			t.Errorf("%s gave %v", method, err)
		}
	}
}

func TestMethodsAllocateNothingOnceTheirMemoryIsFull(t *testing.T) {
	for method := range methodSettings {
		run := start(t, methodOptions(t, frozenlake.Small, method, "max_steps=1e9", "summary_freq=1e9"))
		advance := func() {
			for goal := run.Steps() + 500; run.Steps() < goal; {
				if err := run.Advance(); err != nil {
					t.Fatal(err)
				}
			}
		}
		testing.AllocsPerRun(30, advance)
		if got := testing.AllocsPerRun(10, advance); got > 0 {
			t.Errorf("%s allocates %v times in 500 steps", method, got)
		}
	}
}
