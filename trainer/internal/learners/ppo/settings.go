package ppo

import (
	"github.com/gymkhana/gymkhana/internal/settings"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// Method is trainer_type ppo.
var Method = learn.Method{
	Name:     "ppo",
	Defaults: func() learn.Hyperparameters { return new(Defaults) },
	Supports: learn.Support{Memory: true, Signals: true, Cloning: true},
}

// Hyperparameters are PPO's.
type Hyperparameters struct {
	BatchSize, BufferSize, NumEpoch int
	LearningRate                    learn.LearningRate
	Beta                            learn.Beta
	// Epsilon is how far a ratio of probabilities may move from 1.
	Epsilon         float64
	EpsilonSchedule learn.Schedule
	// Lambda weighs later rewards against the critic's estimates, in an advantage.
	Lambda           float64
	SharedCritic     bool
	NormalizeRewards bool
	// FullAxes makes a draw of 1 set an axis to 1. ML-Agents takes one of 3, and so explores a third of the range.
	FullAxes bool
	// MaxKL, unless zero, lowers the learning rate while updates move the policy further than this.
	MaxKL     float64
	Optimizer learn.Optimizer
}

// Defaults are ML-Agents'.
var Defaults = Hyperparameters{
	BatchSize:       1024,
	BufferSize:      10240,
	NumEpoch:        3,
	LearningRate:    learn.LearningRate{Start: 3e-4, Schedule: learn.Linear},
	Beta:            learn.Beta{Start: 5e-3, Schedule: learn.Linear},
	Epsilon:         0.2,
	EpsilonSchedule: learn.Linear,
	Lambda:          0.95,
	Optimizer:       learn.Adam,
}

// Table ties the hyperparameters to their keys.
func (h *Hyperparameters) Table() []settings.Setting {
	rate, rateSchedule := h.LearningRate.Settings()
	beta, betaSchedule := h.Beta.Settings()
	return []settings.Setting{
		learn.BatchSize(&h.BatchSize),
		learn.BufferSize(&h.BufferSize),
		rate,
		beta,
		settings.Number("epsilon", &h.Epsilon, 0, 100),
		learn.Lambda(&h.Lambda),
		learn.NumEpoch(&h.NumEpoch),
		learn.SharedCritic(&h.SharedCritic),
		rateSchedule,
		betaSchedule,
		h.EpsilonSchedule.Setting("epsilon_schedule"),
		learn.NormalizeRewards(&h.NormalizeRewards),
		settings.Fixed(settings.OmitIf(settings.Flag("full_axes", &h.FullAxes), "false")),
		settings.OmitIf(settings.Number("max_kl", &h.MaxKL, 0, 100), "0"),
		h.Optimizer.Setting(),
	}
}

// Needs are a rollout of buffer_size, an actor and a critic.
func (h *Hyperparameters) Needs() learn.Needs {
	return learn.Needs{RolloutSteps: h.BufferSize, Networks: 2, BatchSize: h.BatchSize}
}

// New returns a learner with random weights.
func (h *Hyperparameters) New(setup learn.Setup) (learn.Learner, error) { return New(setup, *h, nil) }
