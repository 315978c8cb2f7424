package learn

import (
	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
)

// Critic says what each row of a rollout is worth: a network's last few outputs or, of action values, the best.
type Critic struct {
	brain     brains.Brain
	network   *Network
	size      int // values for each row
	chunkRows int
	workers   []criticScratch
}

type criticScratch struct {
	rows     []int32
	x, state []float32
	_        [64]byte
}

// NewCritic returns one that reads so many values from a network, which may be the actor.
func (b *Base) NewCritic(n *Network, size int) *Critic {
	return &Critic{brain: b.brain, network: n, size: size, chunkRows: b.ChunkRows, workers: make([]criticScratch, b.Pool.Workers())}
}

// Values reuses dst for those of every row, final observations included.
// What the actor estimated as it played is not worked out again.
func (c *Critic) Values(dst []float32, r *collect.Rollout, worker int) []float32 {
	w := &c.workers[worker]
	dst = buffer.Resize(dst, len(r.Rows)*c.size)
	for row := range int32(len(r.Rows)) {
		known := r.Estimate(row)
		if known != nil && c.network.Weights == c.brain.Actor {
			copy(buffer.Row(dst, row, c.size), known)
		} else {
			w.rows = append(w.rows, row)
		}
		if len(w.rows) == c.chunkRows || int(row) == len(r.Rows)-1 {
			c.ask(dst, r, worker)
			w.rows = w.rows[:0]
		}
	}
	return dst
}

// ask fills in the values of the worker's rows.
func (c *Critic) ask(dst []float32, r *collect.Rollout, worker int) {
	w, n := &c.workers[worker], c.network
	w.x = w.x[:0]
	w.state = w.state[:0]
	for _, row := range w.rows {
		w.x = r.AppendObservation(w.x, row)
		w.state = append(w.state, MemoryOf(c.brain, n, r, row)...)
	}
	outputs := n.Pass(worker).ForwardSequence(n.Weights, c.brain.Input(w.x, &w.x), 1, len(w.rows), w.state)
	for i, row := range w.rows {
		out, values := buffer.Row(outputs, i, n.Net.OutputSize()), buffer.Row(dst, row, c.size)
		if c.brain.Head.HasActionValues() {
			q := c.brain.Head.ActionValues(c.brain.Space, out)
			values[0] = c.brain.Space.BestValue(q, q, r.Mask(row))
		} else {
			copy(values, out[len(out)-c.size:])
		}
	}
}

// MemoryOf returns a network's part of what the agent remembered before a row's decision.
func MemoryOf(brain brains.Brain, n *Network, r *collect.Rollout, row int32) []float32 {
	memory, size := r.Memory(row), n.Net.MemorySize()
	if n.Weights == brain.Actor {
		return memory[:size]
	}
	return memory[size:]
}
