package ppo

import (
	"slices"

	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// BaselineCritic takes the place of PPO's own critic. Besides the value it
// estimates a baseline, and a step's advantage is its return less that. The loss
// is then  policy + (value + baseline/2)/2 - beta*entropy.
type BaselineCritic interface {
	// Forward returns, for each of the chunk's steps, the value of each signal and then the baseline of each.
	Forward(c *learn.Chunk) []float32
	// Backward adds to the shard's gradient, given that of the last Forward's outputs.
	Backward(c *learn.Chunk, gradient []float32)
	SetRate(rate float64)
	// Shuffle reorders the samples, and returns them as minibatches of about size.
	Shuffle(rollouts []*collect.Rollout, samples []learn.Sample, size int) [][]learn.Sample
	// Cut is the learn.Cutter of its chunks.
	Cut(rollouts []*collect.Rollout, samples []learn.Sample, at int) int
}

// predictBaselines asks the critic about every row.
func (l *Learner) predictBaselines(r *collect.Rollout, e *estimate, c *learn.Chunk, index int32) {
	count := len(l.signals)
	e.values = e.values[:0]
	e.baselines = e.baselines[:0]
	w := &l.workers[c.Worker]
	w.rows = w.rows[:0]
	for row := range int32(len(r.Rows)) {
		w.rows = append(w.rows, learn.Sample{Step: learn.Step{Rollout: index, Row: row}, Length: 1})
	}
	for rest := w.rows; len(rest) > 0; rest = rest[len(c.Steps):] {
		c.Fill(rest[:l.baseline.Cut(l.rollouts, rest, min(len(rest), l.ChunkRows))])
		for outputs := range slices.Chunk(l.baseline.Forward(c), 2*count) {
			e.values = append(e.values, outputs[:count]...)
			e.baselines = append(e.baselines, outputs[count:]...)
		}
	}
}

// baselineLoss moves both the value and the baseline toward the return.
func (l *Learner) baselineLoss(c *learn.Chunk) {
	w, sums := &l.workers[c.Worker], &l.sums[c.Shard]
	count := len(l.signals)
	weight := c.Weight / float32(count)
	outputs := l.baseline.Forward(c)
	w.gradient = buffer.Zeros(w.gradient, len(outputs))
	for i, step := range c.Steps {
		if step.Padding() {
			continue
		}
		e := &l.estimates[step.Rollout]
		for k := range count {
			at := 2*i*count + k
			target := e.target(int(step.Row)*count + k)
			valueMiss := outputs[at] - target
			baselineMiss := outputs[at+count] - target
			w.gradient[at] = weight * valueMiss
			w.gradient[at+count] = weight * baselineMiss / 2
			sums.value += float64(valueMiss*valueMiss) / float64(count)
			sums.baseline += float64(baselineMiss*baselineMiss) / float64(count)
		}
	}
	l.baseline.Backward(c, w.gradient)
}
