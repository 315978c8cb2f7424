package ppo

import (
	"math"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// estimate is what an update works out about one rollout before its first step.
type estimate struct {
	// Each of these has an entry for each signal in each row.
	values, rewards, signalAdvantages []float32
	baselines                         []float32 // only with a BaselineCritic

	advantages []float32 // by row: the mean over its signals
	ages       []int32   // by row: how many steps of its trajectory came before it
	samples    []learn.Sample
	owners     []int32 // by row: its sample
	totals     totals
}

// target returns what the value of an entry should have been.
func (e *estimate) target(at int) float32 { return e.values[at] + e.signalAdvantages[at] }

// totals are sums over steps, for standardising and for the metrics.
type totals struct {
	advantage, target, miss moments // the last two for the game's own reward
	value, reward           [4]float64
	episodes                int
}

type moments struct{ sum, squares float64 }

func (m *moments) add(x float32) {
	m.sum += float64(x)
	m.squares += float64(x) * float64(x)
}

func (m *moments) merge(o moments) {
	m.sum += o.sum
	m.squares += o.squares
}

func (m moments) variance(n int) float64 {
	mean := m.sum / float64(n)
	return max(m.squares/float64(n)-mean*mean, 0)
}

// estimateAll readies the samples and their advantages, and returns the number of steps.
func (l *Learner) estimateAll(rollouts []*collect.Rollout, stats learn.Stats) (steps int) {
	l.rollouts = rollouts
	l.estimates = buffer.Resize(l.estimates, len(rollouts))
	l.Pool.Run(len(rollouts), l.estimateTask)
	var all totals
	l.samples = l.samples[:0]
	for i := range l.estimates {
		e := &l.estimates[i]
		l.samples = append(l.samples, e.samples...)
		steps += rollouts[i].Steps
		all.advantage.merge(e.totals.advantage)
		all.target.merge(e.totals.target)
		all.miss.merge(e.totals.miss)
		all.episodes += e.totals.episodes
		for k, s := range l.signals {
			stats.Add(s.valueTag, e.totals.value[k], rollouts[i].Steps)
			all.reward[k] += e.totals.reward[k]
		}
	}
	for k, s := range l.signals {
		stats.Add(s.rewardTag, all.reward[k], all.episodes)
	}
	spread := all.target.variance(steps)
	if spread > 0 {
		stats.Add("Policy/Explained Variance", 1-all.miss.variance(steps)/spread, 1)
	}
	l.mean = float32(all.advantage.sum / float64(steps))
	l.scale = float32(1 / (math.Sqrt(all.advantage.variance(steps)) + 1e-10))
	return steps
}

func (l *Learner) estimate(index, worker int) {
	r, e := l.rollouts[index], &l.estimates[index]
	c := l.Descent.Chunk(worker, l.rollouts)
	if l.baseline != nil {
		l.predictBaselines(r, e, c, int32(index))
	} else {
		e.values = l.judge.Values(e.values, r, worker)
	}
	l.cutSamples(r, e, int32(index))
	l.gatherRewards(r, e, c, int32(index))
	l.estimateAdvantages(r, e)
}

// cutSamples follows each agent's steps, cutting them into sequences for an LSTM.
func (l *Learner) cutSamples(r *collect.Rollout, e *estimate, index int32) {
	e.ages = buffer.Zeros(e.ages, len(r.Rows))
	e.owners = buffer.Zeros(e.owners, len(r.Rows))
	e.samples = e.samples[:0]
	for row, step := range r.Rows {
		if step.Next == collect.None {
			continue
		}
		if e.ages[row] == 0 || int(e.samples[e.owners[row]].Length) == l.setup.Network.SequenceLength {
			e.owners[row] = int32(len(e.samples))
			e.samples = append(e.samples, learn.Sample{Step: learn.Step{Rollout: index, Row: int32(row)}})
		}
		e.samples[e.owners[row]].Length++
		age := e.ages[row] + 1
		if int(age) < l.setup.TimeHorizon && step.Ending == agents.NotEnded {
			e.ages[step.Next] = age
			e.owners[step.Next] = e.owners[row]
		}
	}
}

func (l *Learner) gatherRewards(r *collect.Rollout, e *estimate, c *learn.Chunk, index int32) {
	count := len(l.signals)
	e.rewards = buffer.Zeros(e.rewards, len(r.Rows)*count)
	c.Steps = c.Steps[:0]
	for row, step := range r.Rows {
		e.rewards[row*count] = l.signals[0].Strength * (step.Reward + step.GroupReward)
		if count > 1 && step.Next != collect.None {
			c.Steps = append(c.Steps, learn.Step{Rollout: index, Row: int32(row)})
		}
		if len(c.Steps) == l.ChunkRows || len(c.Steps) > 0 && row == len(r.Rows)-1 {
			for k := 1; k < count; k++ {
				for i, reward := range l.Stage.Rewarders[k-1].Rewards(c) {
					e.rewards[int(c.Steps[i].Row)*count+k] = l.signals[k].Strength * reward
				}
			}
			c.Steps = c.Steps[:0]
		}
	}
}

// estimateAdvantages is generalised advantage estimation, from the last row back to the first.
func (l *Learner) estimateAdvantages(r *collect.Rollout, e *estimate) {
	count := len(l.signals)
	lambda := float32(l.settings.Lambda)
	e.signalAdvantages = buffer.Zeros(e.signalAdvantages, len(e.values))
	e.advantages = buffer.Zeros(e.advantages, len(r.Rows))
	e.totals = totals{}
	for row := len(r.Rows) - 1; row >= 0; row-- {
		step := r.Rows[row]
		if step.Next == collect.None {
			continue
		}
		for k := range l.signals {
			s := &l.signals[k]
			here, next := row*count+k, int(step.Next)*count+k
			// A time-out only stops the recording, and there is more to be curious about after any ending.
			var future float32
			if step.Ending != agents.Terminated || step.Inherited || s.Endless {
				future = e.values[next]
				if e.ages[step.Next] > 0 { // not cut by time_horizon
					future += lambda * e.signalAdvantages[next]
				}
			}
			e.signalAdvantages[here] = e.rewards[here] + s.Gamma*future - e.values[here]
			e.advantages[row] += e.signalAdvantages[here] / float32(count)
			if l.baseline != nil {
				e.advantages[row] += (e.values[here] - e.baselines[here]) / float32(count)
			}
			e.totals.value[k] += float64(e.values[here])
			e.totals.reward[k] += float64(e.rewards[here])
		}
		e.totals.advantage.add(e.advantages[row])
		e.totals.miss.add(e.signalAdvantages[row*count])
		e.totals.target.add(e.target(row * count))
		if step.Ending != agents.NotEnded {
			e.totals.episodes++
		}
	}
}
