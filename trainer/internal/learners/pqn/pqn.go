// Package pqn is the parallelised Q-network of Gallici et al. (2024, arXiv 2407.04811).
//
// It learns action values from each buffer of steps as PPO does, with no replay
// memory and no target network; layer_norm is what keeps it steady. Q(s, a) moves toward
//
//	G = r + γ ((1 - λ) max Q(s', ·) + λ G')
package pqn

import (
	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/internal/policy"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// Learner trains one behaviour with PQN.
type Learner struct {
	*learn.Base
	setup    learn.Setup
	settings Hyperparameters
	network  *learn.Network
	critic   *learn.Critic
	workers  []scratch

	// The update in progress.
	rollouts        []*collect.Rollout
	values, returns [][]float32 // by rollout, then row
	samples         []learn.Sample
	sums            []sums // by shard
	estimateTask    func(rollout, worker int)
}

// scratch is one worker's memory.
type scratch struct {
	x, gradient []float32
	_           [64]byte
}

type sums struct {
	loss, value float64
	steps       int
	_           [64]byte
}

// New returns a learner with random weights.
func (h *Hyperparameters) New(setup learn.Setup) (learn.Learner, error) {
	head, space := policy.DuelingHead, brains.Space(setup.Layout)
	if err := head.Check(space); err != nil {
		return nil, err
	}
	base := learn.NewBase(setup, learn.RolloutSharding(h.BatchSize, setup.Network, h.Optimizer))
	base.Networks.Optimizer = h.Optimizer
	network, err := base.Networks.Add(setup.Network.Spec(head.Outputs(space)), base.ChunkRows, learn.Gain(0.1))
	if err != nil {
		return nil, err
	}
	l := &Learner{
		Base: base, setup: setup, settings: *h, network: network, critic: base.NewCritic(network, 1),
		workers: make([]scratch, base.Pool.Workers()), sums: make([]sums, base.Shards),
	}
	l.estimateTask = l.estimate
	l.Brain().Actor = network.Weights
	l.Brain().Head = head
	l.Descent.AddLoss(l.loss)
	l.explore()
	return l, nil
}

// Updates counts the minibatch steps.
func (l *Learner) Updates() int64 { return l.network.Updates() }

// Update learns from one buffer of steps.
func (l *Learner) Update(rollouts []*collect.Rollout, progress float64, stats learn.Stats) error {
	h := &l.settings
	l.network.Rate = h.LearningRate.At(progress)
	if h.NormalizeRewards {
		l.ScaleRewards(rollouts)
	}
	l.estimateAll(rollouts)
	size := min(h.BatchSize, len(l.samples))
	for range h.NumEpoch {
		geom.Shuffle(&l.Rand, l.samples)
		for rest := l.samples; len(rest) >= size; rest = rest[size:] {
			l.Descent.Step(rollouts, rest[:size])
		}
	}
	l.Normalizers.Observe(rollouts)
	l.explore()
	for _, s := range l.sums {
		stats.Add("Losses/Value Loss", s.loss, s.steps)
		stats.Add("Policy/Extrinsic Value Estimate", s.value, s.steps)
	}
	clear(l.sums)
	stats.Add("Policy/Exploration", l.Brain().Exploration.Epsilon, 1)
	stats.Add("Policy/Learning Rate", l.network.Rate, 1)
	return l.Networks.Check()
}

func (l *Learner) explore() {
	l.Brain().Exploration.Epsilon = l.settings.Exploration.At(l.Brain().Steps)
}

// Restore takes over a State of a learner with the same settings.
func (l *Learner) Restore(state learn.State) error {
	l.explore()
	return l.Base.Restore(state)
}

// estimateAll readies the samples and their returns.
func (l *Learner) estimateAll(rollouts []*collect.Rollout) {
	l.rollouts = rollouts
	l.values = buffer.Resize(l.values, len(rollouts))
	l.returns = buffer.Resize(l.returns, len(rollouts))
	l.Pool.Run(len(rollouts), l.estimateTask)
	l.samples = l.samples[:0]
	for i, r := range rollouts {
		for row, step := range r.Rows {
			if step.Next != collect.None {
				l.samples = append(l.samples, learn.Sample{Step: learn.Step{Rollout: int32(i), Row: int32(row)}, Length: 1})
			}
		}
	}
}

func (l *Learner) estimate(i, worker int) {
	r := l.rollouts[i]
	l.values[i] = l.critic.Values(l.values[i], r, worker)
	l.returns[i] = append(l.returns[i][:0], l.values[i]...)
	strength := l.setup.Strength * l.Rewards.Factor()
	lambdaReturns(l.returns[i], l.values[i], r.Rows, float32(strength), float32(l.setup.Gamma), float32(l.settings.Lambda))
}

// lambdaReturns replaces the entry of each step in returns, which starts as a copy of values, with its G.
func lambdaReturns(returns, values []float32, rows []collect.Row, strength, gamma, lambda float32) {
	for row := len(rows) - 1; row >= 0; row-- {
		step := rows[row]
		if step.Next == collect.None {
			continue
		}
		returns[row] = strength * (step.Reward + step.GroupReward)
		if step.Ending != agents.Terminated {
			returns[row] += gamma * ((1-lambda)*values[step.Next] + lambda*returns[step.Next])
		}
	}
}

// loss is the mean of  (Q(s, a) - G)² / 2  over the minibatch.
func (l *Learner) loss(c *learn.Chunk) {
	w, brain, sum := &l.workers[c.Worker], l.Brain(), &l.sums[c.Shard]
	width := l.network.Net.OutputSize()
	w.x = c.AppendObservations(w.x[:0], brain.Normalizer, false)
	outputs := l.network.Forward(c, w.x, len(c.Steps))
	w.gradient = buffer.Zeros(w.gradient, len(outputs))
	for i, s := range c.Steps {
		action := c.Rollouts[s.Rollout].Action(s.Row)
		value := brain.Space.ValueOf(brain.Head.ActionValues(brain.Space, outputs[i*width:]), action)
		miss := value - l.returns[s.Rollout][s.Row]
		brain.Head.ValueGradient(brain.Space, buffer.Row(w.gradient, i, width), action, c.Weight*miss)
		sum.loss += float64(miss * miss)
		sum.value += float64(value)
		sum.steps++
	}
	l.network.Backward(c, w.gradient)
}
