// Package sac is soft actor-critic, for continuous, discrete and mixed actions.
//
// Two critics learn Q(s, a) from remembered steps. The actor learns to raise the soft value
//
//	V(s) = E[ min(Q₁, Q₂)(s, a) - α log π(a|s) ]
//
// and each temperature α learns to keep the policy's entropy at a target (loss.go).
// A minibatch is single steps (steps.go) or, with memory, sequences (sequences.go).
package sac

import (
	"cmp"
	"errors"
	"math"

	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/internal/nn"
	"github.com/gymkhana/gymkhana/internal/policy"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/replay"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// headGain starts the policy near uniform, and the values near 0.
const headGain = 0.1

// Learner trains one behaviour with SAC.
type Learner struct {
	*learn.ReplayBase
	setup    learn.Setup
	settings Hyperparameters
	space    *policy.Space
	actor    *learn.Network
	// A critic reads the observation and the axes. It outputs a value for each
	// action of each branch or, without branches, just one.
	critics, targets     [2]*learn.Network
	trunks, targetTrunks [2]*learn.Network // only with memory
	// temperature is nothing but biases: log α for each branch, then for the axes.
	temperature *learn.Network
	workers     []scratch

	// The minibatch in progress.
	steps    []replay.Step
	seed     uint64 // of its draws from the policy
	alphas   []float32
	strength float32 // of the game's own reward
	figures  figures
	// Only with memory.
	sequences []sequence
	entries   []int64
}

// figures holds, for each step of a minibatch, each critic's miss, the soft value and the entropy.
type figures struct {
	misses            [2][]float32
	values, entropies []float32
}

// New returns a learner with random weights and an empty memory.
func (h *Hyperparameters) New(setup learn.Setup) (learn.Learner, error) {
	sharding := learn.FineSharding(h.BatchSize, setup.Network)
	if setup.Network.Body.Memory > 0 {
		if h.NStep > 1 || h.PolicyDelay > 1 {
			return nil, errors.New("n_step and policy_delay must be 1 for sac with memory")
		}
		sharding = learn.NewSharding(h.BatchSize, setup.Network.SequenceLength)
	}
	base := learn.NewReplayBase(setup, sharding, replay.Options{Capacity: h.BufferSize})
	space := base.Brain().Space
	l := &Learner{
		ReplayBase: base, setup: setup, settings: *h, space: space,
		workers: make([]scratch, base.Pool.Workers()), strength: float32(setup.Strength), alphas: make([]float32, len(space.Branches)+1),
	}
	rows := min(l.ChunkRows, h.BatchSize)
	if l.remembers() {
		rows = l.ChunkSamples * (l.burnIn() + setup.Network.SequenceLength + 1)
		l.Descent.AddLoss(l.sequenceLoss)
	} else {
		l.Descent.AddLoss(l.criticLoss)
		l.Descent.AddLoss(l.actorLoss)
	}
	if err := cmp.Or(l.addActor(rows), l.addCritics(rows), l.addTemperature(rows)); err != nil {
		return nil, err
	}
	l.explore()
	return l, l.AddStage(setup, &h.OffPolicy)
}

func (l *Learner) addActor(rows int) (err error) {
	l.actor, err = l.Networks.Add(l.setup.Network.Spec(l.space.PolicySize()), rows, learn.Gain(headGain))
	if err != nil {
		return err
	}
	l.Brain().Actor = l.actor.Weights
	l.Brain().Head = policy.SquashedHead
	return nil
}

func (l *Learner) addCritics(rows int) (err error) {
	spec := l.setup.Network.Spec(0)
	if l.remembers() {
		spec, err = l.addTrunks(rows)
		if err != nil {
			return err
		}
	}
	spec.Outputs = max(l.space.Choices, 1)
	if l.space.Axes > 0 {
		spec.Inputs = append(spec.Inputs, learn.Vector(l.space.Axes))
		spec.Layers = max(spec.Layers, 1) // where the axes meet the observation
	}
	for k := range l.critics {
		l.critics[k], err = l.Networks.Add(spec, rows, learn.Gain(headGain))
		if err != nil {
			return err
		}
		l.targets[k] = l.Networks.AddTarget(l.critics[k], rows)
	}
	return nil
}

func (l *Learner) addTemperature(rows int) (err error) {
	biases := nn.Spec{Inputs: []nn.Input{learn.Vector(1)}, Outputs: len(l.alphas)}
	l.temperature, err = l.Networks.Add(biases, rows, learn.Gain(0))
	if err != nil {
		return err
	}
	for i := range l.logAlphas() {
		l.logAlphas()[i] = float32(math.Log(l.settings.InitEntcoef))
	}
	return nil
}

func (l *Learner) logAlphas() []float32 { return l.temperature.Params[len(l.alphas):] }

// Updates counts the minibatch steps.
func (l *Learner) Updates() int64 { return l.critics[0].Updates() + l.Stage.Updates() }

// Update remembers the rollouts, and takes as many minibatch steps as they pay for.
func (l *Learner) Update(rollouts []*collect.Rollout, progress float64, stats learn.Stats) error {
	h := &l.settings
	l.Remember(rollouts)
	if h.NormalizeRewards {
		l.ScaleRewards(rollouts)
	}
	l.strength = float32(l.setup.Strength * l.Rewards.Factor())
	l.explore()
	rate := h.LearningRate.At(progress)
	l.Networks.SetRate(rate)
	// As in ML-Agents, learning waits for one whole minibatch at least.
	due := l.Memory.UpdatesDue(max(h.BufferInitSteps, int64(h.BatchSize)), h.StepsPerUpdate)
	for range due {
		if !l.setup.OnlyClones() {
			l.step(stats)
		}
		if err := l.TrainStage(l.critics[0].Updates(), stats); err != nil {
			return err
		}
	}
	stats.Add("Policy/Learning Rate", rate, 1)
	return l.Networks.CheckAfter(due)
}

// step is one minibatch step.
func (l *Learner) step(stats learn.Stats) {
	minibatch := l.draw()
	l.AddRewards(l.steps, stats)
	resting := l.critics[0].Updates()%l.settings.PolicyDelay != 0
	l.actor.Resting, l.temperature.Resting = resting, resting
	l.Descent.Step(nil, minibatch)
	if resting {
		return
	}
	share := float32(min(l.settings.Tau*float64(l.settings.PolicyDelay), 1))
	for k := range l.critics {
		l.targets[k].Follow(l.critics[k], share)
		if l.remembers() {
			l.targetTrunks[k].Follow(l.trunks[k], share)
		}
	}
	l.report(stats)
}

// explore sets the share of steps that are held random actions, which falls from all to none over exploration_steps.
func (l *Learner) explore() {
	if l.settings.ExplorationSteps > 0 {
		share := learn.Exploration{Initial: 1, Steps: l.settings.ExplorationSteps}.At(l.Brain().Steps)
		l.Brain().Exploration = policy.Exploration{Epsilon: share, Hold: max(l.settings.Hold, 1)}
	}
}

// Restore takes over a State of a learner with the same settings.
func (l *Learner) Restore(state learn.State) error {
	l.explore()
	return l.ReplayBase.Restore(state)
}

// draw readies a minibatch.
func (l *Learner) draw() []learn.Sample {
	samples := l.settings.BatchSize
	if l.remembers() {
		l.drawSequences()
		samples = len(l.sequences)
	} else {
		l.steps = buffer.Resize(l.steps, samples)
		l.Memory.Draw(l.steps, &l.Rand, l.settings.NStep, float32(l.setup.Gamma), 0)
	}
	l.seed = l.Rand.Uint64()
	for i, logAlpha := range l.logAlphas() {
		l.alphas[i] = exp(logAlpha)
	}
	l.figures.resize(len(l.steps))
	return l.Descent.Numbered(samples)
}

func (f *figures) resize(steps int) {
	f.misses[0] = buffer.Resize(f.misses[0], steps)
	f.misses[1] = buffer.Resize(f.misses[1], steps)
	f.values = buffer.Resize(f.values, steps)
	f.entropies = buffer.Resize(f.entropies, steps)
}

func (l *Learner) report(stats learn.Stats) {
	f := &l.figures
	var loss1, loss2, value, entropy float32
	for i := range l.steps {
		loss1 += f.misses[0][i] * f.misses[0][i]
		loss2 += f.misses[1][i] * f.misses[1][i]
		value += f.values[i]
		entropy += f.entropies[i]
	}
	stats.Add("Losses/Q1 Loss", float64(loss1)/2, len(l.steps))
	stats.Add("Losses/Q2 Loss", float64(loss2)/2, len(l.steps))
	stats.Add("Losses/Policy Loss", math.Abs(float64(value)), len(l.steps))
	stats.Add("Policy/Extrinsic Value Estimate", float64(value), len(l.steps))
	stats.Add("Policy/Entropy", float64(entropy), len(l.steps))
	for b := range l.space.Branches {
		stats.Add("Policy/Discrete Entropy Coeff", float64(l.alphas[b]), 1)
	}
	if l.space.Axes > 0 {
		stats.Add("Policy/Continuous Entropy Coeff", float64(l.alphas[len(l.space.Branches)]), 1)
	}
}
