package sac

import (
	"github.com/gymkhana/gymkhana/internal/settings"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// Method is trainer_type sac.
var Method = learn.Method{
	Name:     "sac",
	Defaults: func() learn.Hyperparameters { return new(defaults) },
	Supports: learn.Support{Memory: true, Signals: true, Cloning: true, Replay: true},
}

// Hyperparameters are SAC's.
type Hyperparameters struct {
	learn.OffPolicy
	// Tau is the share of the way that the target critics follow after each step.
	Tau float64
	// InitEntcoef is the first temperature.
	InitEntcoef float64
	NStep       int
	// ExplorationSteps, unless zero, is for how long some actions are random, and not the policy's.
	ExplorationSteps int64
	// PolicyDelay is how many steps the critics take for each of the actor's.
	PolicyDelay int64
}

// The defaults are ML-Agents'.
var defaults = Hyperparameters{
	OffPolicy: learn.OffPolicy{
		BatchSize:      128,
		BufferSize:     50_000,
		StepsPerUpdate: 1,
		LearningRate:   learn.LearningRate{Start: 3e-4, Schedule: learn.Constant},
	},
	Tau:         0.005,
	InitEntcoef: 1,
	NStep:       1,
	PolicyDelay: 1,
}

// Table ties the hyperparameters to their keys.
func (h *Hyperparameters) Table() []settings.Setting {
	return append(h.OffPolicy.Table(),
		settings.Number("tau", &h.Tau, 0, 1),
		settings.Number("init_entcoef", &h.InitEntcoef, 1e-9, 1000),
		settings.OmitIf(settings.Count("n_step", &h.NStep, 1, 1000), "1"),
		settings.OmitIf(settings.Count("exploration_steps", &h.ExplorationSteps, 0, learn.MaxSteps), "0"),
		settings.OmitIf(settings.Count("policy_delay", &h.PolicyDelay, 1, 1000), "1"),
	)
}

// Needs are an actor and two critics. Their targets, which have no optimiser, count as one more.
func (h *Hyperparameters) Needs() learn.Needs { return h.OffPolicy.Needs(4) }
