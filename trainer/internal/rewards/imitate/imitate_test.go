package imitate_test

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/internal/policy"
	"github.com/gymkhana/gymkhana/internal/seats"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/scenes/arena"
	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/rewards/imitate"
	"github.com/gymkhana/gymkhana/trainer/internal/tasks"
	"github.com/gymkhana/gymkhana/trainer/run"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// record plays a round, in which teach decides for every seat, and returns it with what the first seat saw.
func record(d *scenes.Definition, seed uint64, teach func(seen, action []float32), players ...string) (_ *scenes.Recording, seen []float32) {
	w := must(scenes.NewWorld(d))
	w.Reset(seed)
	for !w.Ended() {
		for i, s := range seats.Of(w) {
			observation, action := make([]float32, s.Layout.ObservationSize()), make([]float32, s.Layout.ActionSize())
			if !s.Deciding() || s.Observe(observation) != nil {
				continue
			}
			teach(observation, action)
			if s.Act(action); i == 0 {
				seen = append(seen, observation...)
			}
		}
		if err := w.Advance(); err != nil {
			panic(err)
		}
	}
	return w.Recording(players), seen
}

func show(d *scenes.Definition, teach func(seen, action []float32)) (shown imitate.Demonstration) {
	for seed := range uint64(60) {
		recording, _ := record(d, seed, teach, "keyboard")
		shown = append(shown, must(imitate.FromReplay([]*scenes.Definition{d}, recording))...)
	}
	return shown
}

func echo(seen, action []float32) {
	cue := float32(slices.Index(seen, 1))
	action[0], action[1], action[2] = cue, 2-cue, (cue-1)/2
}

func recall() func(seen, action []float32) {
	var cue float32
	return func(seen, action []float32) {
		if seen[0]+seen[1] > 0 {
			cue = seen[1]
		}
		action[0] = cue
	}
}

// blind learns nothing from the game's own reward, which serves only to score it.
const blind = `default_settings:
  trainer_type: ppo
  hyperparameters: {batch_size: 64, buffer_size: 512, learning_rate: 0.005}
  network_settings: {hidden_units: 16, deterministic: true}
  reward_signals: {extrinsic: {strength: 0}}
  max_steps: 12000
`

func sources(sets ...string) config.Sources {
	return config.Sources{Config: config.File{Name: "blind.yaml", Data: []byte(blind)}, Sets: sets}
}

func TestAnAgentLearnsFromTheDemonstrationAlone(t *testing.T) {
	const clone, gail = "behavioral_cloning.demo_path=shown", "reward_signals.gail.demo_path=shown"
	for name, c := range map[string]struct {
		scene     *scenes.Definition
		teach     func(seen, action []float32)
		low, high float64
		sets      []string
	}{
		"cloning":             {tasks.Echo, echo, 0.95, 1, []string{clone, "behavioral_cloning.num_epoch=20"}},
		"cloning with memory": {tasks.Recall, recall(), 0.95, 1, []string{clone, "network_settings.memory.memory_size=16", "network_settings.memory.sequence_length=8"}},
		"GAIL":                {tasks.Echo, echo, 0.9, 1, []string{gail, "reward_signals.gail.use_actions=true", "reward_signals.gail.learning_rate=0.003"}},
		// In this task only the actions tell the teacher from anyone else.
		"GAIL without actions": {tasks.Echo, echo, 0, 0.8, []string{gail}},
	} {
		settings := must(trainer.LoadConfig(c.scene, sources(c.sets...)))
		learning := must(trainer.New(trainer.Options{Scene: c.scene, Config: settings, Threads: 1, Demos: map[string][]byte{"shown": show(c.scene, c.teach).Encode()}}))
		for !learning.Done() {
			if err := learning.Advance(); err != nil {
				t.Fatal(err)
			}
		}
		if got := must(learning.Job(learning.Model()).Play()).MeanReward; got < c.low || got > c.high {
			t.Errorf("%s scores %.3f, want %g to %g", name, got, c.low, c.high)
		}
		learning.Close()
	}
}

// A fresh policy is near uniform with means near 0, and a fresh discriminator near a half.
func TestTheFirstLossesAreThoseOfChance(t *testing.T) {
	shown := show(tasks.Echo, echo)
	cloning := math.Log(2) + math.Log(3) // the mask leaves two actions in the first branch
	for _, e := range shown {
		cloning += math.Pow(policy.AxisRange*float64(e.Actions[2]), 2) / float64(len(shown))
	}
	var got map[string]float64
	learning := must(trainer.New(trainer.Options{
		Scene: tasks.Echo, Demos: map[string][]byte{"shown": shown.Encode()},
		Config: must(trainer.LoadConfig(tasks.Echo, sources("behavioral_cloning.demo_path=shown", "reward_signals.gail.demo_path=shown",
			"hyperparameters.learning_rate=1e-9", "reward_signals.gail.learning_rate=0", "summary_freq=1"))),
		OnSummary: func(_ string, _ int64, values map[string]float64) { got = values },
	}))
	defer learning.Close()
	if err := learning.Advance(); err != nil {
		t.Fatal(err)
	}
	for tag, want := range map[string]float64{
		"Losses/Pretraining Loss": cloning, "Losses/GAIL Loss": math.Ln2, "Policy/Gail Reward": math.Ln2,
		"Policy/GAIL Policy Estimate": 0.5, "Policy/GAIL Expert Estimate": 0.5,
	} {
		if math.Abs(got[tag]/want-1) > 0.05 {
			t.Errorf("%s is %.3f, want about %.3f", tag, got[tag], want)
		}
	}
}

func TestAResumeIsExactWithoutTheFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	train := func(id, demo string, threads int, stopAt int64, resume bool) []byte {
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		request := run.Request{Scene: tasks.Recall, RunID: id, Threads: threads, Resume: resume, OnProgress: func(s trainer.Status) {
			if s.Steps >= stopAt {
				stop()
			}
		}}
		if !resume {
			if err := os.WriteFile(demo, show(tasks.Recall, recall()).Encode(), 0o666); err != nil {
				t.Fatal(err)
			}
			defer os.Remove(demo)
			request.Sources = sources("behavioral_cloning.demo_path="+demo, "behavioral_cloning.steps=4000", "reward_signals.gail.demo_path="+demo,
				"reward_signals.gail.network_settings.normalize=true", "network_settings.memory.sequence_length=4", "network_settings.memory.memory_size=8",
				"hyperparameters.batch_size=128", "max_steps=5000")
		}
		return must(os.ReadFile(must(run.Train(ctx, request)).LastModel))
	}
	whole, part := train("whole", "a.demo", 1, math.MaxInt64, false), train("parts", "b.demo", 2, 1500, false)
	if bytes.Equal(part, whole) || !bytes.Equal(train("parts", "", 3, math.MaxInt64, true), whole) {
		t.Error("the run that stopped and resumed ends with another model")
	}
}

func TestAReplayGivesWhatTheKeyboardSaw(t *testing.T) {
	all := []*scenes.Definition{arena.Flag}
	recording, seen := record(arena.Flag, 1, func(_, action []float32) { action[0] = 1 }, "keyboard", "best")
	d := must(imitate.Decode(all, append([]byte("\ufeff"), recording.Encode()...)))
	if len(d) != 1 || !slices.Equal(d[0].Observations, seen) || slices.ContainsFunc(d[0].Actions, func(a float32) bool { return a != 1 }) {
		t.Fatalf("got %d episodes with %d decisions", len(d), d.Decisions())
	}
	if stored := must(imitate.Decode(nil, d.Encode())); !reflect.DeepEqual(stored[0].Observations, seen) || stored[0].Layout.Fits(d[0].Layout) != nil {
		t.Error("the file does not hold the demonstration")
	}
	recording.Players = []string{"best", "keyboard"}
	if other := must(imitate.FromReplay(all, recording)); len(other) != 1 || slices.Equal(other[0].Observations, seen) {
		t.Error("the keyboard in the second seat was passed over")
	}
}

func TestBadDemonstrationsAreRefusedBeforeAnythingIsWritten(t *testing.T) {
	t.Chdir(t.TempDir())
	good, forbidden, short := show(tasks.Echo, echo).Encode(), show(tasks.Echo, echo), show(tasks.Echo, echo)
	forbidden[0].Actions[0], short[1].Observations = 7, nil
	changed, _ := record(tasks.Echo, 1, echo, "keyboard")
	changed.Hash++
	for want, data := range map[string][]byte{
		"ML-Agents' own .demo":    {0x18, 0x08, 0x01, 0x12},
		"damaged":                 good[:len(good)-9],
		"upgrade Gymkhana":        bytes.Replace(good, []byte(" 1\n"), []byte(" 2\n"), 1),
		"not an allowed action":   forbidden.Encode(),
		"episode 2 does not have": short.Encode(),
		"does not fit":            show(tasks.Recall, recall()).Encode(),
		"has changed since":       changed.Encode(),
		"has no decisions":        imitate.Demonstration{}.Encode(),
	} {
		if err := os.WriteFile("Shown.DEMO", data, 0o666); err != nil {
			t.Fatal(err)
		}
		_, err := run.Train(t.Context(), run.Request{Scene: tasks.Echo, Sources: sources("behavioral_cloning.demo_path=.")})
		if err == nil || !strings.Contains(err.Error(), want) || len(must(filepath.Glob("results"))) > 0 {
			t.Errorf("got %v, want %q and no results", err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	recording, _ := record(tasks.Echo, 1, echo, "keyboard")
	f.Add(recording.Encode())
	f.Add(show(tasks.Echo, echo)[:2].Encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		if d, err := imitate.Decode([]*scenes.Definition{tasks.Echo}, data); err == nil && must(imitate.Decode(nil, d.Encode())).Decisions() != d.Decisions() {
			t.Error("a demonstration changed in its file")
		}
	})
}

func ExampleFromReplay() {
	recording, _ := record(tasks.Recall, 1, recall(), "keyboard") // as scenes.DecodeRecording reads it from a file
	d, err := imitate.FromReplay([]*scenes.Definition{tasks.Recall}, recording)
	fmt.Println(len(d), d.Decisions(), err)
	// Output: 1 6 <nil>
}
