package trainer_test

import (
	"bytes"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/scenes/kaz"
	"github.com/gymkhana/gymkhana/sensors"
	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/tasks"
)

// sacrifice offers one of two agents 0.1 to stay. If it leaves, its team earns 1 two steps later.
var sacrifice = &scenes.Definition{Name: "sacrifice", New: func(w *scenes.World) scenes.Scene {
	var team []*agents.Agent
	for i := range 2 {
		team = append(team, w.AddAgent(tasks.Choose("Task", 2), 0, sensors.Vector("state", 2, func(dst []float32) {
			dst[0], dst[1] = float32(i), float32(w.Ticks())
		})))
	}
	return tasks.Funcs{OnReset: func() {}, OnTick: func() {
		switch {
		case w.Ticks() == 1 && team[0].Action() == 1:
			team[0].Leave()
		case w.Ticks() == 1:
			team[0].AddReward(0.1)
		case w.Ticks() == 3:
			w.AddGroupReward(0, float64(sensors.Bit(!team[0].Present())))
			w.End()
		}
	}}
}}

func TestPOCACreditsTheFallenAndPPODoesNot(t *testing.T) {
	if got := score(t, sacrifice); got > 0.15 {
		t.Errorf("PPO scores %v, want 0.1", got)
	}
	if got := score(t, sacrifice, "trainer_type=poca"); got < 0.95 {
		t.Errorf("POCA scores %v, want 1", got)
	}
}

// raid has two raiders against one guard. The raiders win if both match a cue, and otherwise the guard if it does.
var raid = &scenes.Definition{Name: "raid", New: func(w *scenes.World) scenes.Scene {
	var cue int
	add := func(name string, actions, team int) *agents.Agent {
		return w.AddAgent(tasks.Choose(name, actions), team, sensors.OneHot("cue", 3, &cue))
	}
	first, guard, second := add("Raider", 3, 0), add("Guard", 4, 1), add("Raider", 3, 0)
	return tasks.Funcs{OnReset: func() { cue = w.Rand.Int(3) }, OnTick: func() {
		if w.End(); guard.Action() == cue {
			guard.AddReward(1)
			w.Win(1)
		}
		if first.Action() == cue && second.Action() == cue {
			w.AddGroupReward(0, 1)
			w.Win(0)
		}
	}}
}}

func TestATeamOnPOCALearnsByAsymmetricSelfPlay(t *testing.T) {
	run := finish(t, start(t, options(t, raid, small, "Raider.trainer_type=poca", "self_play.save_steps=2000", "max_steps=10000")))
	for _, brain := range run.Model().Brains {
		actor, right := brain.NewActor(1), 0
		for i := range 300 {
			observation := make([]float32, 3)
			if observation[i%3] = 1; int(actor.Act(observation)[0]) == i%3 {
				right++
			}
		}
		if right < 270 {
			t.Errorf("%s matches %d cues of 300", brain.Behavior, right)
		}
	}
}

// checkExact trains once straight through, and once on three threads with a restore before every update.
func checkExact(t *testing.T, o trainer.Options) {
	t.Helper()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	want := finish(t, start(t, o)).Model().Encode()
	o.Threads = 3
	run := start(t, o)
	for !run.Done() {
		next := start(t, o)
		if err := handOver(t, run, next); err != nil {
			t.Fatal(err)
		}
		if run = next; run.Advance() != nil {
			t.Fatal("cannot advance")
		}
	}
	if !bytes.Equal(run.Model().Encode(), want) {
		t.Errorf("%s: the restored run differs", o.Scene.Name)
	}
}

func TestPOCAResumesExactlyOnAnyThreads(t *testing.T) {
	common := []string{"trainer_type=poca", "run.evaluation.episodes=1", "run.copies=16", "spawn_delay=2", "max_zombies=40"}
	checkExact(t, options(t, kaz.Rays, small, append(common, "max_steps=8400", "hyperparameters.buffer_size=2800", "hyperparameters.num_epoch=1")...))
	checkExact(t, options(t, kaz.Classic, small, append(common, "max_steps=600", "networks=role",
		"network_settings.memory={memory_size: 8, sequence_length: 4}", "reward_signals.curiosity={network_settings: {hidden_units: 8}}")...))
}

func TestFixedParametersChooseTheBehaviors(t *testing.T) {
	for want, sources := range map[string]config.Sources{
		"Fighter":                         {},
		"Archer0 Archer1 Archer2 Knight0": {Sets: []string{"Archer2.max_steps=5", "networks=agent", "num_archers=3", "environment_parameters.num_knights=1"}},
		"Archer Knight":                   {Config: config.File{Data: []byte("behaviors: {Archer: {}, Knight: {}}\nenvironment_parameters: {networks: role}")}},
	} {
		c, err := trainer.LoadConfig(kaz.Classic, sources)
		if err != nil {
			t.Errorf("%s: %v", want, err)
		} else if got := strings.Join(slices.Sorted(maps.Keys(c.Behaviors)), " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// crowd pays a team the share of its members that name their own cues, on each of four ticks.
func crowd(size int) *scenes.Definition {
	return &scenes.Definition{Name: "crowd", MaxTicks: 4, New: func(w *scenes.World) scenes.Scene {
		cues, behavior := make([]int, size), tasks.Choose("Task", 3)
		var team []*agents.Agent
		for i := range cues {
			team = append(team, w.AddAgent(behavior, 0, sensors.OneHot("cue", 3, &cues[i])))
		}
		deal := func() {
			for i := range cues {
				cues[i] = w.Rand.Int(3)
			}
		}
		return tasks.Funcs{OnReset: deal, OnTick: func() {
			right := 0
			for i, member := range team {
				right += int(sensors.Bit(member.Action() == cues[i]))
			}
			w.AddGroupReward(0, float64(right)/float64(4*size))
			deal()
		}}
	}}
}

func TestPOCATrainsALargeTeam(t *testing.T) {
	sets := []string{"trainer_type=poca", "reward_signals.extrinsic.gamma=0", "network_settings.deterministic=true", "run.evaluation.episodes=10"}
	if got := score(t, crowd(12), sets...); got < 0.95 {
		t.Errorf("a team of 12 scores %v", got)
	}
	// Teams larger than a shard leave some shards empty.
	checkExact(t, options(t, crowd(100), small, append(sets, "max_steps=3000", "run.copies=2")...))
	checkExact(t, options(t, crowd(20), small, append(sets, "max_steps=1500", smallMemory)...))
}

// BenchmarkPOCA times a step of play and learning, at ML-Agents' defaults. The three should be equal.
func BenchmarkPOCA(b *testing.B) {
	for _, size := range []int{10, 100, 1000} {
		b.Run(fmt.Sprint("team=", size), func(b *testing.B) {
			run := start(b, options(b, crowd(size), "default_settings: {trainer_type: poca, max_steps: 1e12}", "run.evaluation.interval=1e12"))
			for b.Loop() {
				if err := run.Advance(); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(run.Steps()), "ns/step")
		})
	}
}
