package gradient

import (
	"cmp"
	"math"
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/internal/parallel"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// usualSteps is a guess at the steps in an update's episodes, which decides how many threads can share it.
const usualSteps = 1024

// Episodic learns from batches of whole episodes, by REINFORCE or the cross-entropy method.
type Episodic struct {
	learn.Remembering
	settings config.Hyperparameters
	reward   config.Signal
	actor    *learn.Network
	weigh    func()
	workers  []scratch

	// The update in progress.
	steps    []step
	episodes []episode
	chosen   []step
	terms    []terms
	beta     float32
}

// step is an entry of the memory, with its return, and later its weight.
type step struct {
	entry  int64
	weight float64
}

// episode is a range of the steps, with its discounted return.
type episode struct {
	start, end int
	score      float64
}

// NewEpisodic returns a learner for the trainer type reinforce or cem, with random weights.
func NewEpisodic(behavior string, layout *agents.Layout, settings config.Behavior, seed uint64, pool *parallel.Pool) (l *Episodic, err error) {
	l = &Episodic{
		Remembering: learn.NewRemembering(behavior, layout, settings, seed, pool, usualSteps),
		settings:    settings.Hyperparameters, reward: *settings.RewardSignals.Extrinsic, workers: make([]scratch, pool.Workers()),
	}
	if l.weigh = l.reinforce; settings.TrainerType == "cem" {
		l.weigh = l.crossEntropy
	}
	if l.actor, err = l.Add(learn.Body(layout, settings.Network, l.Brain().Space.PolicySize()), l.ChunkRows, smallHead); err != nil {
		return nil, err
	}
	l.Brain().Actor = l.actor.Weights
	l.AddLoss(l.loss)
	return l, nil
}

// reinforce weighs each action by the return that followed it. The batch's mean
// return is the baseline, and its deviation the unit.
func (l *Episodic) reinforce() {
	var mean, variance float64
	for _, s := range l.steps {
		mean += s.weight / float64(len(l.steps))
	}
	for _, s := range l.steps {
		variance += (s.weight - mean) * (s.weight - mean) / float64(len(l.steps))
	}
	for _, s := range l.steps {
		l.chosen = append(l.chosen, step{s.entry, (s.weight - mean) / (math.Sqrt(variance) + 1e-8)})
	}
}

// crossEntropy imitates the best episodes: their actions weigh 1, and the rest are dropped.
// Those that are no better than the worst count as the rest.
func (l *Episodic) crossEntropy() {
	slices.SortStableFunc(l.episodes, func(a, b episode) int { return cmp.Compare(b.score, a.score) })
	elite := max(int(math.Round(l.settings.EliteFraction*float64(len(l.episodes)))), 1)
	for _, e := range l.episodes[:elite] {
		if e.score == l.episodes[len(l.episodes)-1].score {
			break
		}
		for _, s := range l.steps[e.start:e.end] {
			l.chosen = append(l.chosen, step{s.entry, 1})
		}
	}
}

// Appetite is 1, so that an update comes as soon as its last episode ends.
func (l *Episodic) Appetite() int { return 1 }

// Updates counts the gradient steps.
func (l *Episodic) Updates() int64 { return l.actor.Updates() }

// Update remembers the rollouts, and learns once enough episodes have ended.
func (l *Episodic) Update(rollouts []*collect.Rollout, progress float64, stats learn.Stats) error {
	h := &l.settings
	l.Memory.Add(rollouts)
	l.Observe(rollouts)
	if l.Memory.Episodes() < h.EpisodesPerUpdate {
		return nil
	}
	l.steps, l.episodes, l.chosen = l.steps[:0], l.episodes[:0], l.chosen[:0]
	if l.Memory.TakeEpisodes(l.addEpisode); len(l.episodes) > 0 {
		l.weigh()
	}
	if len(l.chosen) == 0 {
		return nil
	}
	l.actor.Rate, l.beta = h.LearningRateSchedule.At(h.LearningRate, 1e-10, progress), float32(h.BetaSchedule.At(h.Beta, 1e-5, progress))
	l.terms = buffer.Zeros(l.terms, len(l.chosen))
	for range max(h.NumEpoch, 1) {
		l.Step(nil, l.Numbered(len(l.chosen)))
	}
	report(stats, l.terms, l.actor.Rate)
	return l.Check()
}

// addEpisode works out each step's return,  G = r + γG,  from the last step back.
func (l *Episodic) addEpisode(entries []int64) {
	start, g := len(l.steps), 0.0
	for _, entry := range entries {
		g = l.reward.Strength*float64(l.Memory.Outcome(entry).Reward) + l.reward.Gamma*g
		l.steps = append(l.steps, step{entry, g})
	}
	l.episodes = append(l.episodes, episode{start, len(l.steps), g})
}

func (l *Episodic) loss(c *learn.Chunk) {
	w, layout, steps := &l.workers[c.Worker], l.Brain().Layout, l.chosen[c.First():][:len(c.Steps)]
	w.x, w.forbidden = w.x[:0], w.forbidden[:0]
	for _, s := range steps {
		w.x, w.forbidden = l.AppendInput(w.x, s.entry), l.Memory.AppendMask(w.forbidden, s.entry)
	}
	outputs, width := l.actor.Forward(c, w.x, len(steps)), l.Brain().Space.PolicySize()
	w.policy.Set(l.Brain().Space, outputs, width, w.forbidden)
	w.gradient = buffer.Zeros(w.gradient, len(outputs))
	for i, s := range steps {
		w.action = l.Memory.AppendAction(w.action[:0], s.entry)
		l.terms[c.First()+i] = w.push(layout, i, w.gradient[i*width:], w.action, float32(s.weight), l.beta, c.Weight)
	}
	l.actor.Backward(c, w.gradient)
}
