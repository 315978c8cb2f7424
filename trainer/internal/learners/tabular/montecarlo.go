package tabular

import (
	"cmp"
	"math"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/replay"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// monteCarlo is off-policy Monte Carlo control with weighted importance
// sampling. It plays with exploration, and learns the greedy policy's values
// from the returns of whole episodes.
type monteCarlo struct {
	*base
	forgetting float64
	memory     *replay.Memory
	action     []float32
	forbidden  []bool
	err        error
}

// Update learns from the episodes that end in the rollouts.
func (l *monteCarlo) Update(rollouts []*collect.Rollout, _ float64, stats learn.Stats) error {
	l.begin()
	l.memory.Add(rollouts)
	l.memory.TakeEpisodes(l.learn)
	return cmp.Or(l.err, l.finish(stats))
}

// learn goes through an episode from its last step back:
//
//	G ← r + γG
//	C(s, a) ← C(s, a) + W
//	Q(s, a) ← Q(s, a) + W / C(s, a) · (G - Q(s, a))
//	stop unless a is the greedy action
//	W ← W / (the chance that a had)
//
// With forgetting, C first shrinks by that share, so that the returns of policies long gone lose their say.
func (l *monteCarlo) learn(steps []int64) {
	q, c := l.tables[0], l.tables[1]
	g, w := 0.0, 1.0
	last := l.memory.Outcome(steps[0])
	if last.Ending == agents.TimedOut {
		state := l.recall(last.To)
		g = q.row(state)[q.best(state, l.forbidden)]
	}
	for _, entry := range steps {
		l.action = l.memory.AppendAction(l.action[:0], entry)
		state := l.recall(entry)
		action := int(l.action[0])
		outcome := l.memory.Outcome(entry)
		g = l.strength*float64(outcome.Reward) + l.gamma*g
		c.row(state)[action] = (1-l.forgetting)*c.row(state)[action] + w
		l.move(q, state, action, g, w/c.row(state)[action])
		if action != q.best(state, l.forbidden) {
			return
		}
		w /= math.Exp(float64(outcome.LogProb))
	}
}

// recall returns an entry's state, and leaves its mask in l.forbidden.
func (l *monteCarlo) recall(entry int64) int {
	l.observation = l.memory.AppendObservation(l.observation[:0], entry)
	l.forbidden = l.memory.AppendMask(l.forbidden[:0], entry)
	state, err := l.state()
	l.err = cmp.Or(l.err, err)
	return state
}

// State describes the learner with its unfinished episodes, sharing its memory.
func (l *monteCarlo) State() learn.State {
	state := l.base.State()
	state.Replay = l.memory.State()
	return state
}

// Restore takes over a State of the same method.
func (l *monteCarlo) Restore(state learn.State) error {
	return cmp.Or(l.base.Restore(state), l.memory.Restore(state.Replay))
}
