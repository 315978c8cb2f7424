package learn

import (
	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/internal/parallel"
	"github.com/gymkhana/gymkhana/internal/policy"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
)

// Normalizers keeps the normalisers of a learner's networks up to date with what its agents observe.
type Normalizers struct {
	pool *parallel.Pool
	size int // of an observation
	all  []*policy.Normalizer

	// The Observe in progress.
	rollouts []*collect.Rollout
	moments  []policy.Moments
	measure  func(rollout, worker int)
}

func newNormalizers(pool *parallel.Pool, size int) *Normalizers {
	s := &Normalizers{pool: pool, size: size}
	s.measure = func(i, _ int) { s.rollouts[i].Measure(&s.moments[i]) }
	return s
}

// Add returns a new normaliser for a network, or nil if it reads observations as they are.
func (s *Normalizers) Add(network Architecture) *policy.Normalizer {
	if !network.Normalize {
		return nil
	}
	n := policy.NewNormalizer(s.size)
	s.all = append(s.all, n)
	return n
}

// Observe takes in the rollouts' observations.
func (s *Normalizers) Observe(rollouts []*collect.Rollout) {
	if len(s.all) == 0 {
		return
	}
	s.rollouts = rollouts
	s.moments = buffer.Resize(s.moments, len(rollouts))
	s.pool.Run(len(rollouts), s.measure)
	for _, n := range s.all {
		for i := range s.moments {
			n.Add(&s.moments[i])
		}
	}
}

func (s *Normalizers) state() []policy.Normalizer {
	var states []policy.Normalizer
	for _, n := range s.all {
		states = append(states, *n)
	}
	return states
}

func (s *Normalizers) restore(states []policy.Normalizer) error {
	if len(states) != len(s.all) {
		return errMisfit
	}
	for i, n := range s.all {
		*n = states[i]
	}
	return nil
}
