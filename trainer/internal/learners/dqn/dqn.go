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

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/parallel"
	"github.com/gymkhana/gymkhana/internal/policy"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/replay"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// leastError gives a step that is predicted exactly some chance of being drawn again.
const leastError = 1e-5

// Learner trains one behaviour with DQN.
type Learner struct {
	learn.Remembering
	settings       config.Hyperparameters
	reward         config.Signal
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
func New(behavior string, layout *agents.Layout, settings config.Behavior, seed uint64, pool *parallel.Pool) (l *Learner, err error) {
	h, head := settings.Hyperparameters, policy.ValueHead
	if h.Dueling {
		head = policy.DuelingHead
	}
	if err := head.Check(brains.Space(layout)); err != nil {
		return nil, err
	}
	l = &Learner{
		Remembering: learn.NewRemembering(behavior, layout, settings, seed, pool, h.BatchSize),
		settings:    h, reward: *settings.RewardSignals.Extrinsic, workers: make([]scratch, pool.Workers()),
		steps: make([]replay.Step, h.BatchSize), values: make([]float32, h.BatchSize), targets: make([]float32, h.BatchSize),
	}
	rows := min(l.ChunkRows, h.BatchSize)
	if l.online, err = l.Add(learn.Body(layout, settings.Network, head.Outputs(brains.Space(layout))), rows, func(int) float64 { return 0.1 }); err != nil {
		return nil, err
	}
	l.target, l.trained = l.AddTarget(l.online, rows), l.online
	l.Brain().Actor, l.Brain().Head = l.online.Weights, head
	if h.Noisy {
		if l.noise, err = newNoise(l.Descent, l.online); err != nil {
			return nil, err
		}
		l.trained = &l.noise.noisy
	}
	l.AddLoss(l.loss)
	l.explore()
	return l, nil
}

// Appetite returns steps_per_update, rounded up.
func (l *Learner) Appetite() int { return int(math.Ceil(l.settings.StepsPerUpdate)) }

// Updates counts the minibatch steps.
func (l *Learner) Updates() int64 { return l.online.Updates() }

// Update remembers the rollouts, and takes as many minibatch steps as they pay for.
func (l *Learner) Update(rollouts []*collect.Rollout, progress float64, stats learn.Stats) error {
	h := &l.settings
	l.Memory.Add(rollouts)
	l.Observe(rollouts)
	l.online.Rate = h.LearningRateSchedule.At(h.LearningRate, 1e-10, progress)
	due := l.Memory.UpdatesDue(h.BufferInitSteps, h.StepsPerUpdate)
	if l.Updates() == 0 {
		l.explore() // the weights may have come from another model
	}
	for range due {
		l.step(progress, stats)
	}
	l.Brain().Exploration.Epsilon = h.Exploration.At(l.Brain().Steps)
	stats.Add("Policy/Exploration", l.Brain().Exploration.Epsilon, 1)
	stats.Add("Policy/Learning Rate", l.online.Rate, 1)
	return l.CheckAfter(due)
}

// step is one minibatch step.
func (l *Learner) step(progress float64, stats learn.Stats) {
	h := &l.settings
	if l.Updates()%h.TargetUpdateInterval == 0 {
		l.target.Follow(l.online, 1)
	}
	l.Memory.Draw(l.steps, &l.Rand, h.NStep, float32(l.reward.Gamma), config.Linear.At(h.PriorityBeta, 1, progress))
	l.Gradients(nil, l.Numbered(len(l.steps)))
	if l.noise != nil {
		l.noise.passGradientOn(l.Shards)
	}
	l.Apply()
	l.explore()

	var loss, value float64
	for i, s := range l.steps {
		miss := float64(l.values[i] - l.targets[i])
		loss, value = loss+miss*miss, value+float64(l.values[i])
		if h.Prioritized {
			// A miss that is not finite ends the run, and until then must not spoil the draws.
			l.Memory.Prioritize(s.From, float32(replay.Power(min(finite(math.Abs(miss)), 1e9)+leastError, h.PriorityAlpha)))
		}
	}
	stats.Add("Losses/Value Loss", loss, len(l.steps))
	stats.Add("Policy/Extrinsic Value Estimate", value, len(l.steps))
}

func finite(x float64) float64 {
	if math.IsNaN(x) {
		return 0
	}
	return x
}

// explore sets how the brain departs from its best action, with new noise after each step.
func (l *Learner) explore() {
	e := &l.Brain().Exploration
	if e.Epsilon = l.settings.Exploration.At(l.Brain().Steps); l.noise != nil {
		l.noise.draw()
		e.Weights = l.noise.noisy.Weights
	}
}

// Restore takes over a State of a learner with the same settings.
func (l *Learner) Restore(state learn.State) error {
	err := l.Remembering.Restore(state)
	l.explore()
	return err
}
