package trainer

import (
	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/parallel"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/dqn"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/gradient"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/ppo"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/sac"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/tabular"
	"github.com/gymkhana/gymkhana/trainer/internal/rewards/imitate"
)

// newLearner returns the learner that trainer_type names.
func newLearner(behavior string, layout *agents.Layout, settings config.Behavior, demos imitate.Library, seed uint64, pool *parallel.Pool) (learn.Learner, error) {
	switch settings.TrainerType {
	case "q_learning", "double_q", "sarsa":
		return tabular.NewTemporal(behavior, layout, settings, seed)
	case "monte_carlo":
		return tabular.NewMonteCarlo(behavior, layout, settings, seed)
	case "cem", "reinforce":
		return gradient.NewEpisodic(behavior, layout, settings, seed, pool)
	case "a2c":
		return gradient.NewA2C(behavior, layout, settings, seed, pool)
	case "dqn":
		return dqn.New(behavior, layout, settings, seed, pool)
	case "sac":
		return sac.New(behavior, layout, settings, seed, pool)
	}
	return ppo.NewImitating(behavior, layout, settings, demos, seed, pool)
}

// rolloutSteps returns about how many steps a learner takes at once.
func rolloutSteps(settings config.Behavior) int {
	switch h := settings.Hyperparameters; settings.TrainerType {
	case "ppo", "poca":
		return h.BufferSize
	case "a2c":
		return h.BatchSize
	default:
		return int(h.StepsPerUpdate) + 1
	}
}
