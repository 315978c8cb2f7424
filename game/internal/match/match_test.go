package match_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/game/internal/match"
	"github.com/gymkhana/gymkhana/internal/rundir"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/scenes/builtin"
	"github.com/gymkhana/gymkhana/sensors"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func cast(scene string, players ...string) (match.Setup, error) {
	return match.Cast(match.Typed(builtin.All), must(scenes.Find(builtin.All, scene)), players, nil)
}

func start(scene string, players ...string) *match.Match {
	return must(match.New(must(cast(scene, players...))))
}

func Example() {
	m := start("flag-solo", "chaser")
	for !m.Over() {
		m.Advance(1.0 / 60)
	}
	fmt.Println(m.World.Points(0), "points")
	// Output: 5 points
}

func TestWhoSitsWhere(t *testing.T) {
	for line, want := range map[string]string{
		"flag":                     "keyboard strongest",
		"flag KEYBOARD":            "keyboard strongest",
		"flag random":              "keyboard random",
		"flag random keyboard":     "random keyboard",
		"flag keyboard keyboard":   "keyboard keyboard",
		"cartpole random":          "random",
		"kaz":                      "keyboard strongest strongest strongest",
		"kaz random keyboard":      "keyboard random random random",
		"kaz keyboard keyboard":    "keyboard keyboard strongest strongest",
		"cartpole keyboard random": "cartpole has no seat left for random: name fewer players",
		"flag random random best?": "unknown player",
	} {
		words := strings.Fields(line)
		setup, err := cast(words[0], words[1:]...)
		var names []string
		for _, p := range setup.Players {
			names = append(names, p.Name)
		}
		if err != nil && strings.HasPrefix(err.Error(), want) {
			continue
		}
		if err != nil || strings.Join(names, " ") != strings.ReplaceAll(want, "strongest", match.Strongest(setup.Scene)) {
			t.Errorf("%s: got %v, %v; want %s", line, names, err, want)
		}
	}
}

func TestEveryDemoReplaysAtAnyFrameRate(t *testing.T) {
	var c canvas.Canvas
	for _, demo := range match.Demos(builtin.All) {
		m := must(demo.Preview(3))
		for range 150 {
			m.Step()
		}
		recording := must(scenes.DecodeRecording(m.Record().Encode()))
		for _, seconds := range []float64{1.0 / 61, 16.0 / 30} {
			again := must(match.Replay(builtin.All, recording))
			for frame := 0; !again.Over(); frame++ {
				again.Advance(seconds)
				if frame%20 == 0 {
					c.Begin(200, 200)
					again.Draw(&c)
				}
			}
			if m.Err != nil || again.Err != nil || again.Summary() != m.Summary() {
				t.Errorf("%s: played %s (%v), replayed %s (%v)", demo.Link, m.Summary(), m.Err, again.Summary(), again.Err)
			}
		}
	}
}

func TestTotalsSpanTheRound(t *testing.T) {
	m := start("flag-solo", "chaser")
	m.Advance(1000)
	if reward := m.Reward(0); m.Stat(0, 0) != 5 || reward < 4.5 || reward > 5 || m.Winner() != 0 {
		t.Errorf("%g captures, reward %g, leader %d", m.Stat(0, 0), reward, m.Winner())
	}
}

func TestAReplaySaysWhenTheSceneHasChanged(t *testing.T) {
	for _, ticks := range []int{50, 300} {
		m := start("flag", "chaser", "chaser")
		for range ticks {
			m.Step()
		}
		recording := m.Record()
		recording.Level = "version: 1\nstarts: [[-4, 9], [4, 9]]"
		again := must(match.Replay(builtin.All, recording))
		again.Advance(100)
		if again.Err == nil || !strings.Contains(again.Err.Error(), "has changed") {
			t.Errorf("after %d ticks: %v", ticks, again.Err)
		}
	}
}

func TestFollowsARun(t *testing.T) {
	run := t.TempDir()
	write := func(name string, data []byte) {
		if err := os.WriteFile(filepath.Join(run, name), data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	write("run.json", []byte("{}"))
	m, follower := start("cartpole", run), match.Follower{}
	if err := follower.Poll(m); err != nil || m.Players[0].Model != nil {
		t.Fatalf("before the first model: %v", err)
	}
	write(rundir.BestModel, must(m.Scene.Model("best")).Encode())
	if err := follower.Poll(m); err != nil {
		t.Fatal(err)
	}
	m.Advance(20)
	if m.Reward(0) < 400 {
		t.Errorf("the run's model earned %g", m.Reward(0))
	}
}

type faulty struct{}

func (faulty) Reset(*scenes.World)          {}
func (faulty) Tick(*scenes.World)           { panic("oops") }
func (faulty) Draw(*canvas.Canvas, float64) {}

func TestAPanicInASceneEndsTheMatch(t *testing.T) {
	d := &scenes.Definition{Name: "faulty", New: func(w *scenes.World) scenes.Scene {
		w.AddAgent(&agents.Behavior{Name: "B", Axes: []agents.Axis{{Name: "x"}}}, 0, sensors.Values("v", new(float64)))
		return faulty{}
	}}
	m := must(match.New(must(match.Cast(match.Own, d, nil, nil))))
	m.Advance(1)
	if !m.Over() || !strings.Contains(m.Err.Error(), "tick 1: panic at match_test.go") {
		t.Errorf("got %v", m.Err)
	}
}

// BenchmarkDecision times, for each shipped model in every seat, the ticks of one
// whole decision period with their inference. No frame at normal speed does more.
func BenchmarkDecision(b *testing.B) {
	for _, d := range builtin.All {
		// From the files, since a build for wasm embeds no models.
		files, _ := filepath.Glob(filepath.Join("..", "..", "assets", d.Name, "models", "*.safetensors"))
		for _, file := range files {
			b.Run(d.Name+"/"+match.ShortName(file), func(b *testing.B) {
				setup := must(cast(d.Name, file))
				for i := range setup.Players {
					setup.Players[i] = setup.Players[len(setup.Players)-1]
				}
				m := must(match.New(setup))
				for b.Loop() {
					for range max(m.Seats[0].Behavior.DecisionPeriod, 1) {
						if !m.Step() {
							m.World.Next()
						}
					}
				}
				if m.Err != nil {
					b.Fatal(m.Err)
				}
			})
		}
	}
}
