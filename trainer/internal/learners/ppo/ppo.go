// Package ppo is proximal policy optimisation, with ML-Agents' loss.
//
// An update estimates how much better than expected each step turned out
// (advantage.go), then takes several passes of minibatch steps that make the
// better actions likelier, but never by more than a set ratio (loss.go).
// Another method may bring a critic of its own (baseline.go).
package ppo

import (
	"math"

	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/nn"
	"github.com/gymkhana/gymkhana/internal/policy"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// ValueGain starts the value estimates near zero. At ML-Agents' scale their noise
// drowns a sparse reward, and flag-solo then fails to learn on some seeds.
const ValueGain = 0.05

// firstLogDeviation has draws cover an axis of FullAxes, with a tenth of them at its ends.
const firstLogDeviation = -0.5

// Learner trains one behaviour with PPO.
type Learner struct {
	*learn.Base
	setup         learn.Setup
	settings      Hyperparameters
	brain         brains.Brain
	actor, critic *learn.Network // the same one with shared_critic, and with a BaselineCritic
	judge         *learn.Critic  // reads the critic
	baseline      BaselineCritic // nil for plain PPO
	head          nn.Tensor      // the actor's last weights
	valuesAt      int            // where the values start in a row of the critic's outputs
	signals       []signal       // the game's own reward, then those of the Stage
	workers       []scratch
	braking       float64 // the share that is taken off the actor's learning rate

	// The update in progress.
	rollouts      []*collect.Rollout
	estimates     []estimate // by rollout
	samples       []learn.Sample
	minibatches   [][]learn.Sample
	mean, scale   float32 // these standardise an advantage
	epsilon, beta float32
	sums          []lossSums // by shard
	estimateTask  func(rollout, worker int)
}

// signal is a source of reward, with a value estimate of its own.
type signal struct {
	learn.Signal
	rewardTag, valueTag string
}

// New returns a learner with random weights. Its critic is that of newCritic, unless that is nil.
func New(setup learn.Setup, h Hyperparameters, newCritic func(base *learn.Base, signals int) (BaselineCritic, error)) (*Learner, error) {
	base := learn.NewBase(setup, learn.RolloutSharding(h.BatchSize, setup.Network, h.Optimizer))
	l := &Learner{
		Base: base, setup: setup, settings: h, brain: base.Brain(),
		workers: make([]scratch, base.Pool.Workers()), sums: make([]lossSums, base.Shards),
	}
	l.estimateTask = l.estimate
	l.Networks.Optimizer = h.Optimizer
	own := learn.Signal{Name: "Extrinsic", Gamma: float32(setup.Gamma), Strength: float32(setup.Strength)}
	for _, s := range append([]learn.Signal{own}, setup.Signals...) {
		l.signals = append(l.signals, signal{s, "Policy/" + s.Name + " Reward", "Policy/" + s.Name + " Value Estimate"})
	}
	if err := l.Stage.AddSignals(setup, base); err != nil {
		return nil, err
	}
	err := l.addActor()
	switch {
	case err != nil || h.SharedCritic:
	case newCritic != nil:
		l.baseline, err = newCritic(base, len(l.signals))
		if err == nil {
			l.Descent.AddLossWithCutter(l.baselineLoss, l.baseline.Cut)
		}
	default:
		err = l.addCritic()
	}
	if err != nil {
		return nil, err
	}
	l.judge = base.NewCritic(l.critic, len(l.signals))
	defaults := learn.CloningDefaults{LearningRate: h.LearningRate.Start, BatchSize: h.BatchSize, NumEpoch: h.NumEpoch}
	return l, l.Stage.AddCloning(setup, base, defaults)
}

func (l *Learner) addActor() (err error) {
	space := l.brain.Space
	outputs := space.PolicySize()
	if l.settings.SharedCritic {
		l.valuesAt = outputs
		outputs += len(l.signals)
	}
	// Small logits and means start the policy near uniform; each deviation starts at exactly 1.
	gain := func(output int) float64 {
		switch {
		case output < space.Choices:
			return 0.1
		case output < space.Choices+space.Axes:
			return 0.2
		case output < space.PolicySize():
			return 0
		}
		return ValueGain
	}
	l.actor, err = l.Networks.Add(l.setup.Network.Spec(outputs), l.ChunkRows, gain)
	if err != nil {
		return err
	}
	tensors := l.actor.Net.Tensors()
	l.head = tensors[len(tensors)-2]
	l.critic = l.actor
	l.brain.Actor = l.actor.Weights
	if l.settings.FullAxes {
		l.brain.Head = policy.ClippedHead
		biases := l.actor.Params[tensors[len(tensors)-1].Offset:]
		for axis := range space.Axes {
			biases[space.Choices+space.Axes+axis] = firstLogDeviation
		}
		l.actor.Refresh()
	}
	l.Descent.AddLoss(l.actorLoss)
	return nil
}

func (l *Learner) addCritic() (err error) {
	l.critic, err = l.Networks.Add(l.setup.Network.Spec(len(l.signals)), l.ChunkRows, learn.Gain(ValueGain))
	if err != nil {
		return err
	}
	l.brain.Critic = l.critic.Weights
	l.Descent.AddLoss(l.criticLoss)
	return nil
}

// Updates counts the minibatch steps.
func (l *Learner) Updates() int64 { return l.actor.Updates() + l.Stage.Updates() }

// Update learns from one buffer of steps.
func (l *Learner) Update(rollouts []*collect.Rollout, progress float64, stats learn.Stats) error {
	l.schedule(progress, stats)
	if l.settings.NormalizeRewards {
		l.ScaleRewards(rollouts)
		l.signals[0].Strength = float32(l.setup.Strength * l.Rewards.Factor())
	}
	wary := l.settings.NormalizeRewards && len(l.signals) == 1
	quiet := wary && uneventful(rollouts)
	if quiet {
		l.actor.Rate *= uneventfulShare
	}
	steps := l.estimateAll(rollouts, stats)
	// Sequences may be short, so a minibatch takes as many as hold batch_size steps on average.
	size := min(max(l.settings.BatchSize*len(l.samples)/steps, 1), len(l.samples))
	epochs := l.settings.NumEpoch
	// Before the first reward, advantages are nothing but the critic's noise, and following them narrows the search.
	// A cost that every step has is no reward.
	unrewarded := wary && l.Rewards.Squares == 0 || quiet && l.actor.Updates() == 0
	if l.setup.OnlyClones() || unrewarded {
		epochs = 0
	}
	for range epochs {
		for _, minibatch := range l.shuffle(size) {
			l.Descent.Step(rollouts, minibatch)
		}
	}
	l.brake(l.report(stats))
	// The normaliser moves only now, so the update saw what the acting policy saw.
	l.Normalizers.Observe(rollouts)
	if err := l.Networks.Check(); err != nil || l.Stage.Cloner == nil {
		return err
	}
	return l.Stage.Cloner.Epochs(stats)
}

// shuffle returns an epoch's minibatches, of size samples each.
func (l *Learner) shuffle(size int) [][]learn.Sample {
	if l.baseline != nil {
		return l.baseline.Shuffle(l.rollouts, l.samples, size)
	}
	geom.Shuffle(&l.Rand, l.samples)
	l.minibatches = l.minibatches[:0]
	for rest := l.samples; len(rest) >= size; rest = rest[size:] {
		l.minibatches = append(l.minibatches, rest[:size])
	}
	return l.minibatches
}

func (l *Learner) schedule(progress float64, stats learn.Stats) {
	h := &l.settings
	rate := h.LearningRate.At(progress)
	l.critic.Rate = rate
	l.actor.Rate = rate * (1 - l.braking)
	if l.baseline != nil {
		l.baseline.SetRate(rate)
	}
	l.epsilon = float32(h.EpsilonSchedule.At(h.Epsilon, 0.1, progress))
	l.beta = h.Beta.At(progress)
	stats.Add("Policy/Learning Rate", l.actor.Rate, 1)
	stats.Add("Policy/Epsilon", float64(l.epsilon), 1)
	stats.Add("Policy/Beta", float64(l.beta), 1)
}

// report returns the update's mean divergence.
func (l *Learner) report(stats learn.Stats) (divergence float64) {
	var policyLoss float64
	var steps int
	for _, s := range l.sums {
		policyLoss += s.policy
		divergence += s.divergence
		steps += s.steps
		stats.Add("Losses/Value Loss", s.value, s.steps)
		stats.Add("Policy/Entropy", s.entropy, s.steps)
		stats.Add("Policy/KL", s.divergence, s.steps)
		stats.Add("Policy/Clip Fraction", s.clipped, s.steps)
		if l.baseline != nil {
			stats.Add("Losses/Baseline Loss", s.baseline, s.steps)
		}
	}
	stats.Add("Losses/Policy Loss", math.Abs(policyLoss), steps)
	clear(l.sums)
	l.Stage.Report(stats)
	return divergence / float64(max(steps, 1))
}
