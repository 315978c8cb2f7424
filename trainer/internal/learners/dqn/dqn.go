// Package dqn is deep Q-learning, with five additions that can be switched on
// one by one: n-step returns, double Q-learning, dueling values, noisy layers
// (noise.go) and prioritised replay. All five together are called rainbow here.
//
// An update draws remembered steps, and moves Q(s, a) toward
//
//	y = r + γ max Q_target(s', ·)
//
// where Q_target is a copy of the network that is renewed now and then.
package dqn

import (
	"math"

	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/nn"
	"github.com/gymkhana/gymkhana/internal/policy"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/replay"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// leastError gives a step that is predicted exactly some chance of being drawn again.
const leastError = 1e-5

// Learner trains one behaviour with DQN.
type Learner struct {
	*learn.ReplayBase
	setup          learn.Setup
	settings       Hyperparameters
	online, target *learn.Network
	noise          *noise         // nil without noisy layers
	trained        *learn.Network // online, or its noisy version
	workers        []scratch

	// The minibatch in progress, with each step's Q(s, a) and y.
	steps           []replay.Step
	values, targets []float32
}

// scratch is one worker's memory.
type scratch struct {
	x, chooser, gradient, action []float32
	forbidden                    []bool
	_                            [64]byte
}

// New returns a learner with random weights and an empty memory.
func (h *Hyperparameters) New(setup learn.Setup) (learn.Learner, error) {
	head, space := policy.ValueHead, brains.Space(setup.Layout)
	if h.Dueling {
		head = policy.DuelingHead
	}
	if err := head.Check(space); err != nil {
		return nil, err
	}
	memory := replay.Options{Capacity: h.BufferSize, Prioritized: h.Prioritized}
	l := &Learner{
		ReplayBase: learn.NewReplayBase(setup, learn.FineSharding(h.BatchSize, setup.Network), memory),
		setup:      setup,
		settings:   *h,
		workers:    make([]scratch, setup.Pool.Workers()),
		steps:      make([]replay.Step, h.BatchSize),
		values:     make([]float32, h.BatchSize),
		targets:    make([]float32, h.BatchSize),
	}
	if err := l.addNetworks(setup.Network.Spec(head.Outputs(space))); err != nil {
		return nil, err
	}
	l.Brain().Actor = l.online.Weights
	l.Brain().Head = head
	l.Descent.AddLoss(l.loss)
	l.explore()
	return l, l.AddStage(setup, &h.OffPolicy)
}

func (l *Learner) addNetworks(spec nn.Spec) (err error) {
	rows := min(l.ChunkRows, l.settings.BatchSize)
	l.online, err = l.Networks.Add(spec, rows, learn.Gain(0.1))
	if err != nil {
		return err
	}
	l.target = l.Networks.AddTarget(l.online, rows)
	l.trained = l.online
	if !l.settings.Noisy {
		return nil
	}
	l.noise, err = newNoise(l.Base, l.online)
	if err != nil {
		return err
	}
	l.trained = &l.noise.noisy
	return nil
}

// Updates counts the minibatch steps.
func (l *Learner) Updates() int64 { return l.online.Updates() + l.Stage.Updates() }

// Update remembers the rollouts, and takes as many minibatch steps as they pay for.
func (l *Learner) Update(rollouts []*collect.Rollout, progress float64, stats learn.Stats) error {
	h := &l.settings
	l.Remember(rollouts)
	if h.NormalizeRewards {
		l.ScaleRewards(rollouts)
	}
	l.Networks.SetRate(h.LearningRate.At(progress))
	due := l.Memory.UpdatesDue(h.BufferInitSteps, h.StepsPerUpdate)
	if l.Updates() == 0 {
		l.explore() // the weights may have come from another model
	}
	for range due {
		if !l.setup.OnlyClones() {
			l.step(progress, stats)
		}
		if err := l.TrainStage(l.online.Updates(), stats); err != nil {
			return err
		}
		l.explore()
	}
	l.Brain().Exploration.Epsilon = h.Exploration.At(l.Brain().Steps)
	stats.Add("Policy/Exploration", l.Brain().Exploration.Epsilon, 1)
	stats.Add("Policy/Learning Rate", l.online.Rate, 1)
	return l.Networks.CheckAfter(due)
}

// step is one minibatch step.
func (l *Learner) step(progress float64, stats learn.Stats) {
	h := &l.settings
	if l.online.Updates()%h.TargetUpdateInterval == 0 {
		l.target.Follow(l.online, 1)
	}
	l.Memory.Draw(l.steps, &l.Rand, h.NStep, float32(l.setup.Gamma), learn.Linear.At(h.PriorityBeta, 1, progress))
	l.AddRewards(l.steps, stats)
	l.Descent.Gradients(nil, l.Descent.Numbered(len(l.steps)))
	if l.noise != nil {
		l.noise.passGradientOn(l.Shards)
	}
	l.Descent.Apply()

	var loss, value float64
	for i, s := range l.steps {
		miss := float64(l.values[i] - l.targets[i])
		loss += miss * miss
		value += float64(l.values[i])
		if h.Prioritized {
			l.Memory.Prioritize(s.From, priority(miss, h.PriorityAlpha))
		}
	}
	stats.Add("Losses/Value Loss", loss, len(l.steps))
	stats.Add("Policy/Extrinsic Value Estimate", value, len(l.steps))
}

// priority returns that of a step. A miss that is not finite ends the run, and until then must not spoil the draws.
func priority(miss, alpha float64) float32 {
	if math.IsNaN(miss) {
		miss = 0
	}
	return float32(replay.Power(min(math.Abs(miss), 1e9)+leastError, alpha))
}

// explore sets how the brain departs from its best action, with new noise after each step.
func (l *Learner) explore() {
	e := &l.Brain().Exploration
	e.Hold = l.settings.Hold
	e.Epsilon = l.settings.Exploration.At(l.Brain().Steps)
	if l.noise != nil {
		l.noise.draw()
		e.Weights = l.noise.noisy.Weights
	}
}

// Restore takes over a State of a learner with the same settings.
func (l *Learner) Restore(state learn.State) error {
	err := l.ReplayBase.Restore(state)
	l.explore()
	return err
}
