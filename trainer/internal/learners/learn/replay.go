package learn

import (
	"cmp"

	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/replay"
)

// ReplayBase is the Base of a learner whose minibatches come from a replay memory.
type ReplayBase struct {
	*Base
	Memory *replay.Memory

	signals *replaySignals // nil if there are none
}

// NewReplayBase returns one with no networks yet, and an empty memory.
func NewReplayBase(setup Setup, sharding Sharding, memory replay.Options) *ReplayBase {
	return &ReplayBase{Base: NewBase(setup, sharding), Memory: replay.New(setup.Layout, memory)}
}

// Remember takes in the rollouts' steps.
func (b *ReplayBase) Remember(rollouts []*collect.Rollout) {
	b.Memory.Add(rollouts)
	b.Normalizers.Observe(rollouts)
	if b.signals != nil {
		b.signals.Normalizers.Observe(rollouts)
	}
}

// AppendInput appends an entry's observation as the networks read it.
func (b *ReplayBase) AppendInput(dst []float32, entry int64) []float32 {
	start := len(dst)
	dst = b.Memory.AppendObservation(dst, entry)
	if b.brain.Normalizer != nil {
		b.brain.Normalizer.Apply(dst[start:], dst[start:])
	}
	return dst
}

// State describes the learner with its memory, sharing their bytes.
func (b *ReplayBase) State() State {
	state := b.Base.State()
	state.Replay = b.Memory.State()
	if b.signals != nil {
		state.Signals = new(b.signals.State())
	}
	return state
}

// Restore takes over a State of a learner with the same settings.
func (b *ReplayBase) Restore(state State) error {
	if b.signals != nil && state.Signals != nil {
		if err := b.signals.Restore(*state.Signals); err != nil {
			return err
		}
	}
	return cmp.Or(b.Base.Restore(state), b.Memory.Restore(state.Replay))
}
