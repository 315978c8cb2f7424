package match_test

import (
	"testing"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/game/internal/input"
	"github.com/gymkhana/gymkhana/game/internal/match"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/sensors"
)

var waver = &agents.Behavior{Name: "Waver", Branches: []agents.Branch{{{Name: "nothing"}, {Name: "wave", Key: "W"}}}}

// arrivals replaces its hero every ten ticks, and adds an enemy each time. A wave earns 1.
type arrivals struct {
	hero    *agents.Agent
	enemies []*agents.Agent
}

func addWaver(w *scenes.World, team int) *agents.Agent {
	a := w.AddAgent(waver, team, sensors.Values("nothing", new(float64)))
	a.Scripts = map[string]agents.Script{"waver": func(d agents.Decision) { d.Action[0] = 1 }}
	return a
}

func (g *arrivals) Reset(w *scenes.World) { g.hero, g.enemies = addWaver(w, 0), nil }

func (g *arrivals) Tick(w *scenes.World) {
	for _, a := range append(g.enemies, g.hero) {
		a.AddReward(float64(a.Action()))
	}
	if w.Ticks()%10 == 0 {
		w.RemoveAgent(g.hero)
		g.hero = addWaver(w, 0)
		g.enemies = append(g.enemies, addWaver(w, 1))
	}
}

func newArrivals(ticks int) *scenes.Definition {
	return &scenes.Definition{Name: "arrivals", MaxTicks: ticks, New: func(w *scenes.World) scenes.Scene {
		w.RemoveAgent(addWaver(w, 0))
		w.RemoveAgent(addWaver(w, 1))
		return &arrivals{}
	}}
}

func TestAgentsAddedInPlayGetTheirTeamsPlayerOnEveryLevel(t *testing.T) {
	scene := must(scenes.Levels(newArrivals(30), newArrivals(40)))
	lengths := map[int]bool{}
	for seed := range uint64(8) {
		setup := must(match.Cast(match.Own, scene, []string{"keyboard", "waver"}, nil))
		setup.Seed = seed
		m := must(match.New(setup))
		for !m.Over() {
			m.Seats[0].Controller.Read(&input.Frame{Held: []string{"W"}}, nil)
			m.Step()
		}
		ticks := m.World.Ticks()
		lengths[ticks] = true
		enemies := map[int]float64{30: 20 + 10, 40: 30 + 20 + 10}[ticks]
		if m.Err != nil || m.Reward(0) != float64(ticks) || m.Reward(1) != enemies || m.SecondsLeft() != 0 {
			t.Errorf("seed %d: rewards %g and %g after %d ticks (%v)", seed, m.Reward(0), m.Reward(1), ticks, m.Err)
		}
		again := must(match.Replay([]*scenes.Definition{scene}, m.Record()))
		for again.Step() {
		}
		if again.Err != nil || again.Summary() != m.Summary() {
			t.Errorf("played %s, replayed %s (%v)", m.Summary(), again.Summary(), again.Err)
		}
	}
	if len(lengths) != 2 {
		t.Errorf("the rounds lasted %v", lengths)
	}
}
