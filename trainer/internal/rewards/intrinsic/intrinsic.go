// Package intrinsic holds reward signals that pay an agent for exploring.
package intrinsic

import (
	"github.com/gymkhana/gymkhana/internal/nn"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// signal describes one of them. There is more to explore after any ending, so it is endless.
func signal(name string, settings *config.Signal, start func(*learn.Base) (learn.Rewarder, error)) learn.Signal {
	return learn.Signal{Name: name, Gamma: float32(settings.Gamma), Strength: float32(settings.Strength), Endless: true, New: start}
}

// encoder is a signal's own network body.
func encoder(network learn.Architecture) nn.Spec {
	spec := network.Spec(0)
	spec.Layers = max(spec.Layers, 1)
	return spec
}

// squaredError returns Σ(got - wanted)², and sets gradient to slope * (got - wanted).
func squaredError(gradient, got, wanted []float32, slope float32) (sum float32) {
	for i, x := range got {
		miss := x - wanted[i]
		gradient[i] = slope * miss
		sum += miss * miss
	}
	return sum
}
