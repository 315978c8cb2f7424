package learn

import (
	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/parallel"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/replay"
)

// Remembering is the part that learners share whose minibatches come from a
// replay memory: a Descent, the memory and the brain.
type Remembering struct {
	*Descent
	Memory *replay.Memory

	brain brains.Brain
}

// NewRemembering returns one with no networks yet, for minibatches of about batchSize steps.
func NewRemembering(behavior string, layout *agents.Layout, settings config.Behavior, seed uint64, pool *parallel.Pool, batchSize int) Remembering {
	h := settings.Hyperparameters
	r := Remembering{
		Descent: NewDescent(pool, seed, batchSize, 1),
		Memory:  replay.New(layout, replay.Options{Capacity: h.BufferSize, Prioritized: h.Prioritized, Episodes: h.EpisodesPerUpdate > 0}),
	}
	r.FitImages(layout, batchSize)
	r.brain = r.NewBrain(behavior, layout, settings.Network)
	return r
}

// Brain returns the brain that is being trained.
func (r Remembering) Brain() brains.Brain { return r.brain }

// AppendInput appends an entry's observation as the networks read it.
func (r Remembering) AppendInput(dst []float32, entry int64) []float32 {
	start := len(dst)
	dst = r.Memory.AppendObservation(dst, entry)
	if n := r.brain.Normalizer; n != nil {
		n.Apply(dst[start:], dst[start:])
	}
	return dst
}

// State describes the descent and the memory, sharing their bytes.
func (r Remembering) State() State {
	state := r.Descent.State()
	state.Replay = r.Memory.State()
	return state
}

// Restore takes over a State of a learner with the same settings.
func (r Remembering) Restore(state State) error {
	if err := r.Descent.Restore(state); err != nil {
		return err
	}
	return r.Memory.Restore(state.Replay)
}
