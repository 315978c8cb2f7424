package gradient

import (
	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// actorCritic is advantage actor-critic. It takes one step on each batch_size new
// steps, weighing an action by its advantage  G - V(s),  where
//
//	G = r₀ + γr₁ + … + γⁿV(sₙ)
//
// runs for time_horizon steps, or to the end of the episode or the batch. The critic's loss is (V(s) - G)² / 2.
type actorCritic struct {
	*learn.Base
	setup         learn.Setup
	settings      a2cSettings
	brain         brains.Brain
	actor, critic *learn.Network // the same one with shared_critic; the value is the last output
	judge         *learn.Critic  // reads the critic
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

func (h *a2cSettings) New(setup learn.Setup) (learn.Learner, error) {
	base := learn.NewBase(setup, learn.FineSharding(h.batchSize, setup.Network))
	l := &actorCritic{Base: base, setup: setup, settings: *h, brain: base.Brain(), workers: make([]scratch, base.Pool.Workers())}
	l.estimate = l.estimateReturns
	err := l.addNetworks()
	l.judge = base.NewCritic(l.critic, 1)
	return l, err
}

func (l *actorCritic) addNetworks() (err error) {
	outputs := l.brain.Space.PolicySize()
	if l.settings.sharedCritic {
		outputs++
	}
	l.actor, err = l.addNetwork(outputs)
	if err != nil {
		return err
	}
	l.brain.Actor = l.actor.Weights
	l.critic = l.actor
	if l.settings.sharedCritic {
		return nil
	}
	l.critic, err = l.addNetwork(1)
	if err != nil {
		return err
	}
	l.brain.Critic = l.critic.Weights
	return nil
}

func (l *actorCritic) addNetwork(outputs int) (*learn.Network, error) {
	n, err := l.Networks.Add(l.setup.Network.Spec(outputs), l.ChunkRows, learn.Gain(headGain))
	l.Descent.AddLoss(func(c *learn.Chunk) { l.loss(c, n) })
	return n, err
}

// Updates counts the gradient steps.
func (l *actorCritic) Updates() int64 { return l.actor.Updates() }

// Update takes one gradient step on all of the rollouts' steps.
func (l *actorCritic) Update(rollouts []*collect.Rollout, progress float64, stats learn.Stats) error {
	rate := l.settings.learningRate.At(progress)
	l.Networks.SetRate(rate)
	l.beta = l.settings.beta.At(progress)
	l.rollouts = rollouts
	l.batches = buffer.Resize(l.batches, len(rollouts))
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
				loss += miss * miss
				value += float64(b.values[row])
			}
		}
	}
	l.terms = buffer.Zeros(l.terms, len(l.samples))
	l.Descent.Step(rollouts, l.samples)
	report(stats, l.terms, rate)
	stats.Add("Losses/Value Loss", loss, len(l.samples))
	stats.Add("Policy/Extrinsic Value Estimate", value, len(l.samples))
	l.Normalizers.Observe(rollouts)
	return l.Networks.CheckAfter(1)
}

// estimateReturns asks the critic about each row of a rollout, and works out each step's G.
func (l *actorCritic) estimateReturns(index, worker int) {
	r, b := l.rollouts[index], &l.batches[index]
	b.values = l.judge.Values(b.values, r, worker)
	b.returns = buffer.Zeros(b.returns, len(r.Rows))
	b.sample = buffer.Zeros(b.sample, len(r.Rows))
	gamma, strength := float32(l.setup.Gamma), float32(l.setup.Strength)
	for row := range r.Rows {
		b.returns[row] = nStepReturn(r.Rows, b.values, row, l.setup.TimeHorizon, gamma, strength)
	}
}

// nStepReturn returns G from a row. Only a real ending stops the discounted future.
func nStepReturn(rows []collect.Row, values []float32, row, n int, gamma, strength float32) (g float32) {
	discount := float32(1)
	for ; n > 0 && rows[row].Next != collect.None; n-- {
		step := &rows[row]
		g += discount * strength * (step.Reward + step.GroupReward)
		if step.Ending == agents.Terminated {
			return g
		}
		discount *= gamma
		row = int(step.Next)
	}
	return g + discount*values[row]
}

// loss trains a network as the actor, the critic or both.
func (l *actorCritic) loss(c *learn.Chunk, n *learn.Network) {
	w := &l.workers[c.Worker]
	layout := l.brain.Layout
	width := n.Net.OutputSize()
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
			l.terms[b.sample[s.Row]] = w.policyGradient(layout, i, out, c.Rollouts[s.Rollout].Action(s.Row), advantage, l.beta, c.Weight)
		}
		if n == l.critic {
			out[width-1] = -c.Weight * advantage
		}
	}
	n.Backward(c, w.gradient)
}
