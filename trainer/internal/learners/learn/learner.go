// Package learn holds what every learner shares: the interface that the trainer
// drives, and gradient descent that gives the same bytes on any number of threads.
package learn

import (
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/policy"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/replay"
)

// Learner improves one behaviour's brain.
type Learner interface {
	// Brain returns the brain that plays and is updated in place.
	Brain() brains.Brain
	// Appetite returns how many new steps an update needs.
	Appetite() int
	// Update learns from the rollouts, when the given share of the run is done.
	Update(rollouts []*collect.Rollout, progress float64, stats Stats) error
	// Updates counts the optimiser's steps.
	Updates() int64
	// State shares memory with the learner until the next Update.
	State() State
	Restore(State) error
}

// LinkerOf returns the collect.Linker of a learner that has a method of that name, or nil.
func LinkerOf(l Learner) collect.Linker {
	if own, ok := l.(interface{ Linker() collect.Linker }); ok {
		return own.Linker()
	}
	return nil
}

// State is all that a learner needs to go on exactly.
type State struct {
	Rand        geom.Rand
	Networks    []NetworkState
	Normalizers []policy.Normalizer
	// Tables and Replay are nil in a learner that has none.
	Tables [][]float64
	Replay *replay.State
	// Cloning is that of behavioural cloning's own descent, or nil.
	Cloning *State
}

// NetworkState is a network's weights and its optimiser's moments.
type NetworkState struct {
	Params, M, V []float32
	Steps        int64
}

// Stats gathers means under their TensorBoard tags.
type Stats map[string]Mean

// Mean is a running mean.
type Mean struct{ Sum, Count float64 }

// Add takes count more values, which add up to sum.
func (s Stats) Add(tag string, sum float64, count int) {
	if count > 0 {
		m := s[tag]
		s[tag] = Mean{m.Sum + sum, m.Count + float64(count)}
	}
}

// Set makes value the only one, for figures of which just the latest matters.
func (s Stats) Set(tag string, value float64) { s[tag] = Mean{value, 1} }

// Take returns each mean, and forgets them.
func (s Stats) Take() map[string]float64 {
	means := make(map[string]float64, len(s))
	for tag, m := range s {
		means[tag] = m.Sum / m.Count
	}
	clear(s)
	return means
}
