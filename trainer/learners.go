package trainer

import (
	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/parallel"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/learn"
	"github.com/gymkhana/gymkhana/trainer/ppo"
)

// newLearner returns the learner that trainer_type names.
func newLearner(behavior string, layout *agents.Layout, settings config.Behavior, seed uint64, pool *parallel.Pool) (learn.Learner, error) {
	return ppo.New(behavior, layout, settings, seed, pool)
}
