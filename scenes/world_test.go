package scenes_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/internal/seats"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/sensors"
)

// walk is a whole game: step left or right, and reach 3.
type walk struct {
	walker *agents.Agent
	x      float64
}

func (g *walk) Reset(*scenes.World)          { g.x = 0 }
func (g *walk) Draw(*canvas.Canvas, float64) {}
func (g *walk) Tick(w *scenes.World) {
	g.x += float64(2*g.walker.Action() - 1)
	if g.x == 3 {
		g.walker.AddReward(1)
		w.End()
	}
}

var steps = []agents.Branch{{{Name: "left", Key: "A"}, {Name: "right", Key: "D"}}}

func Example() {
	definition := &scenes.Definition{Name: "walk", New: func(w *scenes.World) scenes.Scene {
		g := &walk{}
		g.walker = w.AddAgent(&agents.Behavior{Name: "Walker", Branches: steps}, 0, sensors.Values("x", &g.x))
		return g
	}}
	right := func(d agents.Decision) { d.Action[0] = 1 }
	m, err := scenes.NewMatch(definition, 1, agents.Player{Control: right})
	for err == nil && !m.World.Ended() {
		err = m.Tick()
	}
	fmt.Println(m.World.Ticks(), "ticks, reward", m.World.TeamReturn(0))
	// Output: 3 ticks, reward 1
}

// scripted runs a function on each tick.
type scripted func(w *scenes.World)

func (scripted) Reset(*scenes.World)          {}
func (scripted) Draw(*canvas.Canvas, float64) {}
func (s scripted) Tick(w *scenes.World)       { s(w) }

// trace plays one episode, and writes for each tick what the first seat did.
func trace(t *testing.T, b agents.Behavior, tick func(w *scenes.World, a *agents.Agent, timer *scenes.Timer)) string {
	t.Helper()
	b.Name, b.Branches = "B", steps
	w, err := scenes.NewWorld(&scenes.Definition{Name: "s", MaxTicks: 8, New: func(w *scenes.World) scenes.Scene {
		a, timer := w.AddAgent(&b, 0, sensors.Values("x", new(float64))), w.AddTimer()
		return scripted(func(w *scenes.World) { tick(w, a, timer) })
	}})
	if err != nil {
		t.Fatal(err)
	}
	var marks strings.Builder
	for w.Reset(1); ; _ = w.Tick() {
		switch s := seats.Of(w)[0]; {
		case s.Deciding():
			marks.WriteByte('d')
			s.Act([]float32{0})
		default:
			marks.WriteByte(".XT"[s.Ending()])
		}
		if w.Ended() {
			return marks.String()
		}
	}
}

func TestDecisionsAndEndings(t *testing.T) {
	for _, c := range []struct {
		want     string // d decides, X terminated, T timed out
		behavior agents.Behavior
		tick     func(w *scenes.World, a *agents.Agent, timer *scenes.Timer)
	}{
		{"d..d..d.T", agents.Behavior{DecisionPeriod: 3}, func(*scenes.World, *agents.Agent, *scenes.Timer) {}},
		{"....d...T", agents.Behavior{OnDemand: true}, func(w *scenes.World, a *agents.Agent, _ *scenes.Timer) {
			if w.Ticks() == 4 {
				a.RequestDecision()
			}
		}},
		{"d.X..d.dT", agents.Behavior{DecisionPeriod: 2}, func(w *scenes.World, a *agents.Agent, _ *scenes.Timer) {
			switch w.Ticks() {
			case 2:
				a.Leave()
			case 5:
				a.Join()
			}
		}},
		{"ddddddddX", agents.Behavior{}, func(w *scenes.World, _ *agents.Agent, timer *scenes.Timer) {
			if w.Ticks() == 3 {
				timer.Start(0.1)
			} else if timer.Rang() { // on the last tick, where an ending beats the time-out
				w.End()
			}
		}},
	} {
		if got := trace(t, c.behavior, c.tick); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestAMalformedSceneIsNamed(t *testing.T) {
	b, sense := &agents.Behavior{Name: "B", Branches: steps}, sensors.Values("x", new(float64))
	for want, build := range map[string]func(w *scenes.World){
		"it has no agent":               func(*scenes.World) {},
		"team 0 has no agent":           func(w *scenes.World) { w.AddAgent(b, 1, sense) },
		"and a sensor":                  func(w *scenes.World) { w.AddAgent(b, 0) },
		"differs from the first":        func(w *scenes.World) { w.AddAgent(b, 0, sense); w.AddAgent(b, 0, sense, sense) },
		`unknown parameter of s "wind"`: func(w *scenes.World) { w.Param("wind") },
	} {
		_, err := scenes.NewWorld(&scenes.Definition{Name: "s", New: func(w *scenes.World) scenes.Scene { build(w); return scripted(nil) }})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
