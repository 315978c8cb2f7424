package trainer

import (
	"slices"

	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/kernel"
)

// Each update shakes the weights about the path that they follow. With average_weights, a
// model has their running mean, which plays as well as if the learning rate had just run down.
// Training goes on with the weights as they are.

// average takes in the weights that an update on so many steps has left.
func (b *trainee) average(steps int) {
	window := b.settings.AverageWeights * float64(b.brain.Steps)
	switch {
	case b.settings.AverageWeights == 0:
		b.Average = nil
	case b.Average == nil:
		b.Average = slices.Clone(b.brain.Actor.Params)
	default:
		kernel.Blend(b.Average, b.brain.Actor.Params, float32(min(float64(steps)/window, 1)))
	}
}

// modelBrain returns a copy of the brain as a model holds it.
func (b *trainee) modelBrain() brains.Brain {
	brain := b.brain.Clone()
	if b.Average != nil {
		copy(brain.Actor.Params, b.Average)
		brain.Actor.Refresh()
	}
	return brain
}
