package pqn

import (
	"github.com/gymkhana/gymkhana/internal/settings"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// Method is trainer_type pqn.
var Method = learn.Method{
	Name:     "pqn",
	Defaults: func() learn.Hyperparameters { return new(defaults) },
}

// Hyperparameters are PQN's.
type Hyperparameters struct {
	BatchSize, BufferSize, NumEpoch int
	LearningRate                    learn.LearningRate
	// Lambda weighs later rewards against the network's own estimates.
	Lambda           float64
	Exploration      learn.Exploration
	NormalizeRewards bool
	Optimizer        learn.Optimizer
}

// The defaults are those of its authors for Atari.
var defaults = Hyperparameters{
	BatchSize:    128,
	BufferSize:   4096,
	NumEpoch:     2,
	LearningRate: learn.LearningRate{Start: 2.5e-4, Schedule: learn.Linear},
	Lambda:       0.65,
	Exploration:  learn.DefaultExploration,
	Optimizer:    learn.Adam,
}

// Table ties the hyperparameters to their keys.
func (h *Hyperparameters) Table() []settings.Setting {
	rate, schedule := h.LearningRate.Settings()
	return append([]settings.Setting{
		learn.BatchSize(&h.BatchSize),
		learn.BufferSize(&h.BufferSize),
		rate,
		schedule,
		learn.Lambda(&h.Lambda),
		learn.NumEpoch(&h.NumEpoch),
		learn.NormalizeRewards(&h.NormalizeRewards),
		h.Optimizer.Setting(),
	}, h.Exploration.Table()...)
}

// Needs are a rollout of buffer_size, and one network.
func (h *Hyperparameters) Needs() learn.Needs {
	return learn.Needs{RolloutSteps: h.BufferSize, Networks: 1, BatchSize: h.BatchSize}
}
