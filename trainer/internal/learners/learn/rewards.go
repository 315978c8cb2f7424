package learn

import (
	"math"

	"github.com/gymkhana/gymkhana/internal/settings"

	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
)

// usualReward is the root mean square that normalised rewards have. At a gamma
// of 0.99, values then lie within ±10 whether rewards come often or seldom.
const usualReward = 0.1

// RewardScale makes a learner indifferent to the unit of the game's reward. Checkpoints know its fields by their names.
type RewardScale struct {
	// Steps and Squares are of all rewards so far.
	Steps, Squares float64
}

// NormalizeRewards is the switch that turns a RewardScale on.
func NormalizeRewards(v *bool) settings.Setting {
	return settings.Fixed(settings.OmitIf(settings.Flag("normalize_rewards", v), "false"))
}

// Observe takes in the rollouts' rewards.
func (s *RewardScale) Observe(rollouts []*collect.Rollout) {
	for _, r := range rollouts {
		s.Steps += float64(r.Steps)
		for i := range r.Rows {
			reward := float64(r.Rows[i].Reward + r.Rows[i].GroupReward)
			s.Squares += float64(reward * reward)
		}
	}
}

// Factor returns what a reward is multiplied by, which is 1 until one has been observed.
func (s *RewardScale) Factor() float64 {
	if s.Squares == 0 {
		return 1
	}
	return usualReward / math.Sqrt(s.Squares/s.Steps)
}

// ScaleRewards brings the base's RewardScale up to date, and tells the brain what its values are now measured in.
func (b *Base) ScaleRewards(rollouts []*collect.Rollout) {
	b.Rewards.Observe(rollouts)
	b.brain.ValueUnit = float32(1 / b.Rewards.Factor())
}
