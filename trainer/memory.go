package trainer

import (
	"fmt"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/nn"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/replay"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// worldBytes is a guess at one copy of a scene with its log.
const worldBytes = 32 << 10

// checkMemory refuses, before anything large is allocated, a run that cannot fit.
func (t *Trainer) checkMemory(example *scenes.World, learning []*agents.Seat) error {
	c := t.options.Config
	needs := map[string]float64{"copies": float64(c.Run.Copies) * worldBytes}
	for _, seat := range learning {
		b, layout := c.Behaviors[seat.Behavior.Name], seat.Layout
		row := collect.ObservationBytes(layout) + 8*layout.ActionSize() + layout.Choices() + 80
		sequence := 1
		if memory := b.Network.Memory; memory != nil {
			row, sequence = row+8*memory.MemorySize, memory.SequenceLength
		}
		needs["buffer_size"] += 1.25 * float64(row) * float64(rolloutSteps(b))
		if rolloutSteps(b) != b.Hyperparameters.BufferSize {
			needs["buffer_size"] += replay.Bytes(layout, b.Hyperparameters.BufferSize)
		}
		needs["copies"] += 3 * float64(row) * float64(c.Run.Copies) * float64(len(example.Seats()))

		networks := []config.Network{b.Network, b.Network}
		if b.TrainerType == "sac" {
			networks = append(networks, b.Network, b.Network)
		}
		for _, signal := range []*config.Signal{b.RewardSignals.Curiosity, b.RewardSignals.RND, b.RewardSignals.GAIL} {
			if signal != nil {
				networks = append(networks, signal.Network, signal.Network)
			}
		}
		for i, settings := range networks {
			net, err := nn.New(learn.Body(layout, settings, layout.PolicySize()))
			if err != nil {
				return fmt.Errorf("behaviour %s: %w", seat.Behavior.Name, err)
			}
			// The weights, their packed twins, two moments, each shard's gradient, the best model and a checkpoint.
			size := 4 * float64(net.Size())
			needs["hidden_units and num_layers"] += size*float64(12+learn.Shards(b.Hyperparameters.BatchSize)) +
				float64(t.pool.Workers())*float64(net.PassBytes(learn.ChunkRows(b.Hyperparameters.BatchSize, sequence), true))
			if i == 0 && b.SelfPlay != nil {
				needs["self_play.window"] += 3 * size * float64(min(int64(b.SelfPlay.Window), 1+b.MaxSteps/b.SelfPlay.SaveSteps))
			}
		}
	}
	total, largest := 0.0, "copies"
	for key, bytes := range needs {
		if total += bytes; bytes > needs[largest] {
			largest = key
		}
	}
	if limit := float64(t.options.MemoryLimit); limit > 0 && total > limit {
		return fmt.Errorf("the run needs about %.1f GB of memory and this machine has %.1f; most of it is for %s", total/1e9, limit/1e9, largest)
	}
	return nil
}
