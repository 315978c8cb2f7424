// Package sac is soft actor-critic, for continuous, discrete and mixed actions.
//
// Two critics learn Q(s, a) from remembered steps. The actor learns to raise the soft value
//
//	V(s) = E[ min(Q₁, Q₂)(s, a) - α log π(a|s) ]
//
// and each temperature α learns to keep the policy's entropy at a target (loss.go).
package sac

import (
	"math"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/nn"
	"github.com/gymkhana/gymkhana/internal/parallel"
	"github.com/gymkhana/gymkhana/internal/policy"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/replay"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// Learner trains one behaviour with SAC.
type Learner struct {
	learn.Remembering
	settings config.Hyperparameters
	reward   config.Signal
	actor    *learn.Network
	// A critic reads the observation and the axes. It outputs a value for each
	// action of each branch or, without branches, just one.
	critics, targets [2]*learn.Network
	// temperature is nothing but biases: log α for each branch, then for the axes.
	temperature *learn.Network
	workers     []scratch

	// The minibatch in progress.
	steps  []replay.Step
	seed   uint64 // of its draws from the policy
	alphas []float32
	// For each step: each critic's miss, the soft value and the entropy.
	misses            [2][]float32
	values, entropies []float32
}

// New returns a learner with random weights and an empty memory.
func New(behavior string, layout *agents.Layout, settings config.Behavior, seed uint64, pool *parallel.Pool) (l *Learner, err error) {
	h := settings.Hyperparameters
	perStep := func() []float32 { return make([]float32, h.BatchSize) }
	l = &Learner{
		Remembering: learn.NewRemembering(behavior, layout, settings, seed, pool, h.BatchSize),
		settings:    h, reward: *settings.RewardSignals.Extrinsic, workers: make([]scratch, pool.Workers()),
		steps: make([]replay.Step, h.BatchSize), alphas: make([]float32, len(layout.Branches)+1),
		misses: [2][]float32{perStep(), perStep()}, values: perStep(), entropies: perStep(),
	}
	rows, small := min(l.ChunkRows, h.BatchSize), func(int) float64 { return 0.1 }
	if l.actor, err = l.Add(learn.Body(layout, settings.Network, l.Brain().Space.PolicySize()), rows, small); err != nil {
		return nil, err
	}
	l.Brain().Actor, l.Brain().Head = l.actor.Weights, policy.SquashedHead
	critic := learn.Body(layout, settings.Network, max(layout.Choices(), 1))
	if len(layout.Axes) > 0 {
		critic.Inputs = append(critic.Inputs, nn.Input{Kind: nn.Vector, Shape: []int{len(layout.Axes)}})
		critic.Layers = max(critic.Layers, 1) // where the axes meet the observation
	}
	for i := range l.critics {
		if l.critics[i], err = l.Add(critic, rows, small); err != nil {
			return nil, err
		}
		l.targets[i] = l.AddTarget(l.critics[i], rows)
	}
	biases := nn.Spec{Inputs: []nn.Input{{Kind: nn.Vector, Shape: []int{1}}}, Outputs: len(l.alphas)}
	if l.temperature, err = l.Add(biases, rows, func(int) float64 { return 0 }); err != nil {
		return nil, err
	}
	for i := range l.logAlphas() {
		l.logAlphas()[i] = float32(math.Log(h.InitEntcoef))
	}
	l.AddLoss(l.criticLoss)
	l.AddLoss(l.actorLoss)
	return l, nil
}

func (l *Learner) logAlphas() []float32 { return l.temperature.Params[len(l.alphas):] }

// Appetite returns steps_per_update, rounded up.
func (l *Learner) Appetite() int { return int(math.Ceil(l.settings.StepsPerUpdate)) }

// Updates counts the minibatch steps.
func (l *Learner) Updates() int64 { return l.actor.Updates() }

// Update remembers the rollouts, and takes as many minibatch steps as they pay for.
func (l *Learner) Update(rollouts []*collect.Rollout, progress float64, stats learn.Stats) error {
	h := &l.settings
	l.Memory.Add(rollouts)
	l.Observe(rollouts)
	rate := h.LearningRateSchedule.At(h.LearningRate, 1e-10, progress)
	l.actor.Rate, l.critics[0].Rate, l.critics[1].Rate, l.temperature.Rate = rate, rate, rate, rate
	// As in ML-Agents, learning waits for one whole minibatch at least.
	due := l.Memory.UpdatesDue(max(h.BufferInitSteps, int64(h.BatchSize)), h.StepsPerUpdate)
	for range due {
		l.draw()
		l.Step(nil, l.Numbered(len(l.steps)))
		for i, target := range l.targets {
			target.Follow(l.critics[i], float32(h.Tau))
		}
		l.report(stats)
	}
	stats.Add("Policy/Learning Rate", rate, 1)
	return l.CheckAfter(due)
}

// draw readies a minibatch.
func (l *Learner) draw() {
	l.Memory.Draw(l.steps, &l.Rand, 1, float32(l.reward.Gamma), 0)
	l.seed = l.Rand.Uint64()
	for i, log := range l.logAlphas() {
		l.alphas[i] = exp(log)
	}
}

func (l *Learner) report(stats learn.Stats) {
	var losses [2]float32
	var value, entropy float32
	for i := range l.steps {
		losses[0], losses[1] = losses[0]+l.misses[0][i]*l.misses[0][i], losses[1]+l.misses[1][i]*l.misses[1][i]
		value, entropy = value+l.values[i], entropy+l.entropies[i]
	}
	stats.Add("Losses/Q1 Loss", float64(losses[0])/2, len(l.steps))
	stats.Add("Losses/Q2 Loss", float64(losses[1])/2, len(l.steps))
	stats.Add("Losses/Policy Loss", math.Abs(float64(value)), len(l.steps))
	stats.Add("Policy/Extrinsic Value Estimate", float64(value), len(l.steps))
	stats.Add("Policy/Entropy", float64(entropy), len(l.steps))
	layout := l.Brain().Layout
	for b := range layout.Branches {
		stats.Add("Policy/Discrete Entropy Coeff", float64(l.alphas[b]), 1)
	}
	if len(layout.Axes) > 0 {
		stats.Add("Policy/Continuous Entropy Coeff", float64(l.alphas[len(layout.Branches)]), 1)
	}
}
