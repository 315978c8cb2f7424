package trainer_test

import (
	"testing"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/sensors"
	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/internal/rewards/imitate"
	"github.com/gymkhana/gymkhana/trainer/internal/saved"
	"github.com/gymkhana/gymkhana/trainer/internal/tasks"
)

const smallMemory = "network_settings.memory={memory_size: 16, sequence_length: 8}"

func methodScore(t *testing.T, o trainer.Options) float64 {
	t.Helper()
	return finish(t, start(t, o)).Status().BestScore
}

// steer shows a cue once, and pays up to 1 for an axis that points to it, twelve steps later. A fixed guess scores a half.
var steer = &scenes.Definition{Name: "steer", New: func(w *scenes.World) scenes.Scene {
	var cue, shown float64
	a := w.AddAgent(&agents.Behavior{Name: "Task", Axes: []agents.Axis{{}}}, 0, sensors.Values("cue", &shown))
	reset := func() {
		cue = float64(2*w.Rand.Int(2) - 1)
		shown = cue
	}
	return tasks.Funcs{OnReset: reset, OnTick: func() {
		shown = 0
		a.AddReward((1 + cue*a.Axis(0)) / 2 / 12)
		if w.Ticks() == 12 {
			w.End()
		}
	}}
}}

func TestSACRemembers(t *testing.T) {
	for _, scene := range []*scenes.Definition{tasks.Recall, steer} {
		sets := []string{"max_steps=8000", "network_settings.deterministic=true", "run.evaluation.episodes=100", "hyperparameters={init_entcoef: 0.1, steps_per_update: 10}"}
		without := methodScore(t, methodOptions(t, scene, "sac", sets...))
		with := methodScore(t, methodOptions(t, scene, "sac", append(sets, smallMemory)...))
		if without > 0.7 || with < 0.9 {
			t.Errorf("%s: SAC scores %.2f without memory and %.2f with it", scene.Name, without, with)
		}
	}
}

// corridor pays 1 at its far end, thirty steps on, each of which costs a little. A step back is free, and leads to the start.
var corridor = &scenes.Definition{Name: "corridor", MaxTicks: 60, New: func(w *scenes.World) scenes.Scene {
	const length = 30
	var place int
	a := w.AddAgent(tasks.Choose("Task", 2), 0, sensors.OneHot("place", length+1, &place))
	return tasks.Funcs{OnReset: func() { place = 0 }, OnTick: func() {
		place = (place + 1) * a.Action()
		a.AddReward(-0.001 * float64(a.Action()))
		if place == length {
			a.AddReward(1)
			w.End()
		}
	}}
}}

func TestReplayMethodsExploreOnlyWhenCurious(t *testing.T) {
	for _, method := range []string{"sac", "dqn"} {
		for _, signal := range []string{"", "curiosity", "rnd"} {
			sets := []string{
				"max_steps=8000", "network_settings.deterministic=true", "reward_signals.extrinsic={gamma: 0.95, strength: 10}",
				"hyperparameters={batch_size: 32, buffer_size: 8000, steps_per_update: 8, learning_rate: 0.003, reward_signal_steps_per_update: 16}",
			}
			if method == "dqn" {
				sets = append(sets, "hyperparameters.exploration_final_eps=0.05")
			}
			if signal != "" {
				sets = append(sets, "reward_signals."+signal+"={strength: 1, learning_rate: 0.001, network_settings: {hidden_units: 32, num_layers: 1}}")
			}
			best := 0.0
			o := methodOptions(t, corridor, method, sets...)
			o.OnSummary = func(_ string, _ int64, values map[string]float64) {
				best = max(best, values["Environment/Cumulative Reward"])
			}
			finish(t, start(t, o))
			if signal == "" && best > 0 || signal != "" && best < 0.3 {
				t.Errorf("%s with the signal %q earns %.2f at best", method, signal, best)
			}
		}
	}
}

// demonstrate returns the file of a demonstration in which teach decides, given each of some cues.
func demonstrate(t *testing.T, scene *scenes.Definition, teach func(cue int) []float32) map[string][]byte {
	t.Helper()
	game, err := scene.Env()
	if err != nil {
		t.Fatal(err)
	}
	var shown imitate.Demonstration
	for i := range 150 {
		layout := game.Behaviors[0].Layout
		observation := make([]float32, layout.ObservationSize())
		observation[i%3] = 1
		shown = append(shown, imitate.Episode{
			Behavior: "Task", Layout: layout, Observations: observation, Forbidden: make([]bool, layout.Choices()), Actions: teach(i % 3),
		})
	}
	return map[string][]byte{"shown": shown.Encode()}
}

func nameCue(cue int) []float32 { return []float32{float32(cue)} }

func echoCue(cue int) []float32 { return []float32{float32(cue), float32(2 - cue), float32(cue-1) / 2} }

// choir pays a team of three only if each member names a cue of its own.
var choir = &scenes.Definition{Name: "choir", New: func(w *scenes.World) scenes.Scene {
	var cues [3]int
	var team []*agents.Agent
	for i := range cues {
		team = append(team, w.AddAgent(tasks.Choose("Task", 3), 0, sensors.OneHot("cue", 3, &cues[i])))
	}
	reset := func() { cues = [3]int{w.Rand.Int(3), w.Rand.Int(3), w.Rand.Int(3)} }
	return tasks.Funcs{OnReset: reset, OnTick: func() {
		w.AddGroupReward(0, float64(sensors.Bit(cues == [3]int{team[0].Action(), team[1].Action(), team[2].Action()})))
		w.End()
	}}
}}

const (
	cloning = "behavioral_cloning.demo_path=shown"
	gail    = "reward_signals.gail={demo_path: shown, use_actions: true, learning_rate: 0.003, network_settings: {hidden_units: 16, normalize: true}}"
)

// The game's own reward serves only to score them.
func TestEveryImitatorLearnsFromTheDemonstrationAlone(t *testing.T) {
	for _, source := range []string{cloning, gail} {
		// A discriminator and a policy chase each other, so the best of several evaluations counts.
		sets := []string{source, "reward_signals.extrinsic.strength=0", "network_settings.deterministic=true", "max_steps=8000", "run.evaluation.interval=2000"}
		runs := map[string]trainer.Options{
			"sac":     methodOptions(t, tasks.Echo, "sac", append(sets, "hyperparameters={buffer_size: 8000, learning_rate: 0.005}", "max_steps=12000")...),
			"dqn":     methodOptions(t, cueTask(3), "dqn", sets...),
			"rainbow": methodOptions(t, cueTask(3), "rainbow", sets...),
			"poca":    options(t, choir, small, append(sets, "trainer_type=poca")...),
		}
		for name, o := range runs {
			teach := nameCue
			if o.Scene == tasks.Echo {
				teach = echoCue
			}
			o.Demos = demonstrate(t, o.Scene, teach)
			if got := methodScore(t, o); got < 0.9 {
				t.Errorf("%s with %s scores %.2f", name, source, got)
			}
		}
	}
}

func TestCloningAndTheGamesRewardWorkTogether(t *testing.T) {
	for _, method := range []string{"sac", "rainbow"} {
		o := methodOptions(t, cueTask(3), method, cloning, "max_steps=2000", "network_settings.deterministic=true")
		o.Demos = demonstrate(t, o.Scene, nameCue)
		if got := methodScore(t, o); got < 1 {
			t.Errorf("%s scores %.2f", method, got)
		}
	}
}

func TestStagesResumeExactlyOnAnyThreads(t *testing.T) {
	const network = "={network_settings: {hidden_units: 8, normalize: true}}"
	all := []string{cloning, gail, "reward_signals.curiosity" + network, "reward_signals.rnd" + network, "max_steps=500", "run.evaluation.episodes=1"}
	paced := append([]string{"hyperparameters.reward_signal_steps_per_update=30"}, all...)
	for _, o := range []trainer.Options{
		methodOptions(t, tasks.Recall, "sac", append(paced, smallMemory)...),
		methodOptions(t, tasks.Recall, "rainbow", paced...),
		options(t, choir, small, append(all, "trainer_type=poca", "max_steps=1500")...),
	} {
		o.Demos = demonstrate(t, o.Scene, func(cue int) []float32 { return nameCue(cue % 2) })
		checkExact(t, o)
	}
	checkExact(t, methodOptions(t, dotTask(agents.Axis{}), "sac", "max_steps=200", "hyperparameters.batch_size=16", "reward_signals.rnd"+network,
		"network_settings.memory={memory_size: 8, sequence_length: 4}"))
}

func TestSignalsTrainAtTheirOwnPace(t *testing.T) {
	run := finish(t, start(t, methodOptions(t, cueTask(3), "dqn", "max_steps=2000", "reward_signals.rnd={}", "hyperparameters.reward_signal_steps_per_update=80")))
	learner := saved.Of(run).Behaviors[0].Learner
	if own, signal := learner.Networks[0].Steps, learner.Signals.Networks[1].Steps; own < 90 || signal != own/4 {
		t.Errorf("the learner took %d steps, and RND %d; want a quarter", own, signal)
	}
}
