package trainer_test

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/scenes/arena"
	"github.com/gymkhana/gymkhana/sensors"
	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/internal/auto"
	"github.com/gymkhana/gymkhana/trainer/internal/tasks"
)

func autoOptions(t *testing.T, scene *scenes.Definition, method string, sets ...string) trainer.Options {
	t.Helper()
	file, err := trainer.Auto(method)
	if err != nil {
		t.Fatal(err)
	}
	return options(t, scene, string(file.Data), sets...)
}

// aim pays for setting an axis to a cue at the ends of its range, in any unit of reward and of input.
func aim(reward, input float64) *scenes.Definition {
	return &scenes.Definition{Name: "aim", MaxTicks: 8, New: func(w *scenes.World) scenes.Scene {
		var cue, seen float64
		a := w.AddAgent(&agents.Behavior{Name: "Task", Axes: []agents.Axis{{Name: "x"}}}, 0, sensors.Values("cue", &seen))
		next := func() {
			cue = w.Rand.Range(-1, 1)
			seen = cue * input
		}
		return tasks.Funcs{OnReset: next, OnTick: func() {
			a.AddReward(reward * (1 - math.Abs(a.Axis(0)-cue)) / 8)
			next()
		}}
	}}
}

func TestAutoIgnoresTheUnitsOfRewardAndInput(t *testing.T) {
	for _, method := range []string{"ppo", "sac"} {
		for _, unit := range [][2]float64{{1, 1}, {100, 1}, {0.01, 1}, {1, 1000}} {
			run := finish(t, start(t, autoOptions(t, aim(unit[0], unit[1]), method, "max_steps=12000")))
			if got := run.Status().Score / unit[0]; got < 0.9 {
				t.Errorf("%s with rewards and inputs times %v scores %v", method, unit, got)
			}
		}
	}
}

func TestAutoHasSettingsForEveryMethod(t *testing.T) {
	for _, method := range auto.Methods() {
		run := finish(t, start(t, autoOptions(t, cueTask(3), method, "max_steps=1500")))
		if got := run.Config().Behaviors["Task"].TrainerType; got != strings.Replace(method, "rainbow", "dqn", 1) || run.Status().Updates == 0 {
			t.Errorf("%s trained %s for %d updates", method, got, run.Status().Updates)
		}
	}
}

func TestAutoTurnsOnSelfPlayUnlessThereIsAnOpponent(t *testing.T) {
	for sets, want := range map[string]bool{"max_steps=1000": true, "run.opponent=random": false} {
		c := autoOptions(t, tasks.Penalty, "", sets).Config
		if got := c.Behaviors["Keeper"].SelfPlay != nil; got != want {
			t.Errorf("with %s, self-play is %t", sets, got)
		}
	}
}

// guess pays 1 for naming a cue.
var guess = &scenes.Definition{Name: "guess", New: func(w *scenes.World) scenes.Scene {
	var cue float64
	a := w.AddAgent(tasks.Choose("Task", 3), 0, sensors.Values("cue", &cue))
	return tasks.Funcs{OnReset: func() { cue = float64(w.Rand.Int(3)) }, OnTick: func() {
		if a.Choice(0) == int(cue) {
			a.AddReward(1)
		}
		w.End()
	}}
}}

func TestMaxKLKeepsASurePolicyFromCollapsing(t *testing.T) {
	last := func(maxKL string) float64 {
		o := autoOptions(t, aim(1, 1), "", "max_steps=150000", "hyperparameters.buffer_size=512", "hyperparameters.learning_rate=0.01",
			"hyperparameters.learning_rate_schedule=constant", "hyperparameters.max_kl="+maxKL)
		return finish(t, start(t, o)).Status().Reward
	}
	if free, braked := last("0"), last("0.02"); braked < 0.97 || free > braked-0.05 {
		t.Errorf("it ends at %v with max_kl, and at %v without", braked, free)
	}
}

func TestAnOpenEndedRunStopsAndItsConfigGivesTheSameModel(t *testing.T) {
	o := autoOptions(t, guess, "", "run.patience=20000", "hyperparameters.buffer_size=1024", "run.evaluation.interval=5000")
	whole := finish(t, start(t, o))
	if status := whole.Status(); status.Steps > 300_000 || status.Score < 0.95 || status.OpenEnded {
		t.Errorf("it ended at %+v", status)
	}
	resolved := options(t, guess, string(whole.Config().YAML()))
	stopped, resumed := start(t, resolved), start(t, resolved)
	for stopped.Steps() < whole.Steps()*9/10 { // into the cool-down
		if err := stopped.Advance(); err != nil {
			t.Fatal(err)
		}
	}
	if err := handOver(t, stopped, resumed); err != nil || !bytes.Equal(finish(t, resumed).Model().Encode(), whole.Model().Encode()) {
		t.Error("the resolved config, stopped and resumed, gives another model", err)
	}
}

// longWalk pays 1 for getting 25 steps to the right within 60, which actions that change on every step hardly ever do.
var longWalk = &scenes.Definition{Name: "long-walk", MaxTicks: 60, New: func(w *scenes.World) scenes.Scene {
	var x float64
	a := w.AddAgent(tasks.Choose("Task", 3), 0, sensors.Values("x", &x))
	return tasks.Funcs{OnReset: func() { x = 0 }, OnTick: func() {
		x += float64(a.Action() - 1)
		if x >= 25 {
			a.AddReward(1)
			w.End()
		}
	}}
}}

func TestHeldRandomActionsFindWhatTremblingDoesNot(t *testing.T) {
	for hold, wantReward := range map[string]bool{"0": false, "64": true} {
		o := autoOptions(t, longWalk, "dqn", "max_steps=3000", "hyperparameters.buffer_init_steps=1e6", "hyperparameters.exploration_steps=1e9", "hyperparameters.exploration_hold="+hold)
		if got := finish(t, start(t, o)).Status().Reward; got > 0 != wantReward {
			t.Errorf("with a hold of %s, training earned %v", hold, got)
		}
	}
}

func TestADiagnosisNamesWhatWentWrong(t *testing.T) {
	silent := tasks.Feed(func(*scenes.World) ([2]float64, float64) { return [2]float64{}, 0 })
	taxed := tasks.Feed(func(*scenes.World) ([2]float64, float64) { return [2]float64{}, -1 })
	lottery := tasks.Feed(func(w *scenes.World) ([2]float64, float64) { return [2]float64{}, w.Rand.Float() })
	rigged := &scenes.Definition{Name: "rigged", New: func(w *scenes.World) scenes.Scene {
		w.AddAgent(tasks.Choose("Cat", 2), 0, sensors.Values("x", new(float64)))
		w.AddAgent(tasks.Choose("Mouse", 2), 1, sensors.Values("x", new(float64)))
		return tasks.Funcs{OnReset: func() {}, OnTick: func() { w.Win(0) }}
	}}
	long := tasks.Feed(func(*scenes.World) ([2]float64, float64) { return [2]float64{}, 1 })
	long.MaxTicks = 4000
	for want, scene := range map[string]*scenes.Definition{
		"No episode ended": long,
		"It met no reward": silent, "Every training episode earned -50": taxed, "It has not beaten random": lottery,
		"Mouse hardly ever wins": rigged, "": aim(1, 1),
	} {
		run := finish(t, start(t, autoOptions(t, scene, "", "max_steps=12000")))
		if got := diagnose(t, run); !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestADiagnosisSeesACollapse(t *testing.T) {
	good := finish(t, start(t, autoOptions(t, aim(1, 1), "", "max_steps=12000")))
	wild := start(t, autoOptions(t, aim(1, 1), "", "max_steps=14000", "hyperparameters.learning_rate=1", "hyperparameters.learning_rate_schedule=constant"))
	if err := handOver(t, good, wild); err != nil {
		t.Fatal(err)
	}
	if got := diagnose(t, finish(t, wild)); !strings.HasPrefix(got, "Training collapsed") {
		t.Errorf("got %q at %+v", got, wild.Status())
	}
}

func diagnose(t *testing.T, run *trainer.Trainer) string {
	t.Helper()
	best := run.Model()
	if evaluated := run.BestModel(); evaluated != nil {
		var err error
		best, err = agents.DecodeModel(evaluated)
		if err != nil {
			t.Fatal(err)
		}
	}
	result, err := run.Job(best).Play()
	if err != nil {
		t.Fatal(err)
	}
	findings, err := run.Diagnose(t.Context(), result)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(findings, "\n")
}

func TestAutoFindsARareRewardBehindAStepPenalty(t *testing.T) {
	// With full steps on uneventful buffers, these seeds may follow the critic's noise and never learn.
	for _, seed := range []uint64{108, 111} {
		o := autoOptions(t, arena.Solo, "", "max_steps=200000", "run.evaluation.interval=20000", "run.evaluation.episodes=10")
		o.Seed = seed
		run := start(t, o)
		for !run.Done() && !(run.Status().Score > 0.8) {
			if err := run.Advance(); err != nil {
				t.Fatal(err)
			}
		}
		if score := run.Status().Score; !(score > 0.8) {
			t.Errorf("seed %d scores %v", seed, score)
		}
	}
}
