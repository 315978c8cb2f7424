package gradient

import (
	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/internal/parallel"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// A2C is advantage actor-critic. It takes one step on each batch_size new
// steps, weighing an action by its advantage  G - V(s),  where
//
//	G = r₀ + γr₁ + … + γⁿV(sₙ)
//
// runs for time_horizon steps, or to the end of the episode or the batch. The critic's loss is (V(s) - G)² / 2.
type A2C struct {
	*learn.Descent
	settings      config.Behavior
	brain         brains.Brain
	actor, critic *learn.Network // the same one with shared_critic; the value is the last output
	workers       []scratch

	// The update in progress.
	rollouts []*collect.Rollout
	batches  []batch // by rollout
	samples  []learn.Sample
	terms    []terms
	beta     float32
	estimate func(rollout, worker int)
}

// batch has an entry for each row of a rollout.
type batch struct {
	values, returns []float32
	sample          []int32 // its place among the samples
}

// NewA2C returns a learner with random weights.
func NewA2C(behavior string, layout *agents.Layout, settings config.Behavior, seed uint64, pool *parallel.Pool) (l *A2C, err error) {
	h := settings.Hyperparameters
	l = &A2C{Descent: learn.NewDescent(pool, seed, h.BatchSize, 1), settings: settings, workers: make([]scratch, pool.Workers())}
	l.FitImages(layout, h.BatchSize)
	l.brain, l.estimate = l.NewBrain(behavior, layout, settings.Network), l.estimateReturns
	outputs := l.brain.Space.PolicySize()
	if h.SharedCritic {
		outputs++
	}
	if l.actor, err = l.Add(learn.Body(layout, settings.Network, outputs), l.ChunkRows, smallHead); err != nil {
		return nil, err
	}
	l.brain.Actor, l.critic = l.actor.Weights, l.actor
	l.AddLoss(func(c *learn.Chunk) { l.loss(c, l.actor) })
	if h.SharedCritic {
		return l, nil
	}
	if l.critic, err = l.Add(learn.Body(layout, settings.Network, 1), l.ChunkRows, smallHead); err != nil {
		return nil, err
	}
	l.brain.Critic = l.critic.Weights
	l.AddLoss(func(c *learn.Chunk) { l.loss(c, l.critic) })
	return l, nil
}

// Brain returns the brain that is being trained.
func (l *A2C) Brain() brains.Brain { return l.brain }

// Appetite returns batch_size.
func (l *A2C) Appetite() int { return l.settings.Hyperparameters.BatchSize }

// Updates counts the gradient steps.
func (l *A2C) Updates() int64 { return l.actor.Updates() }

// Update takes one gradient step on all of the rollouts' steps.
func (l *A2C) Update(rollouts []*collect.Rollout, progress float64, stats learn.Stats) error {
	h := &l.settings.Hyperparameters
	rate := h.LearningRateSchedule.At(h.LearningRate, 1e-10, progress)
	l.actor.Rate, l.critic.Rate, l.beta = rate, rate, float32(h.BetaSchedule.At(h.Beta, 1e-5, progress))
	if l.rollouts = rollouts; len(l.batches) != len(rollouts) {
		l.batches = make([]batch, len(rollouts))
	}
	l.Pool.Run(len(rollouts), l.estimate)
	l.samples = l.samples[:0]
	var loss, value float64
	for i, r := range rollouts {
		b := &l.batches[i]
		for row, outcome := range r.Rows {
			if outcome.Next != collect.None {
				b.sample[row] = int32(len(l.samples))
				l.samples = append(l.samples, learn.Sample{Step: learn.Step{Rollout: int32(i), Row: int32(row)}, Length: 1})
				miss := float64(b.values[row] - b.returns[row])
				loss, value = loss+miss*miss, value+float64(b.values[row])
			}
		}
	}
	l.terms = buffer.Zeros(l.terms, len(l.samples))
	l.Step(rollouts, l.samples)
	report(stats, l.terms, rate)
	stats.Add("Losses/Value Loss", loss, len(l.samples))
	stats.Add("Policy/Extrinsic Value Estimate", value, len(l.samples))
	l.Observe(rollouts)
	return l.CheckAfter(1)
}

// estimateReturns asks the critic about each row of a rollout, and works out each step's G.
func (l *A2C) estimateReturns(index, worker int) {
	r, b, w := l.rollouts[index], &l.batches[index], &l.workers[worker]
	width := l.critic.Net.OutputSize()
	b.values, b.returns, b.sample = b.values[:0], buffer.Zeros(b.returns, len(r.Rows)), buffer.Zeros(b.sample, len(r.Rows))
	for start := 0; start < len(r.Rows); start += l.ChunkRows {
		rows := min(l.ChunkRows, len(r.Rows)-start)
		w.x = w.x[:0]
		for row := range rows {
			w.x = r.AppendObservation(w.x, int32(start+row))
		}
		outputs := l.critic.Pass(worker).Forward(l.critic.Weights, l.brain.Input(w.x, &w.x), rows)
		for row := range rows {
			b.values = append(b.values, outputs[(row+1)*width-1])
		}
	}
	reward := l.settings.RewardSignals.Extrinsic
	for row := range r.Rows {
		b.returns[row] = nStepReturn(r.Rows, b.values, row, l.settings.TimeHorizon, float32(reward.Gamma), float32(reward.Strength))
	}
}

// nStepReturn returns G from a row. Only a real ending stops the discounted future.
func nStepReturn(rows []collect.Row, values []float32, row, n int, gamma, strength float32) (g float32) {
	discount := float32(1)
	for ; n > 0 && rows[row].Next != collect.None; n, row = n-1, int(rows[row].Next) {
		g += discount * strength * (rows[row].Reward + rows[row].GroupReward)
		if discount *= gamma; rows[row].Ending == agents.Terminated {
			return g
		}
	}
	return g + discount*values[row]
}

// loss trains a network as the actor, the critic or both.
func (l *A2C) loss(c *learn.Chunk, n *learn.Network) {
	w, layout, width := &l.workers[c.Worker], l.brain.Layout, n.Net.OutputSize()
	w.x = c.AppendObservations(w.x[:0], l.brain.Normalizer, false)
	outputs := n.Forward(c, w.x, len(c.Steps))
	w.gradient = buffer.Zeros(w.gradient, len(outputs))
	if n == l.actor {
		w.forbidden = c.AppendMasks(w.forbidden[:0])
		w.policy.Set(l.brain.Space, outputs, width, w.forbidden)
	}
	for i, s := range c.Steps {
		b, out := &l.batches[s.Rollout], w.gradient[i*width:][:width]
		advantage := b.returns[s.Row] - b.values[s.Row]
		if n == l.actor {
			l.terms[b.sample[s.Row]] = w.push(layout, i, out, c.Rollouts[s.Rollout].Action(s.Row), advantage, l.beta, c.Weight)
		}
		if n == l.critic {
			out[width-1] = -c.Weight * advantage
		}
	}
	n.Backward(c, w.gradient)
}
