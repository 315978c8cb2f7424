// Package players turns an agents.Player into decisions, for many copies of a game at once.
package players

import (
	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/policy"
)

// Policy chooses actions. One value serves one goroutine.
type Policy interface {
	// Decide fills b.Actions, which start as zeros.
	Decide(b *Batch)
}

// Batch is the rows of one behaviour that one policy decides for at once.
type Batch struct {
	*env.Rows
	Policy Policy
	Layout *agents.Layout
	// States has what the policy keeps for the agent of each row.
	States []*policy.State

	space   *policy.Space
	scripts env.Scripter // nil if the game has none
	err     error        // what a script did wrong
}

func newBatch(layout *agents.Layout, p Policy, scripts env.Scripter) *Batch {
	return &Batch{Rows: env.NewRows(layout), Policy: p, Layout: layout, space: brains.Space(layout), scripts: scripts}
}

// attach gives the next row its agent's state, which forgets all when the agent's episode begins.
func (b *Batch) attach(state *policy.State) {
	if b.Agents[len(b.States)].Decisions == 0 {
		clear(state.Memory)
		state.Held = 0
	}
	b.States = append(b.States, state)
}

func (b *Batch) decide() error {
	b.Policy.Decide(b)
	return b.err
}

func (b *Batch) clear() {
	b.Clear()
	b.States = b.States[:0]
}

// randOf returns a seat's source of chance for the round that follows from seed.
func randOf(seed uint64, seat int) geom.Rand { return geom.Rand(geom.Mix(seed, uint64(seat))) }
