package poca

import (
	"slices"

	"github.com/gymkhana/gymkhana/internal/settings"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/ppo"
)

// Method is trainer_type poca.
var Method = learn.Method{
	Name:     "poca",
	Defaults: func() learn.Hyperparameters { return &Hyperparameters{ppo.Defaults} },
	Supports: ppo.Method.Supports,
	Linker:   Linker{},
}

// Hyperparameters are PPO's, but for shared_critic: the critic sees the whole team, so the actor cannot share it.
type Hyperparameters struct{ ppo.Hyperparameters }

// Table ties the hyperparameters to their keys.
func (h *Hyperparameters) Table() []settings.Setting {
	return slices.DeleteFunc(h.Hyperparameters.Table(), func(s settings.Setting) bool { return s.Key == "shared_critic" })
}

// New returns PPO with a team's critic.
func (h *Hyperparameters) New(setup learn.Setup) (learn.Learner, error) {
	return ppo.New(setup, h.Hyperparameters, func(base *learn.Base, signals int) (ppo.BaselineCritic, error) {
		return NewCritic(base, setup.Network, signals, ppo.ValueGain)
	})
}
