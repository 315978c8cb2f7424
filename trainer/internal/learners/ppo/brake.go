package ppo

import (
	"math"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// As a policy grows sure of itself, the same change of weights moves it further,
// until one update throws away what it knew. With max_kl, a brake takes a share
// off the actor's learning rate, so that updates stay the same size.

const (
	// hardestBraking and release are what one update can do to the rate, at most.
	hardestBraking, release = 0.3, 1.2
	// leastShare is the part of the learning rate that is always left.
	leastShare = 0.01
)

// brake follows the divergence of an update: the mean KL of its policies from the one that acted.
func (l *Learner) brake(divergence float64) {
	if l.settings.MaxKL == 0 {
		return
	}
	// Divergence grows as the square of the rate.
	change := min(max(math.Sqrt(l.settings.MaxKL/max(divergence, 1e-12)), hardestBraking), release)
	l.braking = 1 - min(max((1-l.braking)*change, leastShare), 1)
}

// uneventfulShare of the actor's learning rate is left for a buffer in which nothing happened. Its
// advantages are mostly the critic's noise, which would narrow a search or unsettle a player that never fails.
const uneventfulShare = 0.2

// uneventful reports whether every step earned the same, and none ended its episode but by a time-out.
func uneventful(rollouts []*collect.Rollout) bool {
	least, most := float32(math.MaxFloat32), float32(-math.MaxFloat32)
	for _, r := range rollouts {
		for _, row := range r.Rows {
			if row.Next == collect.None {
				continue
			}
			least, most = min(least, row.Reward+row.GroupReward), max(most, row.Reward+row.GroupReward)
			if least != most || row.Ending == agents.Terminated {
				return false
			}
		}
	}
	return true
}

// State returns all that the learner needs to go on.
func (l *Learner) State() learn.State {
	state := l.Base.State()
	state.Braking = l.braking
	return state
}

// Restore takes over a State of a learner with the same settings.
func (l *Learner) Restore(state learn.State) error {
	l.braking = state.Braking
	return l.Base.Restore(state)
}
