// Package poca is MA-POCA: PPO with a critic for the whole team.
//
// The critic gives two estimates of the team's future reward. The value follows from
// what all members observe. A member's baseline also knows what the others did,
// so what it fails to foresee is that member's own doing. Attention pools the
// members, so their number may change.
package poca

import (
	"cmp"

	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/internal/nn"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

const (
	heads = 4
	// A token holds, for each head, a score and then this many features.
	headFeatures = 16
	tokenSize    = heads * (1 + headFeatures)
	// A summary is the pooled features, then the logarithm of the team's size.
	summarySize = heads*headFeatures + 1
)

// Critic is three networks in a row. The encoder reads each member's
// observation. From that the tokenizer makes two tokens, one without the
// member's action and one with it. The judge reads a summary of tokens.
type Critic struct {
	batcher
	large                     int // largeTeam, but for tests
	encoder, tokenizer, judge *learn.Network
	brain                     brains.Brain
	workers                   []worker
}

// worker is one thread's memory.
type worker struct {
	encoder, tokenizer, judge runner

	members learn.Chunk // the steps of the chunk's teams, each once where steps of a team are adjacent
	seats   []seat      // by step
	tokens  []float32
	weights []float32 // of each member in each head of each summary of a small team

	attention attention // of the large team in hand
	ownSlopes []slope   // by member: that of its own baseline
	_         [64]byte
}

// runner runs a network on a number of rows that depends on the size of the teams.
type runner struct {
	pass        *nn.Pass
	rows        int
	x, gradient []float32
}

func (s *runner) forward(n *learn.Network) []float32 {
	rows := len(s.x) / n.Net.InputSize()
	if rows > s.rows || s.pass == nil {
		s.rows = rows + rows/4 + 1
		s.pass = n.Net.NewPass(s.rows, true)
	}
	return s.pass.Forward(n.Weights, s.x, rows)
}

// NewCritic adds to a base a critic of the given number of reward signals, whose estimates start at about gain.
func NewCritic(base *learn.Base, network learn.Architecture, signals int, gain float64) (*Critic, error) {
	c := &Critic{batcher: batcher{rand: &base.Rand}, large: largeTeam, brain: base.Brain(), workers: make([]worker, base.Pool.Workers())}
	body := network.Spec(0)
	body.Memory = 0
	body.Layers = max(body.Layers, 1)
	small := func(inputs, outputs int) nn.Spec {
		return nn.Spec{
			Inputs: []nn.Input{learn.Vector(inputs)},
			Hidden: heads * headFeatures, Layers: 1, Activation: body.Activation, Outputs: outputs,
		}
	}
	var errs [3]error
	c.encoder, errs[0] = base.Networks.Add(body, 1, nil)
	// A 1 before the action tells the tokenizer that it is given.
	c.tokenizer, errs[1] = base.Networks.Add(small(body.Hidden+1+c.brain.Space.EncodedSize(), tokenSize), 1, nil)
	c.judge, errs[2] = base.Networks.Add(small(summarySize, signals), 1, learn.Gain(gain))
	return c, cmp.Or(errs[:]...)
}

// SetRate sets the learning rate.
func (c *Critic) SetRate(rate float64) {
	c.encoder.Rate, c.tokenizer.Rate, c.judge.Rate = rate, rate, rate
}

// Forward returns, for each of the chunk's steps, the value of each signal and then the baseline of each.
func (c *Critic) Forward(chunk *learn.Chunk) []float32 {
	w := &c.workers[chunk.Worker]
	w.findMembers(chunk)
	w.encoder.x = w.members.AppendObservations(w.encoder.x[:0], c.brain.Normalizer, false)
	encoded := w.encoder.forward(c.encoder)

	size, width := c.encoder.Net.OutputSize(), c.tokenizer.Net.InputSize()
	w.tokenizer.x = buffer.Zeros(w.tokenizer.x, 2*len(w.members.Steps)*width)
	for i, m := range w.members.Steps {
		without, with := w.tokenizer.x[2*i*width:], w.tokenizer.x[(2*i+1)*width:]
		copy(without, encoded[i*size:][:size])
		copy(with, without[:size])
		with[size] = 1
		c.brain.Space.Encode(with[size+1:], chunk.Rollouts[m.Rollout].Action(m.Row), c.brain.Head.Played)
	}
	w.tokens = w.tokenizer.forward(c.tokenizer)

	w.summarize(c.large)
	return w.judge.forward(c.judge)
}

func (w *worker) findMembers(chunk *learn.Chunk) {
	w.members.Rollouts = chunk.Rollouts
	w.members.Steps = w.members.Steps[:0]
	w.seats = w.seats[:0]
	var team seat
	for _, step := range chunk.Steps {
		if step.Padding() {
			w.seats = append(w.seats, seat{})
			continue
		}
		if team.count == 0 || !teammates(chunk.Rollouts, w.members.Steps[team.first], step) {
			from, to := chunk.Rollouts[step.Rollout].Team(step.Row)
			team = seat{first: len(w.members.Steps), count: int(to - from)}
			for row := from; row < to; row++ {
				w.members.Steps = append(w.members.Steps, learn.Step{Rollout: step.Rollout, Row: row})
			}
		}
		team.self = int(step.Row - w.members.Steps[team.first].Row)
		w.seats = append(w.seats, team)
	}
}

// Backward adds to the shard's gradient, given that of the last Forward's outputs.
func (c *Critic) Backward(chunk *learn.Chunk, gradient []float32) {
	w := &c.workers[chunk.Worker]
	add := chunk.Adds()
	dSummaries := w.judge.pass.BackwardToInput(c.judge.Weights, gradient, c.judge.Gradient(chunk.Shard), add)
	w.summarizeBackward(dSummaries, c.large)
	dInputs := w.tokenizer.pass.BackwardToInput(c.tokenizer.Weights, w.tokenizer.gradient, c.tokenizer.Gradient(chunk.Shard), add)

	size, width := c.encoder.Net.OutputSize(), c.tokenizer.Net.InputSize()
	w.encoder.gradient = w.encoder.gradient[:0]
	for m := range w.members.Steps {
		with := dInputs[(2*m+1)*width:][:size]
		for i, without := range dInputs[2*m*width:][:size] {
			w.encoder.gradient = append(w.encoder.gradient, without+with[i])
		}
	}
	w.encoder.pass.Backward(c.encoder.Weights, w.encoder.gradient, c.encoder.Gradient(chunk.Shard), add)
}
