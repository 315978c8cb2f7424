package agents

import (
	"cmp"

	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/nn"
)

// AxisRange is the size of a raw draw that sets an axis to 1, as in ML-Agents.
const AxisRange = 3

// Network is the Policy that plays a Brain.
type Network struct {
	// Brain may be swapped between decisions for another of the same layout.
	Brain *Brain
	// Deterministic takes the likeliest action, and draws nothing.
	Deterministic bool
	// Exploring follows the brain's Exploration. Without it, action values are played greedily.
	Exploring bool
	// WithValues runs the critic too, so that Value works and its memory keeps up.
	WithValues bool

	// Draws and LogProbs describe the last batch, in rows of Layout.ActionSize():
	// each action before its axes were scaled, and how likely each part of it was.
	Draws, LogProbs []float32

	actor, critic  runner
	distribution   Distribution
	input          []float32
	values, best   []float32 // best holds the values of a brain of action values
	valueAt, width int       // where the first value is in a row of values, and the row's length
}

// MemorySize returns how many numbers a seat remembers: the actor's, then the critic's.
func (n *Network) MemorySize() int {
	size := n.Brain.Actor.Net.MemorySize()
	if n.WithValues && n.Brain.Critic != nil {
		size += n.Brain.Critic.Net.MemorySize()
	}
	return size
}

// Decide draws an action for each seat.
func (n *Network) Decide(b *Batch) {
	if size := n.MemorySize(); size > 0 {
		for _, s := range b.Seats {
			s.remember(size)
		}
	}
	x := n.Brain.Input(b.Observations, &n.input)
	if n.Brain.Head.HasActionValues() {
		n.weighActions(b, x)
	} else {
		n.readPolicy(b, x)
	}
	n.Draws, n.LogProbs = resize(n.Draws, len(b.Actions)), resize(n.LogProbs, len(b.Actions))
	for row, s := range b.Seats {
		n.draw(b, row, &s.Rand)
	}
}

func (n *Network) readPolicy(b *Batch, x []float32) {
	outputs := n.actor.forward(n.Brain.Actor, x, b.Seats, 0)
	n.values, n.valueAt, n.width = outputs, b.Layout.PolicySize(), n.Brain.Actor.Net.OutputSize()
	n.distribution.Set(b.Layout, outputs, n.width, b.Forbidden)
	if critic := n.Brain.Critic; n.WithValues && critic != nil {
		n.values = n.critic.forward(critic, x, b.Seats, n.Brain.Actor.Net.MemorySize())
		n.valueAt, n.width = 0, critic.Net.OutputSize()
	}
}

func (n *Network) weighActions(b *Batch, x []float32) {
	var explore Exploration
	if n.Exploring {
		explore = n.Brain.Exploration
	}
	weights := cmp.Or(explore.Weights, n.Brain.Actor)
	outputs, width := n.actor.forward(weights, x, b.Seats, 0), weights.Net.OutputSize()
	n.best = resize(n.best, len(b.Seats))
	for row := range b.Seats {
		q := n.Brain.Head.ActionValues(b.Layout, outputs[row*width:])
		n.best[row] = b.Layout.BestValue(q, q, b.Mask(row))
	}
	n.values, n.valueAt, n.width = n.best, 0, 1
	n.distribution.SetGreedy(b.Layout, outputs, width, b.Forbidden, float32(explore.Epsilon))
}

func (n *Network) draw(b *Batch, row int, r *geom.Rand) {
	at := row * b.actionSize
	probs, logs := n.distribution.Choices(row)
	for _, branch := range b.Layout.Branches {
		choice := n.choose(probs[:len(branch)], r)
		b.Actions[at], n.Draws[at], n.LogProbs[at] = float32(choice), float32(choice), logs[choice]
		probs, logs, at = probs[len(branch):], logs[len(branch):], at+1
	}
	means, logDeviations := n.distribution.Axes(row)
	for i, mean := range means {
		noise := 0.0
		if !n.Deterministic {
			noise = r.Normal()
		}
		logDeviation := n.Brain.Head.LogDeviation(logDeviations[i])
		n.Draws[at] = mean + float32(noise*geom.Exp(float64(logDeviation)))
		n.LogProbs[at] = NormalLogProb(float32(noise), logDeviation)
		b.Actions[at] = n.Brain.Head.Axis(n.Draws[at])
		at++
	}
}

func (n *Network) choose(probs []float32, r *geom.Rand) int {
	if n.Deterministic || n.Brain.Head.HasActionValues() && !n.Exploring {
		return likeliest(probs)
	}
	return Draw(probs, r)
}

// Probabilities returns the chance of each action of each branch, for a row of the last batch.
func (n *Network) Probabilities(row int) []float32 {
	probs, _ := n.distribution.Choices(row)
	return probs
}

// Value returns the reward that the brain expects from a row of the last batch
// on, if it has an estimate. See WithValues.
func (n *Network) Value(row int) (value float32, ok bool) {
	if n.valueAt >= n.width {
		return 0, false
	}
	return n.values[row*n.width+n.valueAt], true
}

// Assess is Act for a display: it returns the chance of each action of each
// branch, and the reward that the brain expects from here on, if it has an estimate.
func (a *Actor) Assess(observation []float32) (chances []float32, value float32, ok bool) {
	a.network.WithValues = true
	a.Act(observation)
	value, ok = a.network.Value(0)
	return a.network.Probabilities(0), value, ok
}

// runner is the workspace of one network.
type runner struct {
	net   *nn.Net
	pass  *nn.Pass
	rows  int
	state []float32
}

// forward runs w on one row for each seat, whose memory for w starts at memoryAt.
func (r *runner) forward(w *nn.Weights, x []float32, seats []*Seat, memoryAt int) []float32 {
	rows := len(seats)
	if r.net != w.Net || rows > r.rows {
		r.net, r.rows = w.Net, max(rows, r.rows)
		r.pass = w.Net.NewPass(r.rows, false)
	}
	size := w.Net.MemorySize()
	if size == 0 {
		return r.pass.Forward(w, x, rows)
	}
	r.state = r.state[:0]
	for _, s := range seats {
		r.state = append(r.state, s.Memory[memoryAt:][:size]...)
	}
	outputs := r.pass.ForwardSequence(w, x, 1, rows, r.state)
	for row, s := range seats {
		copy(s.Memory[memoryAt:], r.state[row*size:][:size])
	}
	return outputs
}
