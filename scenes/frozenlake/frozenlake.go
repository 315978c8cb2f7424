// Package frozenlake is Gymnasium's FrozenLake: cross slippery ice to the goal without falling into a hole.
//
//	func main() { cli.Main(frozenlake.Small, frozenlake.Large) }
package frozenlake

import (
	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/assets"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/sensors"
)

// The scenes "frozenlake" and "frozenlake-8x8". A map has the top row first.
var (
	Small = define("frozenlake", "Frozen Lake", 100, grid{"SFFF", "FHFH", "FFFH", "HFFG"})
	Large = define("frozenlake-8x8", "Frozen Lake 8×8", 200, grid{
		"SFFFFFFF", "FFFFFFFF", "FFFHFFFF", "FFFFFHFF", "FFFHFFFF", "FHHFFFHF", "FHFFHFHF", "FFFHFFFG",
	})
)

const (
	hole = 'H'
	goal = 'G'
)

// Deciding on demand makes the game wait for a person's move.
var behavior = &agents.Behavior{
	Name: "FrozenLake", OnDemand: true,
	Branches: []agents.Branch{{{Name: "left", Key: "A"}, {Name: "down", Key: "S"}, {Name: "right", Key: "D"}, {Name: "up", Key: "W"}}},
}

// moves holds each action's step.
var moves = [4]struct{ columns, rows int }{{columns: -1}, {rows: 1}, {columns: 1}, {rows: -1}}

func define(name, title string, maxTicks int, g grid) *scenes.Definition {
	return &scenes.Definition{
		Name:           name,
		About:          "Cross the ice to the fish without falling into a hole",
		Guide:          guide(title),
		TicksPerSecond: 5,
		MaxTicks:       maxTicks,
		Files:          assets.Scene(name),
		Params: []scenes.Param{{
			Name: "slippery", About: "Two moves in three go sideways", Default: 1, Choices: scenes.Switch, Fixed: true,
		}},
		New: func(w *scenes.World) scenes.Scene {
			l := &lake{grid: g, slippery: w.Param("slippery") == 1}
			l.agent = w.AddAgent(behavior, 0, sensors.OneHot("cell", g.cells(), &l.cell))
			return l
		},
	}
}

// grid is a square map. Its cells are numbered row by row, and the start is 0.
type grid []string

func (g grid) cells() int         { return len(g) * len(g) }
func (g grid) kind(cell int) byte { return g[cell/len(g)][cell%len(g)] }
func (g grid) ends(cell int) bool { return g.kind(cell) == hole || g.kind(cell) == goal }

// neighbor returns the cell that a move leads to. The shore cannot be entered.
func (g grid) neighbor(cell, move int) int {
	inside := func(i int) int { return min(max(i, 0), len(g)-1) }
	row := inside(cell/len(g) + moves[move].rows)
	column := inside(cell%len(g) + moves[move].columns)
	return row*len(g) + column
}

type lake struct {
	grid
	slippery bool
	agent    *agents.Agent
	cell     int

	// For drawing.
	before  int
	slipped bool
	overlay overlay
}

func (l *lake) Reset(*scenes.World) {
	l.cell = 0
	l.before = 0
	l.slipped = false
	l.agent.RequestDecision()
}

func (l *lake) Tick(w *scenes.World) {
	move := l.agent.Action()
	if l.slippery {
		turn := w.Rand.Int(3) - 1 // to one side, straight on, or to the other
		move = (move + turn + len(moves)) % len(moves)
	}
	l.slipped = move != l.agent.Action()
	l.before = l.cell
	l.cell = l.neighbor(l.cell, move)
	switch l.kind(l.cell) {
	case goal:
		l.agent.AddReward(1)
		w.Emit("score", l.center(l.cell), 0)
		w.End()
	case hole:
		w.Emit("fall", l.center(l.cell), 0)
		w.End()
	}
	l.agent.RequestDecision()
}
