package learn

import (
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/kernel"
	"github.com/gymkhana/gymkhana/internal/nn"
	"github.com/gymkhana/gymkhana/trainer/config"
)

// This file serves the learners that take many small steps.

// checkEvery is how many steps pass between full checks in CheckAfter.
const checkEvery = 256

// NewBrain returns a brain with no networks yet, whose normaliser Observe keeps up to date.
func (d *Descent) NewBrain(behavior string, layout *agents.Layout, settings config.Network) brains.Brain {
	brain := brains.New(behavior, layout)
	brain.Deterministic = settings.Deterministic
	brain.Normalizer = d.AddNormalizer(settings.Normalize, layout.ObservationSize())
	return brain
}

// FitImages cuts minibatches finer if the layout has images, as even 16 of them
// are worth a thread. Call it before adding networks.
func (d *Descent) FitImages(layout *agents.Layout, batchSize int) {
	if slices.ContainsFunc(brains.Inputs(layout), func(in nn.Input) bool { return in.Kind == nn.Image }) {
		d.Shards, d.ChunkRows, d.perChunk = max(d.Shards, min(batchSize/16, 4)), 32, 32
	}
}

// AddTarget adds a copy of a network that only runs forward, on up to rows at a time, and changes only by Follow.
func (d *Descent) AddTarget(of *Network, rows int) *Network {
	n := &Network{Weights: of.Net.BindForTraining(slices.Clone(of.Params))}
	for range d.chunks {
		n.passes = append(n.passes, of.Net.NewPass(rows, false))
	}
	d.networks = append(d.networks, n)
	return n
}

// Follow moves the weights a share of the way to those of another network.
func (n *Network) Follow(leader *Network, share float32) {
	kernel.Blend(n.Params, leader.Params, share)
	n.Refresh()
}

// Numbered returns a minibatch of steps that are in no rollout. A loss finds
// its chunk's steps in a list of its own, from Chunk.First on.
func (d *Descent) Numbered(count int) []Sample {
	for len(d.numbered) < count {
		d.numbered = append(d.numbered, Sample{Step: Step{Row: int32(len(d.numbered))}, Length: 1})
	}
	return d.numbered[:count]
}

// First returns the number of the chunk's first step in a Numbered minibatch.
func (c *Chunk) First() int { return int(c.Steps[0].Row) }

// CheckAfter is Check for use after every few steps, given how many were just
// taken. Most times it makes sure only that the weights are finite, which is far quicker.
func (d *Descent) CheckAfter(steps int) error {
	for _, n := range d.networks {
		switch {
		case n.adam == nil || steps == 0:
		case n.Updates()%checkEvery < int64(steps):
			return d.Check()
		case !kernel.Finite(n.Params):
			return ErrDiverged
		}
	}
	return nil
}
