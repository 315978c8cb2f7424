// Package fourinarow is a turn-based board game, learnt in self-play. An agent
// decides only when it is asked to, and a mask keeps it from full columns.
package fourinarow

import (
	"embed"
	"strconv"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/sensors"
)

//go:embed presets models
var files embed.FS

// Definition is the scene "fourinarow".
var Definition = &scenes.Definition{
	Name:           "fourinarow",
	About:          "Drop discs in turn, and be first to line up four",
	TicksPerSecond: ticksPerSecond,
	Rival:          "tactician",
	SwapsSides:     true,
	Files:          files,
	New:            build,
}

const (
	columns, rows  = 7, 6
	fallSeconds    = 0.3
	ticksPerSecond = 10
)

// discs has a bit for each cell of one player. A spare bit above each column keeps lines from wrapping.
type discs uint64

func cell(column, row int) discs { return 1 << (column*(rows+1) + row) }

func (d discs) hasFour() bool {
	// These many bits lie between neighbours: upward, down to the right, across, and up to the right.
	for _, step := range [...]int{1, rows, rows + 1, rows + 2} {
		pairs := d & (d >> step)
		if pairs&(pairs>>(2*step)) != 0 {
			return true
		}
	}
	return false
}

type game struct {
	agents  [2]*agents.Agent
	falling *scenes.Timer
	board
}

// board is all that a round starts afresh.
type board struct {
	discs       [2]discs
	heights     [columns]int
	turn, moves int
	last        int // the column of the latest disc
}

func build(w *scenes.World) scenes.Scene {
	var drops agents.Branch
	for column := range columns {
		name := strconv.Itoa(column + 1)
		drops = append(drops, agents.Action{Name: name, Key: name})
	}
	behavior := &agents.Behavior{Name: "Dropper", Branches: []agents.Branch{drops}, OnDemand: true}
	g := &game{falling: w.AddTimer()}
	for team := range g.agents {
		a := w.AddAgent(behavior, team,
			sensors.Vector("threats", 3*columns, func(dst []float32) { g.observeThreats(team, dst) }),
			sensors.Vector("board", 2*columns*rows, func(dst []float32) { g.observeBoard(team, dst) }))
		a.Allowed = func(_, column int) bool { return g.heights[column] < rows }
		a.Scripts = map[string]agents.Script{"tactician": tactician}
		g.agents[team] = a
	}
	return g
}

// observeBoard gives the agent's own discs first, so that one network plays either colour.
func (g *game) observeBoard(team int, dst []float32) {
	for i := range columns * rows {
		c := cell(i/rows, i%rows)
		dst[2*i] = sensors.Bit(g.discs[team]&c != 0)
		dst[2*i+1] = sensors.Bit(g.discs[1-team]&c != 0)
	}
}

// observeThreats says of each column whether a disc there wins, blocks a win, or lets the other win on top of it.
// A small network would take far longer to find these in the board.
func (g *game) observeThreats(team int, dst []float32) {
	wins := func(team, column, row int) float32 {
		return sensors.Bit(row < rows && (g.discs[team] | cell(column, row)).hasFour())
	}
	for column, row := range g.heights {
		dst[3*column] = wins(team, column, row)
		dst[3*column+1] = wins(1-team, column, row)
		dst[3*column+2] = wins(1-team, column, row+1)
	}
}

func (g *game) Reset(w *scenes.World) {
	g.board = board{turn: w.Rand.Int(2)}
	g.agents[g.turn].RequestDecision()
}

func (g *game) Tick(w *scenes.World) {
	mover := g.agents[g.turn]
	switch {
	case mover.Decided():
		g.last = mover.Action()
		g.discs[g.turn] |= cell(g.last, g.heights[g.last])
		g.heights[g.last]++
		g.moves++
		g.falling.Start(fallSeconds)
	case !g.falling.Rang():
		// The disc has yet to land.
	case g.discs[g.turn].hasFour():
		mover.AddReward(1)
		g.agents[1-g.turn].AddReward(-1)
		w.Win(g.turn)
	case g.moves == columns*rows:
		w.End()
	default:
		g.turn = 1 - g.turn
		g.agents[g.turn].RequestDecision()
	}
}

// Pick lets a person click a column.
func (g *game) Pick(_ *agents.Agent, at geom.Vec) (branch, action int, ok bool) {
	return 0, int(at.X), at.X >= 0 && at.X < columns
}

// tactician wins if it can, blocks if it must, avoids giving a win away, and otherwise plays at random.
func tactician(d agents.Decision) {
	best := -2.0
	for column, full := range d.Forbidden {
		threats := d.Observation[3*column:]
		score := float64(8*threats[0]+4*threats[1]-threats[2]) + d.Rand.Float()
		if score > best && !full {
			best = score
			d.Action[0] = float32(column)
		}
	}
}
