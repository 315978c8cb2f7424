package trainer_test

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/gob"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/sensors"
	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/evaluate"
	"github.com/gymkhana/gymkhana/trainer/internal/saved"
	"github.com/gymkhana/gymkhana/trainer/internal/tasks"
)

func TestATimeOutIsValuedByItsAllowedActions(t *testing.T) {
	for _, method := range []string{"q_learning", "double_q", "sarsa", "dqn"} {
		o := methodOptions(t, tasks.Toll, method, "reward_signals.extrinsic.gamma=0.9", "max_steps=30000")
		actor := finish(t, start(t, o)).Model().Brains[0].NewActor(1)
		actor.Forbidden()[1] = true
		if _, value, _ := actor.Assess([]float32{1, 0}); math.Abs(float64(value)+10) > 0.3 {
			t.Errorf("%s values the state at %v, want -10", method, value)
		}
	}
}

// shared pays its team 1 at the end. One of its two agents has left by then.
var shared = &scenes.Definition{Name: "shared", Params: []scenes.Param{{Name: "stage"}}, New: func(w *scenes.World) scenes.Scene {
	behavior := tasks.Choose("Task", 2)
	early := w.AddAgent(behavior, 0, sensors.Values("x", new(float64)))
	w.AddAgent(behavior, 0, sensors.Values("x", new(float64)))
	return tasks.Funcs{OnReset: func() {}, OnTick: func() {
		switch w.Ticks() {
		case 1:
			early.Leave()
		case 3:
			w.AddGroupReward(0, 1)
			w.End()
		}
	}}
}}

func TestAGroupRewardCountsInFullAndEndsALesson(t *testing.T) {
	const lessons = `environment_parameters: {stage: {curriculum: [
  {name: a, value: 0, completion_criteria: {behavior: Task, measure: reward, threshold: 0.9, min_lesson_length: 20}}, {name: b, value: 1}]}}`
	o := options(t, shared, small+lessons, "max_steps=4000")
	var last map[string]float64
	o.OnSummary = func(_ string, _ int64, values map[string]float64) { last = values }
	status := finish(t, start(t, o)).Status()
	if status.Lesson != 2 || status.Reward != 1 || last["Environment/Group Cumulative Reward"] != 1 || last[trainer.RewardTag] != 0 {
		t.Errorf("the run is at %+v, with the metrics %v", status, last)
	}
}

func TestSlicesShowOnlyWholeSteps(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	models := func(threads int) (all [][32]byte) {
		o := options(t, tasks.Echo, small, "max_steps=1100", "network_settings.hidden_units=200", "hyperparameters.num_epoch=1")
		o.Threads = threads
		run := start(t, o)
		for err := range run.Slices() {
			if err != nil {
				t.Fatal(err)
			}
			all = append(all, sha256.Sum256(run.Model().Encode()))
		}
		return slices.Compact(all)
	}
	if one, four := models(1), models(4); len(one) < 5 || !slices.Equal(one, four) {
		t.Errorf("one thread showed %d models, and four showed %d others", len(one), len(four))
	}
}

func TestNewFollowsInitPath(t *testing.T) {
	path := filepath.Join(t.TempDir(), "start.safetensors")
	if err := os.WriteFile(path, finish(t, start(t, options(t, tasks.Echo, small))).Model().Encode(), 0o666); err != nil {
		t.Fatal(err)
	}
	o := options(t, tasks.Echo, small, "max_steps=100", "hyperparameters.learning_rate=1e-9", "init_path="+path)
	if got := finish(t, start(t, o)).Status().Score; got < 0.9 {
		t.Errorf("it starts at the score %v", got)
	}
}

func TestABehaviourThatIsNeverAskedDoesNotHoldUpTheRun(t *testing.T) {
	scene := &scenes.Definition{Name: "mute", MaxTicks: 1000, New: func(w *scenes.World) scenes.Scene {
		mute := tasks.Choose("Mute", 2)
		mute.OnDemand = true
		w.AddAgent(tasks.Choose("Task", 2), 0, sensors.Values("x", new(float64)))
		w.AddAgent(mute, 0, sensors.Values("x", new(float64)))
		return tasks.Funcs{OnReset: func() {}, OnTick: func() {}}
	}}
	o, notices := options(t, scene, small, "max_steps=2000", "network_settings.num_layers=0"), ""
	o.OnNotice = func(line string) { notices += line }
	run, advances := start(t, o), 0
	for ; !run.Done(); advances++ {
		if err := run.Advance(); err != nil {
			t.Fatal(err)
		}
	}
	var stored bytes.Buffer
	if err := gob.NewEncoder(&stored).Encode(saved.Of(run)); err != nil {
		t.Fatal(err)
	}
	if advances < 10 || stored.Len() > 1<<20 || !strings.Contains(notices, "Mute stays at step 0") {
		t.Errorf("after %d calls the state has %d bytes, and the notices are %q", advances, stored.Len(), notices)
	}
}

// marathon ends at the first wrong action, so a model that has learnt it plays for a million ticks.
var marathon = &scenes.Definition{Name: "marathon", MaxTicks: 1_000_000, New: func(w *scenes.World) scenes.Scene {
	a := w.AddAgent(tasks.Choose("Task", 2), 0, sensors.Values("x", new(float64)))
	return tasks.Funcs{OnReset: func() {}, OnTick: func() {
		if a.Action() == 1 {
			w.End()
		} else {
			a.AddReward(0.01)
		}
	}}
}}

func TestEvaluationHasABudgetAndCanBeLeft(t *testing.T) {
	run := start(t, options(t, marathon, small, "max_steps=3000", "network_settings.num_layers=0", "network_settings.deterministic=true", "run.evaluation.interval=1e9"))
	for !run.Status().Evaluating {
		if err := run.Advance(); err != nil {
			t.Fatal(err)
		}
	}
	if err := run.Advance(); err != nil || run.Done() {
		t.Errorf("one Advance played the whole evaluation, with the error %v", err)
	}
	result, err := finish(t, run).Job(run.Model()).Play()
	if err != nil || result.Decisions > 1_000_000 || result.CutShort != result.Episodes || result.TimeOuts != result.Episodes {
		t.Errorf("got %+v, %v", result, err)
	}
}

// wage pays its parameters once.
var wage = &scenes.Definition{Name: "wage", Params: []scenes.Param{{Name: "pay", Default: 1}, {Name: "tip", Shaping: true}}, New: func(w *scenes.World) scenes.Scene {
	a := w.AddAgent(tasks.Choose("Task", 2), 0, sensors.Values("x", new(float64)))
	return tasks.Funcs{OnReset: func() {}, OnTick: func() {
		a.AddReward(w.Param("pay") + w.Param("tip"))
		w.End()
	}}
}}

func TestARunIsEvaluatedOnTheTaskThatWasSet(t *testing.T) {
	const lesson = "{name: a, value: 2, completion_criteria: {behavior: Task, measure: reward, threshold: 1000}}"
	for _, c := range []struct {
		yaml, says string
		want       float64
	}{
		{"environment_parameters: {tip: 100}", "wage", 1},
		{"environment_parameters: {pay: 5, tip: 100}", "wage with pay=5", 5},
		{"environment_parameters: {pay: {sampler_type: uniform, sampler_parameters: {min_value: 8, max_value: 9}}}", "wage with pay=8 to 9", 8.5},
		{"environment_parameters: {pay: {curriculum: [" + lesson + ", {name: b, value: 7}]}}", "wage with pay=7", 7},
		{"environment_parameters: {pay: 5}\nrun: {evaluation: {parameters: {pay: 3}}}", "wage with pay=3", 3},
	} {
		run := finish(t, start(t, options(t, wage, small+c.yaml, "max_steps=600")))
		result, err := run.Job(run.Model()).Play()
		if err != nil || math.Abs(run.Status().Score-c.want) > 0.1 || result.Task.String() != c.says {
			t.Errorf("%s: the score is %v, and the result %v, %v", c.yaml, run.Status().Score, result, err)
		}
	}
}

func TestEachRoleHasItsOwnFigures(t *testing.T) {
	for _, sets := range [][]string{{"self_play.save_steps=500"}, nil} {
		o := options(t, tasks.Lopsided, small, append(sets, "max_steps=2000", "run.evaluation.episodes=600")...)
		metrics := map[string]map[string]float64{}
		o.OnSummary = func(behavior string, _ int64, values map[string]float64) { metrics[behavior] = values }
		roles := finish(t, start(t, o)).Status().Roles
		for i, want := range []float64{0.8, 0.2} {
			m := metrics[roles[i].Behavior]
			if math.Abs(roles[i].Score-want) > 0.08 || m[trainer.ScoreTag] != roles[i].Score || math.Abs(m["Self-play/Win Rate"]-want) > 0.08 {
				t.Errorf("with %v: %+v has the metrics %v", sets, roles[i], m)
			}
		}
	}
}

func TestTheUserChoosesTheRoleThatLearns(t *testing.T) {
	for team, want := range map[string]string{"": "Chaser", "run.team=runner": "Runner", "run.team=1": "Runner"} {
		o, notices := options(t, tasks.Lopsided, small, "max_steps=600", "run.opponent=random", cmp.Or(team, "max_steps=600")), ""
		o.OnNotice = func(line string) { notices += line }
		run := finish(t, start(t, o))
		result, err := run.Job(run.Model()).Play()
		if err != nil {
			t.Fatal(err)
		}
		text := result.String()
		if run.StepsOf()[want] == 0 || strings.Count(text, "As ") != 1 || !strings.Contains(text, "As "+want) || team == "" && !strings.Contains(notices, "--team") {
			t.Errorf("%q trained %v, said %q, and gave\n%s", team, run.StepsOf(), notices, text)
		}
	}
}

// rut has two cells that look alike and need different actions, so always taking the best one never ends.
var rut = &scenes.Definition{Name: "rut", MaxTicks: 400, New: func(w *scenes.World) scenes.Scene {
	var cell int
	a := w.AddAgent(tasks.Choose("Task", 2), 0, sensors.OneHot("nothing", 1, new(int)))
	return tasks.Funcs{OnReset: func() { cell = 0 }, OnTick: func() {
		if a.Action() == cell {
			cell++
		}
		if cell == 2 {
			a.AddReward(1)
			w.End()
		}
	}}
}}

func TestAModelOfActionValuesPlaysAsWellAsItTrained(t *testing.T) {
	for _, method := range []string{"dqn", "q_learning"} {
		run := finish(t, start(t, methodOptions(t, rut, method, "max_steps=3000")))
		stored, err := agents.DecodeModel(run.BestModel())
		if err != nil {
			t.Fatal(err)
		}
		result, err := evaluate.Job{Scene: rut, Player: agents.Player{Model: stored}, Episodes: 100}.Play()
		if err != nil || result.MeanReward < 0.8 {
			t.Errorf("%s: %v %v", method, result, err)
		}
	}
	if greedy := finish(t, start(t, methodOptions(t, tasks.Toll, "q_learning", "max_steps=3000"))); greedy.Model().Brains[0].Epsilon != 0 {
		t.Error("a model that gains nothing by random actions takes them")
	}
}

func TestTheMemoryCheckMeasuresAWorld(t *testing.T) {
	crowded := &scenes.Definition{Name: "crowded", New: func(w *scenes.World) scenes.Scene {
		w.AddAgent(tasks.Choose("Task", 2), 0, sensors.Values("x", new(float64)))
		ballast := make([]byte, 1<<20)
		return tasks.Funcs{OnReset: func() { ballast[0]++ }, OnTick: w.End}
	}}
	o := options(t, crowded, small, "run.copies=20000")
	o.MemoryLimit = 4 << 30
	if _, err := trainer.New(o); err == nil || !strings.Contains(err.Error(), "most of it is for copies") {
		t.Errorf("got %v", err)
	}
}
