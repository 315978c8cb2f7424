package dqn

import (
	"slices"

	"github.com/gymkhana/gymkhana/internal/settings"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// Method is trainer_type dqn.
var Method = learn.Method{
	Name:     "dqn",
	Defaults: func() learn.Hyperparameters { return new(defaults) },
	Supports: learn.Support{Signals: true, Cloning: true, Replay: true},
}

// Hyperparameters are DQN's.
type Hyperparameters struct {
	learn.OffPolicy
	Exploration learn.Exploration
	// TargetUpdateInterval is in updates.
	TargetUpdateInterval                int64
	NStep                               int
	Double, Dueling, Noisy, Prioritized bool
	PriorityAlpha, PriorityBeta         float64
}

var defaults = Hyperparameters{
	OffPolicy: learn.OffPolicy{
		BatchSize:       32,
		BufferSize:      100_000,
		BufferInitSteps: 1000,
		StepsPerUpdate:  4,
		LearningRate:    learn.LearningRate{Start: 3e-4, Schedule: learn.Constant},
	},
	Exploration:          learn.DefaultExploration,
	TargetUpdateInterval: 1000,
	NStep:                1,
	PriorityAlpha:        0.6,
	PriorityBeta:         0.4,
}

// Table ties the hyperparameters to their keys.
func (h *Hyperparameters) Table() []settings.Setting {
	return slices.Concat(h.OffPolicy.Table(), h.Exploration.Table(), []settings.Setting{
		settings.Count("target_update_interval", &h.TargetUpdateInterval, 1, learn.MaxSteps),
		settings.Count("n_step", &h.NStep, 1, 1000),
		settings.Flag("double", &h.Double),
		settings.Fixed(settings.Flag("dueling", &h.Dueling)),
		settings.Fixed(settings.Flag("noisy", &h.Noisy)),
		settings.Flag("prioritized", &h.Prioritized),
		settings.Number("priority_alpha", &h.PriorityAlpha, 0, 1),
		settings.Number("priority_beta", &h.PriorityBeta, 0, 1),
	})
}

// Needs are a network and its target.
func (h *Hyperparameters) Needs() learn.Needs { return h.OffPolicy.Needs(2) }
