package policy

import (
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/buffer"
)

// Random actions that change on every step cancel each other out, and an agent
// only trembles where it stands. So a learner with a replay memory may wander:
// it picks an action evenly from all that there are, and holds it for a while.

// wander replaces a row's action if its agent is holding a random one, or starts to.
func (s *Sampler) wander(actions []float32, forbidden []bool, row int, state *State) {
	n := s.Networks
	size := n.Space.ActionSize()
	if state.Held == 0 {
		state.Held = n.Exploration.drawHold(&state.Rand)
		state.LastAction = state.LastAction[:0]
	}
	if state.Held == 0 {
		return
	}
	state.Held--
	forbidden = buffer.Row(forbidden, row, n.Space.Choices)
	if len(state.LastAction) == 0 || !n.Space.Allows(state.LastAction, forbidden) {
		state.LastAction = buffer.Resize(state.LastAction, size)
		n.Space.DrawEvenly(state.LastAction, forbidden, &state.Rand)
	}
	action, draws := buffer.Row(actions, row, size), buffer.Row(s.Draws, row, size)
	copy(action, state.LastAction)
	copy(draws, action)
	for i := len(n.Space.Branches); i < size; i++ {
		draws[i] = n.Head.DrawFor(action[i])
		action[i] = n.Head.Played(draws[i])
	}
}

// drawHold returns for how many steps to hold a random action from here, which is
// mostly 0. Lengths are even on a logarithmic scale, and shrink with Epsilon, the share of all steps that are random.
func (e Exploration) drawHold(r *geom.Rand) int {
	longest := 1 + float64(float64(e.Hold-1)*e.Epsilon)
	span := geom.Log(longest + 1)
	mean := max(longest/span-0.5, 1)
	if r.Float() >= e.Epsilon/(e.Epsilon+float64((1-e.Epsilon)*mean)) {
		return 0
	}
	return int(geom.Exp(r.Float() * span))
}

// Allows reports whether a mask allows each part of an action.
func (s *Space) Allows(action []float32, forbidden []bool) bool {
	for i, size := range s.Branches {
		if forbidden[int(action[i])] {
			return false
		}
		forbidden = forbidden[size:]
	}
	return true
}

// DrawEvenly picks evenly among the allowed actions.
func (s *Space) DrawEvenly(action []float32, forbidden []bool, r *geom.Rand) {
	for i, size := range s.Branches {
		choice := r.Int(size)
		for forbidden[choice] {
			choice = r.Int(size)
		}
		action[i] = float32(choice)
		forbidden = forbidden[size:]
	}
	for i := len(s.Branches); i < len(action); i++ {
		action[i] = float32(r.Range(-1, 1))
	}
}
