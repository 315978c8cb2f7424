// Package intrinsic holds reward signals that pay an agent for exploring.
package intrinsic

import (
	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/nn"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// Signal is a reward that a learner works out for itself. It trains on the learner's minibatches.
type Signal interface {
	// Rewards returns each step's reward before strength, valid until the worker's next call.
	Rewards(c *learn.Chunk) []float32
	// Report adds the losses since the last call to stats.
	Report(stats learn.Stats)
}

// encoder is the signal's own network body, which has no memory.
func encoder(layout *agents.Layout, settings *config.Signal) nn.Spec {
	spec := learn.Body(layout, settings.Network, 0)
	spec.Memory, spec.Layers = 0, max(spec.Layers, 1)
	return spec
}

func row(all []float32, i, width int) []float32 { return all[i*width:][:width] }

// squaredError returns Σ(got - wanted)², and sets gradient to slope * (got - wanted).
func squaredError(gradient, got, wanted []float32, slope float32) (sum float32) {
	for i, x := range got {
		miss := x - wanted[i]
		gradient[i] = slope * miss
		sum += miss * miss
	}
	return sum
}

// shardMeans gathers a loss, shard by shard.
type shardMeans []learn.Mean

func (m shardMeans) add(c *learn.Chunk, losses []float32) {
	mean := m[c.Shard]
	for i, step := range c.Steps {
		if !step.Padding() {
			mean.Sum, mean.Count = mean.Sum+float64(losses[i]), mean.Count+1
		}
	}
	m[c.Shard] = mean
}

func (m shardMeans) report(stats learn.Stats, tag string) {
	for _, mean := range m {
		stats.Add(tag, mean.Sum, int(mean.Count))
	}
	clear(m)
}
