// Package tasks holds tiny scenes for tests, each of which needs one ability of a learner.
package tasks

import (
	"math"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/sensors"
)

// Funcs is a scene made of two functions.
type Funcs struct{ OnReset, OnTick func() }

// Reset calls OnReset.
func (f Funcs) Reset(*scenes.World) { f.OnReset() }

// Tick calls OnTick.
func (f Funcs) Tick(*scenes.World) { f.OnTick() }

// Draw draws nothing.
func (Funcs) Draw(*canvas.Canvas, float64) {}

// Choose returns a behaviour with one branch for each size.
func Choose(name string, sizes ...int) *agents.Behavior {
	b := &agents.Behavior{Name: name}
	for _, size := range sizes {
		b.Branches = append(b.Branches, make(agents.Branch, size))
	}
	return b
}

func oneHot(size int, index *int) sensors.Sensor {
	return sensors.Vector("place", size, func(dst []float32) {
		if *index >= 0 {
			dst[*index] = 1
		}
	})
}

// Endless pays 1 a step for ten steps, and then times out or, with terminate, ends.
func Endless(terminate bool) *scenes.Definition {
	return &scenes.Definition{Name: "endless", MaxTicks: 10, New: func(w *scenes.World) scenes.Scene {
		a := w.AddAgent(Choose("Task", 2), 0, oneHot(1, new(int)))
		return Funcs{OnReset: func() {}, OnTick: func() {
			a.AddReward(1)
			if terminate && w.Ticks() == 10 {
				w.End()
			}
		}}
	}}
}

// Echo pays up to 1 for repeating a cue in two branches and on an axis. The
// mask forbids one wrong action, and taking it panics.
var Echo = &scenes.Definition{Name: "echo", New: func(w *scenes.World) scenes.Scene {
	var cue int
	b := Choose("Task", 3, 3)
	b.Axes = []agents.Axis{{Name: "level"}}
	a := w.AddAgent(b, 0, oneHot(3, &cue))
	a.Allowed = func(branch, action int) bool { return branch == 1 || action != (cue+1)%3 }
	return Funcs{OnReset: func() { cue = w.Rand.Int(3) }, OnTick: func() {
		if !a.Allowed(0, a.Action()) {
			panic("a forbidden action was taken")
		}
		right := sensors.Bit(a.Choice(0) == cue) + sensors.Bit(a.Choice(1) == 2-cue)
		a.AddReward((float64(right) + 1 - math.Abs(a.Axis(0)-float64(cue-1)/2)) / 3)
		w.End()
	}}
}}

// Recall shows a cue once, and pays 1 for naming it five steps later. Guessing scores a half.
var Recall = &scenes.Definition{Name: "recall", New: func(w *scenes.World) scenes.Scene {
	var cue, shown int
	a := w.AddAgent(Choose("Task", 2), 0, oneHot(3, &shown))
	reset := func() {
		cue = w.Rand.Int(2)
		shown = cue
	}
	return Funcs{OnReset: reset, OnTick: func() {
		shown = -1
		switch w.Ticks() {
		case 5:
			shown = 2
		case 6:
			a.AddReward(float64(sensors.Bit(a.Action() == cue)))
			w.End()
		}
	}}
}}

// Lock pays 1 for the right one of two actions twenty times in a row; a wrong
// one starts it over. Chance opens it about once in two million steps.
var Lock = &scenes.Definition{Name: "lock", MaxTicks: 40, New: func(w *scenes.World) scenes.Scene {
	const length = 20
	const code = 0b10110010011101000110
	var place int
	a := w.AddAgent(Choose("Task", 2), 0, oneHot(length+1, &place))
	return Funcs{OnReset: func() { place = 0 }, OnTick: func() {
		if a.Action() != code>>place&1 {
			place = 0
			return
		}
		place++
		if place == length {
			a.AddReward(1)
			w.End()
		}
	}}
}}

// Penalty is a contest of two behaviours. The kicker wins by matching a cue; if
// it misses, the keeper wins by matching it, and otherwise it is a draw.
var Penalty = &scenes.Definition{Name: "penalty", New: func(w *scenes.World) scenes.Scene {
	var cue int
	sides := []*agents.Agent{
		w.AddAgent(Choose("Kicker", 3), 0, oneHot(3, &cue)),
		w.AddAgent(Choose("Keeper", 4), 1, oneHot(3, &cue)),
	}
	return Funcs{OnReset: func() { cue = w.Rand.Int(3) }, OnTick: func() {
		w.End()
		for team := 1; team >= 0; team-- {
			if sides[team].Action() == cue {
				sides[team].AddReward(1)
				w.Win(team)
			}
		}
	}}
}}

// Feed is a scene whose observation and reward on each tick are what value returns.
func Feed(value func(w *scenes.World) (observation [2]float64, reward float64)) *scenes.Definition {
	return &scenes.Definition{Name: "feed", MaxTicks: 50, New: func(w *scenes.World) scenes.Scene {
		var seen [2]float64
		a := w.AddAgent(Choose("Task", 2), 0, oneHot(1, new(int)), sensors.Values("feed", &seen[0], &seen[1]))
		return Funcs{OnReset: func() { seen, _ = value(w) }, OnTick: func() {
			var reward float64
			seen, reward = value(w)
			a.AddReward(reward)
		}}
	}}
}

// Toll has two states, in each of which only the action of that number is allowed,
// and costs 1. Episodes time out after two to four ticks, so at gamma 0.9 each state is worth -10.
var Toll = &scenes.Definition{Name: "toll", New: func(w *scenes.World) scenes.Scene {
	var state, length int
	a := w.AddAgent(Choose("Task", 2), 0, sensors.OneHot("state", 2, &state))
	a.Allowed = func(_, action int) bool { return action == state }
	reset := func() {
		state = w.Rand.Int(2)
		length = 2 + w.Rand.Int(3)
	}
	return Funcs{OnReset: reset, OnTick: func() {
		a.AddReward(-1)
		state = 1 - state
		if w.Ticks() == length {
			w.TimeOut()
		}
	}}
}}

// Lopsided is a contest of two roles with one layout. The chaser wins four
// episodes in five whatever is done, and only the runner has a script.
var Lopsided = &scenes.Definition{Name: "lopsided", Rival: "hide", New: func(w *scenes.World) scenes.Scene {
	chaser := w.AddAgent(Choose("Chaser", 2), 0, oneHot(1, new(int)))
	runner := w.AddAgent(Choose("Runner", 2), 1, oneHot(1, new(int)))
	runner.Scripts = map[string]agents.Script{"hide": func(agents.Decision) {}}
	return Funcs{OnReset: func() {}, OnTick: func() {
		winner := chaser
		if w.Rand.Int(5) == 0 {
			winner = runner
		}
		winner.AddReward(1)
		w.Win(winner.Team)
	}}
}}
