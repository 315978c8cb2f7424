package learn

import (
	"cmp"

	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/parallel"
)

// Base is the parts of a learner with networks. One that embeds it has only to add Update and Updates.
type Base struct {
	Sharding
	Pool *parallel.Pool
	// Rand is the learner's source of chance.
	Rand        geom.Rand
	Networks    *Networks
	Normalizers *Normalizers
	Descent     *Descent
	Stage       Stage
	Rewards     RewardScale

	brain brains.Brain
}

// NewBase returns one whose brain has no networks yet.
func NewBase(setup Setup, sharding Sharding) *Base {
	b := newBase(brains.New(setup.Behavior, setup.Layout), setup.Pool, setup.Seed, sharding.Fitting(setup.Network))
	b.brain.Deterministic = setup.Network.Deterministic
	b.brain.Normalizer = b.Normalizers.Add(setup.Network)
	return b
}

// Sibling returns a base for the same brain, with networks, losses and chance of its own.
func (b *Base) Sibling(seed uint64, sharding Sharding) *Base {
	return newBase(b.brain, b.Pool, seed, sharding)
}

func newBase(brain brains.Brain, pool *parallel.Pool, seed uint64, sharding Sharding) *Base {
	b := &Base{Sharding: sharding, Pool: pool, Rand: geom.Rand(seed), brain: brain}
	b.Networks = &Networks{workers: pool.Workers(), shards: sharding.Shards, rand: &b.Rand}
	b.Normalizers = newNormalizers(pool, brain.Layout.ObservationSize())
	b.Descent = newDescent(pool, sharding, b.Networks)
	return b
}

// Brain returns the brain that is being trained.
func (b *Base) Brain() brains.Brain { return b.brain }

// State describes the learner, sharing its memory.
func (b *Base) State() State {
	state := State{Rand: b.Rand, Rewards: b.Rewards, Networks: b.Networks.state(), Normalizers: b.Normalizers.state()}
	if b.Stage.Cloner != nil {
		state.Cloning = new(b.Stage.Cloner.State())
	}
	return state
}

// Restore takes over a State of a learner with the same settings.
func (b *Base) Restore(state State) error {
	if b.Stage.Cloner != nil && state.Cloning != nil {
		if err := b.Stage.Cloner.Restore(*state.Cloning); err != nil {
			return err
		}
	}
	b.Rand = state.Rand
	b.Rewards = state.Rewards
	if b.Rewards.Steps > 0 {
		b.ScaleRewards(nil)
	}
	return cmp.Or(b.Networks.restore(state.Networks), b.Normalizers.restore(state.Normalizers))
}
