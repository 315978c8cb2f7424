// Package ppo is proximal policy optimisation, with ML-Agents' loss.
//
// An update estimates how much better than expected each step turned out
// (advantage.go), then takes several passes of minibatch steps that make the
// better actions likelier, but never by more than a set ratio (loss.go). With
// trainer_type poca it learns for a whole team (team.go).
package ppo

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/nn"
	"github.com/gymkhana/gymkhana/internal/parallel"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/poca"
	"github.com/gymkhana/gymkhana/trainer/internal/rewards/imitate"
	"github.com/gymkhana/gymkhana/trainer/internal/rewards/intrinsic"
)

// valueGain starts the value estimates near zero. At ML-Agents' scale their noise
// drowns a sparse reward, and flag-solo then fails to learn on some seeds.
const valueGain = 0.05

// Learner trains one behaviour with PPO.
type Learner struct {
	*learn.Descent
	settings      config.Behavior
	brain         brains.Brain
	actor, critic *learn.Network // the same one with shared_critic, and with a team's critic
	team          *poca.Critic   // nil for plain PPO
	head          nn.Tensor      // the actor's last weights
	valuesAt      int            // where the values start in a row of the critic's outputs
	signals       []signal
	cloning       *imitate.Cloning // nil without behavioural cloning
	sequence      int              // the most steps in a sample
	workers       []scratch

	// The update in progress.
	rollouts      []*collect.Rollout
	estimates     []estimate // by rollout
	samples       []learn.Sample
	unshuffled    []learn.Sample
	teams         [][]learn.Sample // parts of unshuffled
	mean, scale   float32          // these standardise an advantage
	epsilon, beta float32
	sums          []lossSums // by shard
	estimateTask  func(rollout, worker int)
}

// signal is a source of reward, with a value estimate of its own.
type signal struct {
	gamma, strength     float32
	source              intrinsic.Signal // nil for the game's own reward
	endless             bool             // whether it goes on after a terminated episode
	rewardTag, valueTag string
}

// New returns a learner with random weights.
func New(behavior string, layout *agents.Layout, settings config.Behavior, seed uint64, pool *parallel.Pool) (*Learner, error) {
	return NewImitating(behavior, layout, settings, nil, seed, pool)
}

// NewImitating is New, given the demonstrations that the settings name.
func NewImitating(behavior string, layout *agents.Layout, settings config.Behavior, demos imitate.Library, seed uint64, pool *parallel.Pool) (_ *Learner, err error) {
	l := &Learner{settings: settings, sequence: 1, workers: make([]scratch, pool.Workers())}
	if memory := settings.Network.Memory; memory != nil {
		l.sequence = memory.SequenceLength
	}
	l.Descent = learn.NewDescent(pool, seed, settings.Hyperparameters.BatchSize, l.sequence)
	l.sums, l.estimateTask = make([]lossSums, l.Shards), l.estimate
	l.brain = l.NewBrain(behavior, layout, settings.Network)
	if err := l.addSignals(demos); err != nil {
		return nil, err
	}
	if err = l.addNetworks(); err == nil && settings.Cloning != nil {
		l.cloning, err = imitate.NewCloning(l.brain, settings, demos, geom.Mix(seed, 1), pool)
	}
	return l, err
}

// Linker returns POCA's, if the learner is that.
func (l *Learner) Linker() collect.Linker {
	if cooperates(l.settings) {
		return poca.Linker{}
	}
	return nil
}

func cooperates(settings config.Behavior) bool { return settings.TrainerType == "poca" }

func (l *Learner) addSignals(demos imitate.Library) error {
	add := func(name string, settings *config.Signal, source intrinsic.Signal) {
		l.signals = append(l.signals, signal{
			float32(settings.Gamma), float32(settings.Strength), source, settings == l.settings.RewardSignals.Curiosity || settings == l.settings.RewardSignals.RND,
			"Policy/" + name + " Reward", "Policy/" + name + " Value Estimate",
		})
	}
	signals := l.settings.RewardSignals
	add("Extrinsic", signals.Extrinsic, nil)
	if signals.Curiosity != nil {
		source, err := intrinsic.NewCuriosity(l.Descent, l.brain.Layout, signals.Curiosity)
		if err != nil {
			return err
		}
		add("Curiosity", signals.Curiosity, source)
	}
	if signals.RND != nil {
		source, err := intrinsic.NewRND(l.Descent, l.brain.Layout, signals.RND)
		if err != nil {
			return err
		}
		add("Rnd", signals.RND, source)
	}
	if signals.GAIL != nil {
		source, err := imitate.NewGAIL(l.Descent, l.brain, signals.GAIL, demos)
		if err != nil {
			return err
		}
		add("Gail", signals.GAIL, source)
	}
	return nil
}

func (l *Learner) addNetworks() (err error) {
	layout, outputs := l.brain.Layout, l.brain.Space.PolicySize()
	if l.settings.Hyperparameters.SharedCritic {
		if cooperates(l.settings) {
			return errors.New("poca's critic sees the whole team, so the actor cannot share it; remove shared_critic")
		}
		l.valuesAt, outputs = outputs, outputs+len(l.signals)
	}
	// Small logits and means start the policy near uniform; each deviation starts at exactly 1.
	gain := func(output int) float64 {
		switch {
		case output < layout.Choices():
			return 0.1
		case output < layout.Choices()+len(layout.Axes):
			return 0.2
		case output < l.brain.Space.PolicySize():
			return 0
		}
		return valueGain
	}
	if l.actor, err = l.Add(learn.Body(layout, l.settings.Network, outputs), l.ChunkRows, gain); err != nil {
		return err
	}
	tensors := l.actor.Net.Tensors()
	l.brain.Actor, l.critic, l.head = l.actor.Weights, l.actor, tensors[len(tensors)-2]
	l.AddLoss(l.actorLoss)
	if l.valuesAt > 0 {
		return nil
	}
	if cooperates(l.settings) {
		l.AddLoss(l.teamLoss)
		l.team, err = poca.New(l.Descent, l.brain, l.settings.Network, len(l.signals), valueGain)
		return err
	}
	gain = func(int) float64 { return valueGain }
	if l.critic, err = l.Add(learn.Body(layout, l.settings.Network, len(l.signals)), l.ChunkRows, gain); err != nil {
		return err
	}
	l.brain.Critic = l.critic.Weights
	l.AddLoss(l.criticLoss)
	return nil
}

// Brain returns the brain that is being trained.
func (l *Learner) Brain() brains.Brain { return l.brain }

// Appetite returns buffer_size.
func (l *Learner) Appetite() int { return l.settings.Hyperparameters.BufferSize }

// Updates counts the minibatch steps.
func (l *Learner) Updates() int64 {
	if l.cloning != nil {
		return l.actor.Updates() + l.cloning.Updates()
	}
	return l.actor.Updates()
}

// Update learns from one buffer of steps.
func (l *Learner) Update(rollouts []*collect.Rollout, progress float64, stats learn.Stats) error {
	h := l.settings.Hyperparameters
	l.schedule(progress, stats)
	steps := l.estimateAll(rollouts, stats)
	// Sequences may be short, so a minibatch takes as many as hold batch_size steps on average.
	size := min(max(h.BatchSize*len(l.samples)/steps, 1), len(l.samples))
	epochs := h.NumEpoch
	if l.cloning != nil && !slices.ContainsFunc(l.signals, func(s signal) bool { return s.strength != 0 }) {
		epochs = 0 // with no reward the advantages are only the critic's noise, which would undo the cloning
	}
	for range epochs {
		if l.team != nil {
			l.shuffleTeams()
		} else {
			geom.Shuffle(&l.Rand, l.samples)
		}
		for rest := l.samples; len(rest) >= size; rest = rest[size:] {
			l.Step(rollouts, rest[:size])
		}
	}
	l.report(stats)
	// The normaliser moves only now, so the update saw what the acting policy saw.
	l.Observe(rollouts)
	if l.cloning != nil {
		return cmp.Or(l.Check(), l.cloning.Update(stats))
	}
	return l.Check()
}

// State describes the learner, sharing its memory.
func (l *Learner) State() learn.State {
	state := l.Descent.State()
	if l.cloning != nil {
		state.Cloning = new(l.cloning.State())
	}
	return state
}

// Restore takes over a State of a learner with the same settings.
func (l *Learner) Restore(state learn.State) error {
	if l.cloning != nil && state.Cloning != nil {
		if err := l.cloning.Restore(*state.Cloning); err != nil {
			return err
		}
	}
	return l.Descent.Restore(state)
}

func (l *Learner) schedule(progress float64, stats learn.Stats) {
	h := l.settings.Hyperparameters
	rate := h.LearningRateSchedule.At(h.LearningRate, 1e-10, progress)
	l.actor.Rate, l.critic.Rate = rate, rate
	if l.team != nil {
		l.team.SetRate(rate)
	}
	l.epsilon = float32(h.EpsilonSchedule.At(h.Epsilon, 0.1, progress))
	l.beta = float32(h.BetaSchedule.At(h.Beta, 1e-5, progress))
	stats.Add("Policy/Learning Rate", rate, 1)
	stats.Add("Policy/Epsilon", float64(l.epsilon), 1)
	stats.Add("Policy/Beta", float64(l.beta), 1)
}

func (l *Learner) report(stats learn.Stats) {
	var policy float64
	var steps int
	for _, s := range l.sums {
		policy, steps = policy+s.policy, steps+s.steps
		stats.Add("Losses/Value Loss", s.value, s.steps)
		stats.Add("Policy/Entropy", s.entropy, s.steps)
		stats.Add("Policy/KL", s.divergence, s.steps)
		stats.Add("Policy/Clip Fraction", s.clipped, s.steps)
		if l.team != nil {
			stats.Add("Losses/Baseline Loss", s.baseline, s.steps)
		}
	}
	stats.Add("Losses/Policy Loss", math.Abs(policy), steps)
	clear(l.sums)
	for _, s := range l.signals {
		if s.source != nil {
			s.source.Report(stats)
		}
	}
}
