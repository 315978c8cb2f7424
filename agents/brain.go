package agents

import (
	"slices"

	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/nn"
	"github.com/gymkhana/gymkhana/sensors"
)

// Brain is what one behaviour has learnt. Any number of goroutines may play with it at once.
type Brain struct {
	Behavior string
	Layout   *Layout
	// Actor's first Layout.PolicySize() outputs are the policy. Any after them are
	// value estimates, and then there is no Critic.
	Actor *nn.Weights
	// Head says how the Actor's outputs are read.
	Head Head
	// Critic estimates the value of each reward signal, the game's own first. It may be nil.
	Critic *nn.Weights
	// Normalizer is nil if observations go in as they are.
	Normalizer *Normalizer
	// Deterministic makes the brain take its likeliest action when it is not learning.
	Deterministic bool
	// Steps is how many decisions it has learnt from.
	Steps int64
	// Exploration is how a brain of action values acts while it learns. It is not saved.
	Exploration Exploration
}

// Inputs describes the layout's sensors as the inputs of a network.
func (l *Layout) Inputs() []nn.Input {
	var inputs []nn.Input
	for _, s := range l.Sensors {
		inputs = append(inputs, inputOf(s))
	}
	return inputs
}

// leastImageSide is the smallest image that convolutions fit on.
const leastImageSide = 20

func inputOf(s sensors.Spec) nn.Input {
	switch {
	case s.Kind == sensors.Image && slices.Min(s.Shape[1:]) >= leastImageSide:
		return nn.Input{Kind: nn.Image, Shape: s.Shape}
	case s.Kind == sensors.EntityList:
		attention := nn.Attention{Types: s.Rows.Types, Observer: s.Rows.Observer, Heading: s.Rows.Heading}
		for _, pair := range s.Rows.Rotate {
			attention.Rotate = append(attention.Rotate, nn.Pair(pair))
		}
		return nn.Input{Kind: nn.Entities, Shape: s.Shape, Attention: attention}
	}
	return nn.Input{Kind: nn.Vector, Shape: []int{s.Size()}}
}

// Clone returns a brain that shares no weights with b.
func (b *Brain) Clone() *Brain {
	clone := *b
	clone.Actor = b.Actor.Net.Bind(slices.Clone(b.Actor.Params))
	if b.Critic != nil {
		clone.Critic = b.Critic.Net.Bind(slices.Clone(b.Critic.Params))
	}
	if b.Normalizer != nil {
		clone.Normalizer = b.Normalizer.clone()
	}
	return &clone
}

// Input returns rows of observations as the networks read them: as they are,
// or normalised into *scratch, which grows as needed.
func (b *Brain) Input(observations []float32, scratch *[]float32) []float32 {
	if b.Normalizer == nil {
		return observations
	}
	*scratch = resize(*scratch, len(observations))
	b.Normalizer.Apply(*scratch, observations)
	return *scratch
}

// Actor asks a brain for actions, for a game that has its own loop.
type Actor struct {
	network Network
	batch   *Batch
	seat    Seat
}

// NewActor returns an actor whose draws follow from seed. It serves one agent on one goroutine.
func (b *Brain) NewActor(seed uint64) *Actor {
	a := &Actor{network: Network{Brain: b, Deterministic: b.Deterministic}, seat: Seat{Rand: geom.Rand(seed)}}
	a.batch = NewBatch(b.Layout, &a.network)
	a.batch.Seats = []*Seat{&a.seat}
	a.batch.Forbidden = make([]bool, b.Layout.Choices())
	return a
}

// Act returns the action for one observation, valid until the next call: the
// chosen index for each branch, then the value of each axis. It panics if the
// observation's length is not the Layout's.
func (a *Actor) Act(observation []float32) []float32 {
	if len(observation) != a.batch.observationSize {
		panic("agents: the observation's length is not Layout.ObservationSize()")
	}
	a.batch.Observations = observation
	a.batch.Decide()
	return a.batch.Actions
}

// Forbidden returns the mask, one entry for each action of each branch. Set
// entries to keep Act from choosing them; they stay as set.
func (a *Actor) Forbidden() []bool { return a.batch.Forbidden }

// Reset clears a recurrent brain's memory. Call it when an episode starts.
func (a *Actor) Reset() { clear(a.seat.Memory) }
