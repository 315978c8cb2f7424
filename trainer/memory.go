package trainer

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"runtime"
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/nn"
	"github.com/gymkhana/gymkhana/internal/players"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/replay"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// MemoryError refuses a run that needs more bytes than [Options.MemoryLimit].
type MemoryError struct {
	Needed, Limit uint64
	// Cause names the setting that takes most.
	Cause string
}

func (e *MemoryError) Error() string {
	return fmt.Sprintf("the run needs about %.3g GB of memory and can have %.3g; most of it is for %s", float64(e.Needed)/1e9, float64(e.Limit)/1e9, e.Cause)
}

// checkMemory refuses, before anything large is allocated, a run that cannot fit.
func (t *Trainer) checkMemory(learning []env.Behavior) error {
	c := t.options.Config
	needs := map[string]float64{}
	for _, behavior := range learning {
		b, layout := c.Behaviors[behavior.Name], behavior.Layout
		row := collect.ObservationBytes(layout) + 8*layout.ActionSize() + layout.Choices() + 80
		sequence := 1
		if memory := b.Network.Memory; memory != nil {
			row, sequence = row+8*memory.MemorySize, memory.SequenceLength
		}
		needs["buffer_size"] += 1.25 * float64(row) * float64(rolloutSteps(b))
		if rolloutSteps(b) != b.Hyperparameters.BufferSize {
			needs["buffer_size"] += replay.Bytes(layout, b.Hyperparameters.BufferSize)
		}
		needs["copies"] += 3 * float64(row) * float64(c.Run.Copies) * float64(len(t.game.Seats))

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
			net, err := nn.New(learn.Body(layout, settings, brains.Space(layout).PolicySize()))
			if err != nil {
				return fmt.Errorf("behaviour %s: %w", behavior.Name, err)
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
	return t.checkNeeds(needs)
}

// checkNeeds adds the copies themselves to needs, which holds bytes by the setting that causes them.
func (t *Trainer) checkNeeds(needs map[string]float64) error {
	limit := float64(t.options.MemoryLimit)
	if limit == 0 {
		return nil
	}
	total := 0.0
	for _, bytes := range needs {
		total += bytes
	}
	copies := float64(t.options.Config.Run.Copies)
	each, err := measureCopy(t.game, false)
	if err == nil && total+copies*each > limit {
		each, err = measureCopy(t.game, true)
	}
	if err != nil {
		return err
	}
	needs["copies"] += copies * each
	total += copies * each
	if total <= limit {
		return nil
	}
	largest := slices.MaxFunc(slices.Sorted(maps.Keys(needs)), func(a, b string) int { return cmp.Compare(needs[a], needs[b]) })
	return &MemoryError{Needed: uint64(min(total, math.MaxInt64)), Limit: t.options.MemoryLimit, Cause: largest}
}

const (
	// logBytes is a guess at what a copy gains in play, and warmUp how many decisions it takes to size its physics.
	logBytes = 16 << 10
	warmUp   = 4
)

// measureCopy returns the memory that one copy of a game takes in this process. Unless
// exact, which takes two collections of the garbage, it counts all that is allocated meanwhile.
func measureCopy(game *env.Env, exact bool) (float64, error) {
	if game.Remote {
		return logBytes, nil
	}
	allocated := func() float64 {
		var stats runtime.MemStats
		if !exact {
			runtime.ReadMemStats(&stats)
			return float64(stats.TotalAlloc)
		}
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	before := allocated()
	lineup, err := players.NewLineup(game, 1)
	if err != nil {
		return 0, err
	}
	defer lineup.Close()
	if err := lineup.Add(players.Seat(agents.Player{}, &game.Description), players.AnyTeam); err != nil {
		return 0, err
	}
	err = lineup.Reset(0, 0, game.Defaults())
	for turn := 0; turn < warmUp && err == nil; turn++ {
		_, _, err = lineup.Play()
	}
	// A fault in the scene is for training to meet, with a seed of its own.
	return max(allocated()-before, 0) + logBytes, nil
}
