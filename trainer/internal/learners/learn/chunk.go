package learn

import (
	"github.com/gymkhana/gymkhana/internal/policy"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
)

// Step points at a row of one of the rollouts.
type Step struct{ Rollout, Row int32 }

// Padding reports whether the step only fills up a short sequence. It must give no gradient.
func (s Step) Padding() bool { return s.Row == collect.None }

// Sample is what a minibatch is drawn from: Length steps of one agent, from Step on.
// Without memory, Length is 1.
type Sample struct {
	Step
	Length int32
}

// Chunk is a few steps of a minibatch: as many as keep a network's activations in the cache.
type Chunk struct {
	Rollouts []*collect.Rollout
	// Steps holds the first step of each of Sequences, then the second of each, and so on.
	Steps     []Step
	Sequences int
	// Weight is 1 over the number of steps in the whole minibatch.
	Weight float32
	// Worker says whose scratch memory to use, and Shard whose gradient and statistics.
	Worker, Shard int

	adds bool
	_    [64]byte
}

// Adds reports whether the chunk's gradient adds to its shard's, and does not start it.
func (c *Chunk) Adds() bool { return c.adds }

// First returns the number of the chunk's first sample in a Numbered minibatch.
func (c *Chunk) First() int { return int(c.Steps[0].Row) }

// Fill lays out the samples' steps.
func (c *Chunk) Fill(samples []Sample) {
	c.Sequences = len(samples)
	c.Steps = c.Steps[:0]
	longest := int32(0)
	for _, s := range samples {
		c.Steps = append(c.Steps, s.Step)
		longest = max(longest, s.Length)
	}
	for t := int32(1); t < longest; t++ {
		for _, s := range samples {
			step := Step{s.Rollout, collect.None}
			if t < s.Length {
				before := c.Steps[len(c.Steps)-len(samples)]
				step.Row = c.Rollouts[s.Rollout].Rows[before.Row].Next
			}
			c.Steps = append(c.Steps, step)
		}
	}
}

// AppendObservations appends each step's observation, or with next the one that
// it led to, normalised by n unless that is nil.
func (c *Chunk) AppendObservations(dst []float32, n *policy.Normalizer, next bool) []float32 {
	const prefetchAhead, leastPrefetched = 8, 17
	const cachedFloats = 8192 // are normalised before they leave the cache
	start, size := len(dst), c.Rollouts[0].Shape.Observation
	for i, s := range c.Steps {
		ahead := i + prefetchAhead
		if size >= leastPrefetched && ahead < len(c.Steps) && !c.Steps[ahead].Padding() {
			c.Rollouts[c.Steps[ahead].Rollout].Prefetch(c.Steps[ahead].Row)
		}
		r := c.Rollouts[s.Rollout]
		switch {
		case s.Padding():
			dst = append(dst, make([]float32, size)...)
		case next:
			dst = r.AppendObservation(dst, r.Rows[s.Row].Next)
		default:
			dst = r.AppendObservation(dst, s.Row)
		}
		if n != nil && (len(dst)-start >= cachedFloats || i == len(c.Steps)-1) {
			n.Apply(dst[start:], dst[start:])
			start = len(dst)
		}
	}
	return dst
}

// AppendMasks appends each step's mask.
func (c *Chunk) AppendMasks(dst []bool) []bool {
	for _, s := range c.Steps {
		r := c.Rollouts[s.Rollout]
		if s.Padding() {
			dst = append(dst, make([]bool, r.Shape.Choices)...)
		} else {
			dst = append(dst, r.Mask(s.Row)...)
		}
	}
	return dst
}
