// Package tabular holds the methods that keep a number for each state and action:
// Q-learning, SARSA and double Q-learning (temporal.go), and Monte Carlo control (montecarlo.go).
//
// To the rest of the engine a table is a network with no hidden layer over a
// one-hot observation, so it is saved, played and exported like any other.
package tabular

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/nn"
	"github.com/gymkhana/gymkhana/internal/policy"
	"github.com/gymkhana/gymkhana/sensors"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// table has a row for each state and a column for each action.
type table struct {
	cells   []float64
	actions int
}

func (t table) row(state int) []float64 { return t.cells[state*t.actions:][:t.actions] }

// best returns the first of the allowed actions that has the highest value.
func (t table) best(state int, forbidden []bool) int {
	return policy.BestAction(t.row(state), forbidden)
}

// base is what the methods share.
type base struct {
	exploration     learn.Exploration
	gamma, strength float64
	brain           brains.Brain
	rand            geom.Rand
	// The brain plays the mean of the first values tables.
	tables  []table
	values  int
	updates int64

	observation []float32
	misses      learn.Mean
}

func newBase(method string, setup learn.Setup, exploration learn.Exploration, tables, values int) (*base, error) {
	layout := setup.Layout
	switch {
	case len(layout.Sensors) != 1 || layout.Sensors[0].Detail != sensors.OneHotDetail:
		return nil, fmt.Errorf("%s keeps a table with a row for each state, so it needs one sensors.OneHot and no other sensor, not %v; use dqn", method, layout.Sensors)
	case len(layout.Branches) != 1 || len(layout.Axes) > 0:
		return nil, fmt.Errorf("%s keeps a table with a column for each action, so it needs one branch of actions and no continuous ones; use ppo", method)
	}
	net, err := nn.New(nn.Spec{Inputs: brains.Inputs(layout), Outputs: layout.Choices()})
	if err != nil {
		return nil, err
	}
	b := &base{exploration: exploration, gamma: setup.Gamma, strength: setup.Strength, rand: geom.Rand(setup.Seed), values: values}
	b.brain = brains.New(setup.Behavior, layout)
	b.brain.Head = policy.ValueHead
	b.brain.Actor = net.Bind(make([]float32, net.Size()))
	b.brain.Exploration.Epsilon = b.exploration.Initial
	for range tables {
		b.tables = append(b.tables, table{make([]float64, layout.ObservationSize()*layout.Choices()), layout.Choices()})
	}
	return b, nil
}

// Brain returns the brain that is being trained.
func (b *base) Brain() brains.Brain { return b.brain }

// Updates counts the changes to a cell.
func (b *base) Updates() int64 { return b.updates }

// state returns the state that b.observation stands for.
func (b *base) state() (int, error) {
	state := slices.Index(b.observation, 1)
	if state < 0 || slices.Contains(b.observation[state+1:], 1) {
		return 0, errors.New("a table needs an observation with exactly one 1, so its sensor cannot be stacked")
	}
	return state, nil
}

// begin starts the tables from the brain's weights, which may be those of another model.
func (b *base) begin() {
	if b.updates > 0 {
		return
	}
	for _, t := range b.tables[:b.values] {
		for i := range t.cells {
			t.cells[i] = float64(b.brain.Actor.Params[i])
		}
	}
}

// move takes Q(state, action) a share of the way to a target.
func (b *base) move(q table, state, action int, target, share float64) {
	miss := target - q.row(state)[action]
	q.row(state)[action] += float64(share * miss)
	b.publish(state*q.actions + action)
	b.updates++
	b.misses.Add(miss * miss)
}

// publish hands a cell to the brain.
func (b *base) publish(cell int) {
	var sum float64
	for _, t := range b.tables[:b.values] {
		sum += t.cells[cell]
	}
	b.brain.Actor.Params[cell] = float32(sum / float64(b.values))
}

// finish readies the brain for the next steps.
func (b *base) finish(stats learn.Stats) error {
	b.brain.Actor.Refresh()
	b.brain.Exploration.Epsilon = b.exploration.At(b.brain.Steps)
	misses := b.misses
	b.misses = learn.Mean{}
	stats.Add("Losses/Value Loss", misses.Sum, int(misses.Count))
	stats.Add("Policy/Exploration", b.brain.Exploration.Epsilon, 1)
	if math.Sqrt(misses.Sum) < math.MaxFloat32/1e6 {
		return nil
	}
	return learn.ErrDiverged
}

// State describes the learner, sharing its memory.
func (b *base) State() learn.State {
	state := learn.State{Rand: b.rand, Networks: []learn.NetworkState{{Params: b.brain.Actor.Params, Steps: b.updates}}}
	for _, t := range b.tables {
		state.Tables = append(state.Tables, t.cells)
	}
	return state
}

// Restore takes over a State of the same method.
func (b *base) Restore(state learn.State) error {
	if len(state.Networks) != 1 || len(state.Tables) != len(b.tables) {
		return errors.New("the saved tables are those of another method")
	}
	for i, t := range b.tables {
		copy(t.cells, state.Tables[i])
	}
	copy(b.brain.Actor.Params, state.Networks[0].Params)
	b.rand, b.updates = state.Rand, state.Networks[0].Steps
	return b.finish(learn.Stats{})
}
