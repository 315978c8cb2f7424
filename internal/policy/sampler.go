package policy

import (
	"cmp"

	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/internal/nn"
)

// AxisRange is the size of a raw draw that sets an axis to 1, as in ML-Agents.
const AxisRange = 3

// State is what a policy keeps for one agent, so that a decision never depends
// on the other rows of its batch.
type State struct {
	Rand   geom.Rand
	Memory []float32
	// LastAction is kept for a player with a handicap, and for a learner that is to repeat it Held more times.
	LastAction []float32
	Held       int
}

// Remember returns the memory, which starts afresh if it had another size.
func (s *State) Remember(size int) []float32 {
	if len(s.Memory) != size {
		s.Memory = buffer.Zeros(s.Memory, size)
	}
	return s.Memory
}

// Sampler draws actions from a brain's networks. One value serves one goroutine.
type Sampler struct {
	// Networks may be swapped between decisions for others of the same layout.
	Networks *Networks
	// Deterministic takes the likeliest action, and draws nothing.
	Deterministic bool
	// Exploring follows the Exploration of a brain of action values. Without
	// it, Epsilon is the chance of a random action in place of the best.
	Exploring bool
	Epsilon   float64
	// WithValues runs the critic too, so that Value works and its memory keeps up.
	WithValues bool

	// Draws and LogProbs describe the last batch, in rows of the action's size:
	// each action before its axes were scaled, and how likely each part of it was.
	Draws, LogProbs []float32

	actor, critic runner
	distribution  Distribution
	input         []float32
	best          []float32 // the values of a brain of action values

	// The value of row i is values[i*width+valueAt], if valueAt is less than width.
	values         []float32
	valueAt, width int
}

// MemorySize returns how many numbers an agent remembers: the actor's, then the critic's.
func (s *Sampler) MemorySize() int {
	size := s.Networks.Actor.Net.MemorySize()
	if s.WithValues && s.Networks.Critic != nil {
		size += s.Networks.Critic.Net.MemorySize()
	}
	return size
}

// Sample writes an action for each of states. The other slices hold one row for each.
func (s *Sampler) Sample(actions, observations []float32, forbidden []bool, states []*State) {
	size := s.MemorySize()
	if size > 0 {
		for _, state := range states {
			state.Remember(size)
		}
	}
	x := s.Networks.Input(observations, &s.input)
	if s.Networks.Head.HasActionValues() {
		s.weighActions(x, forbidden, states)
	} else {
		s.readPolicy(x, forbidden, states)
	}
	s.Draws = buffer.Resize(s.Draws, len(actions))
	s.LogProbs = buffer.Resize(s.LogProbs, len(actions))
	for row, state := range states {
		s.draw(actions, row, &state.Rand)
		if s.Exploring && s.Networks.Exploration.Hold > 0 {
			s.wander(actions, forbidden, row, state)
		}
	}
}

func (s *Sampler) readPolicy(x []float32, forbidden []bool, states []*State) {
	n := s.Networks
	s.values = s.actor.forward(n.Actor, x, states, 0)
	s.valueAt, s.width = n.Space.PolicySize(), n.Actor.Net.OutputSize()
	s.distribution.Set(n.Space, s.values, s.width, forbidden)
	if s.WithValues && n.Critic != nil {
		s.values = s.critic.forward(n.Critic, x, states, n.Actor.Net.MemorySize())
		s.valueAt, s.width = 0, n.Critic.Net.OutputSize()
	}
}

func (s *Sampler) weighActions(x []float32, forbidden []bool, states []*State) {
	n := s.Networks
	explore := Exploration{Epsilon: s.Epsilon}
	if s.Exploring {
		explore = n.Exploration
	}
	if explore.Hold > 0 {
		explore.Epsilon = 0 // wander sees to that
	}
	weights := cmp.Or(explore.Weights, n.Actor)
	outputs := s.actor.forward(weights, x, states, 0)
	width := weights.Net.OutputSize()
	s.best = buffer.Resize(s.best, len(states))
	for row := range states {
		q := n.Head.ActionValues(n.Space, outputs[row*width:])
		s.best[row] = n.Space.BestValue(q, q, buffer.Row(forbidden, row, n.Space.Choices))
	}
	s.values = s.best
	s.valueAt, s.width = 0, 1
	s.distribution.SetGreedy(n.Space, outputs, width, forbidden, float32(explore.Epsilon))
}

func (s *Sampler) draw(actions []float32, row int, r *geom.Rand) {
	space, head := s.Networks.Space, s.Networks.Head
	at := row * space.ActionSize()
	probs, logs := s.distribution.Choices(row)
	for _, size := range space.Branches {
		choice := s.choose(probs[:size], r)
		actions[at] = float32(choice)
		s.Draws[at] = float32(choice)
		s.LogProbs[at] = logs[choice]
		probs, logs = probs[size:], logs[size:]
		at++
	}
	means, logDeviations := s.distribution.Axes(row)
	for i, mean := range means {
		noise := 0.0
		if !s.Deterministic {
			noise = r.Normal()
		}
		logDeviation := head.LogDeviation(logDeviations[i])
		s.Draws[at] = mean + float32(noise*geom.Exp(float64(logDeviation)))
		s.LogProbs[at] = NormalLogProb(float32(noise), logDeviation)
		actions[at] = head.Played(s.Draws[at])
		at++
	}
}

func (s *Sampler) choose(probs []float32, r *geom.Rand) int {
	greedy := s.Networks.Head.HasActionValues() && !s.Exploring && s.Epsilon == 0
	if s.Deterministic || greedy {
		return likeliest(probs)
	}
	return Draw(probs, r)
}

// Probabilities returns the chance of each action of each branch, for a row of the last batch.
func (s *Sampler) Probabilities(row int) []float32 {
	probs, _ := s.distribution.Choices(row)
	return probs
}

// Value returns the reward that the brain expects from a row of the last batch
// on, if it has an estimate. See WithValues.
func (s *Sampler) Value(row int) (value float32, ok bool) {
	if s.valueAt >= s.width {
		return 0, false
	}
	return s.values[row*s.width+s.valueAt] * cmp.Or(s.Networks.ValueUnit, 1), true
}

// Estimates returns the values that the actor itself gave for a row of the last batch, if any: its last outputs, or its best action's.
func (s *Sampler) Estimates(row int) []float32 {
	if s.WithValues && s.Networks.Critic != nil {
		return nil
	}
	return buffer.Row(s.values, row, s.width)[s.valueAt:]
}

// runner is the workspace of one network.
type runner struct {
	net    *nn.Net
	pass   *nn.Pass
	rows   int
	memory []float32
}

// forward runs w on one row for each state, whose memory for w starts at memoryAt.
func (r *runner) forward(w *nn.Weights, x []float32, states []*State, memoryAt int) []float32 {
	rows := len(states)
	if r.net != w.Net || rows > r.rows {
		r.net = w.Net
		r.rows = max(rows, r.rows)
		r.pass = w.Net.NewPass(r.rows, false)
	}
	size := w.Net.MemorySize()
	if size == 0 {
		return r.pass.Forward(w, x, rows)
	}
	r.memory = r.memory[:0]
	for _, state := range states {
		r.memory = append(r.memory, state.Memory[memoryAt:][:size]...)
	}
	outputs := r.pass.ForwardSequence(w, x, 1, rows, r.memory)
	for row, state := range states {
		copy(state.Memory[memoryAt:], buffer.Row(r.memory, row, size))
	}
	return outputs
}
