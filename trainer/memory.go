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
	"github.com/gymkhana/gymkhana/trainer/internal/learners/plan"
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
func (t *Trainer) checkMemory() error {
	needs := map[string]float64{}
	for _, b := range t.trainees {
		row := collect.ObservationBytes(b.layout) + 8*b.layout.ActionSize() + b.layout.Choices() + 80
		if b.settings.Network.Memory != nil {
			row += 8 * b.settings.Network.Memory.MemorySize
		}
		needs["buffer_size"] += 1.25*float64(row)*float64(b.plan.RolloutSteps) + replay.Bytes(b.layout, b.plan.ReplaySteps)
		needs["copies"] += 3 * float64(row) * float64(t.options.Config.Run.Copies) * float64(len(t.game.Seats))
		if err := t.addNetworkNeeds(needs, b); err != nil {
			return fmt.Errorf("behaviour %s: %w", b.name, err)
		}
	}
	return t.checkNeeds(needs)
}

func (t *Trainer) addNetworkNeeds(needs map[string]float64, b *trainee) error {
	networks := slices.Repeat([]config.Network{b.settings.Network}, b.plan.Networks)
	signals := b.settings.RewardSignals
	for _, signal := range []*config.Signal{signals.Curiosity, signals.RND, signals.GAIL} {
		if signal != nil {
			networks = append(networks, signal.Network, signal.Network)
		}
	}
	architecture := plan.Architecture(b.layout, b.settings.Network)
	sharding := learn.NewSharding(b.plan.BatchSize, architecture.SequenceLength).Fitting(architecture)
	for i, network := range networks {
		net, err := nn.New(plan.Architecture(b.layout, network).Spec(brains.Space(b.layout).PolicySize()))
		if err != nil {
			return err
		}
		// The weights, their packed twins, two moments, each shard's gradient, the best model and a checkpoint.
		size := 4 * float64(net.Size())
		passes := float64(t.pool.Workers()) * float64(net.PassBytes(sharding.ChunkRows, true))
		needs["hidden_units and num_layers"] += size*float64(12+sharding.Shards) + passes
		selfPlay := b.settings.SelfPlay
		if i == 0 && selfPlay != nil {
			needs["self_play.window"] += 3 * size * float64(min(int64(selfPlay.Window), 1+b.settings.MaxSteps/selfPlay.SaveSteps))
		}
	}
	return nil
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
	if err == nil && total+copies*each > limit && copies*each > roughBytes {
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
	// roughBytes is how much the copies may seem to take before an exact measure is worth its time.
	roughBytes = 8 << 20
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
