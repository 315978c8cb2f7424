package tabular

import (
	"cmp"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/internal/policy"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// temporal learns from each step by its temporal difference:
//
//	Q(s, a) ← Q(s, a) + α (r + γ · future - Q(s, a))
//
// Its three methods differ in how they value the future.
type temporal struct {
	*base
	settings temporalSettings
	alpha    float64
	policy   policy.Distribution
}

// step goes from a state by an action to the next state.
type step struct {
	state, action, next, nextAction int
	// discount is γ, or 0 if the episode has terminated.
	reward, discount float64
	forbidden        []bool // in next
}

// qLearning values the best next action, whatever the agent goes on to do.
func (l *temporal) qLearning(s step) {
	q := l.tables[0]
	future := q.row(s.next)[q.best(s.next, s.forbidden)]
	l.move(q, s.state, s.action, s.reward+s.discount*future, l.alpha)
}

// sarsa values the action that the agent takes next, exploration and all.
func (l *temporal) sarsa(s step) {
	q := l.tables[0]
	future := q.row(s.next)[s.nextAction]
	l.move(q, s.state, s.action, s.reward+s.discount*future, l.alpha)
}

// doubleQ lets one table pick the next action and the other value it, so that a lucky estimate is not believed.
func (l *temporal) doubleQ(s step) {
	coin := l.rand.Int(2)
	q, other := l.tables[coin], l.tables[1-coin]
	future := other.row(s.next)[q.best(s.next, s.forbidden)]
	l.move(q, s.state, s.action, s.reward+s.discount*future, l.alpha)
}

// Update learns from each step of the rollouts in turn.
func (l *temporal) Update(rollouts []*collect.Rollout, progress float64, stats learn.Stats) error {
	l.begin()
	l.alpha = l.settings.learningRate.Schedule.At(l.settings.learningRate.Start, 0, progress)
	for _, r := range rollouts {
		for row := range int32(len(r.Rows)) {
			if r.Rows[row].Next == collect.None {
				continue
			}
			s, err := l.read(r, row)
			if err != nil {
				return err
			}
			l.settings.rule(l, s)
		}
	}
	stats.Add("Policy/Learning Rate", l.alpha, 1)
	return l.finish(stats)
}

func (l *temporal) read(r *collect.Rollout, row int32) (step, error) {
	o := r.Rows[row]
	s := step{action: int(r.Action(row)[0]), reward: l.strength * float64(o.Reward+o.GroupReward), discount: l.gamma, forbidden: r.Mask(o.Next)}
	var errs [2]error
	l.observation = r.AppendObservation(l.observation[:0], row)
	s.state, errs[0] = l.state()
	l.observation = r.AppendObservation(l.observation[:0], o.Next)
	s.next, errs[1] = l.state()
	switch o.Ending {
	case agents.NotEnded:
		s.nextAction = int(r.Action(o.Next)[0])
	case agents.Terminated:
		s.discount = 0
	case agents.TimedOut: // the agent never got to choose, so draw what it would have
		values := buffer.Row(l.brain.Actor.Params, s.next, len(s.forbidden))
		l.policy.SetGreedy(l.brain.Space, values, len(values), s.forbidden, float32(l.brain.Exploration.Epsilon))
		chances, _ := l.policy.Choices(0)
		s.nextAction = policy.Draw(chances, &l.rand)
	}
	return s, cmp.Or(errs[0], errs[1])
}
