package agents

import (
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/policy"
)

// Actor asks a brain for actions, for a game that has its own loop.
type Actor struct {
	sampler         policy.Sampler
	states          []*policy.State // just one
	observationSize int
	forbidden       []bool
	action          []float32
}

// NewActor returns an actor whose draws follow from seed. It serves one agent on one goroutine.
func (b *Brain) NewActor(seed uint64) *Actor {
	return &Actor{
		sampler:         policy.Sampler{Networks: b.networks, Deterministic: b.Deterministic, Epsilon: b.Epsilon},
		states:          []*policy.State{{Rand: geom.Rand(seed)}},
		observationSize: b.Layout.ObservationSize(),
		forbidden:       make([]bool, b.Layout.Choices()),
		action:          make([]float32, b.Layout.ActionSize()),
	}
}

// Act returns the action for one observation, valid until the next call: the
// chosen index for each branch, then the value of each axis. It panics if the
// observation's length is not the Layout's.
func (a *Actor) Act(observation []float32) []float32 {
	if len(observation) != a.observationSize {
		panic("agents: the observation's length is not Layout.ObservationSize()")
	}
	a.sampler.Sample(a.action, observation, a.forbidden, a.states)
	return a.action
}

// Assess is Act for a display: it returns the chance of each action of each
// branch, and the reward that the brain expects from here on, if it has an estimate.
func (a *Actor) Assess(observation []float32) (chances []float32, value float32, ok bool) {
	a.sampler.WithValues = true
	a.Act(observation)
	value, ok = a.sampler.Value(0)
	return a.sampler.Probabilities(0), value, ok
}

// Forbidden returns the mask, one entry for each action of each branch. Set
// entries to keep Act from choosing them; they stay as set.
func (a *Actor) Forbidden() []bool { return a.forbidden }

// Reset clears a recurrent brain's memory. Call it when an episode starts.
func (a *Actor) Reset() { clear(a.states[0].Memory) }
