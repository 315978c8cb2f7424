package gradient

import (
	"cmp"
	"math"
	"slices"

	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/replay"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// usualSteps is a guess at the steps in an update's episodes, which decides how many threads can share it.
const usualSteps = 1024

// episodic learns from batches of whole episodes, by REINFORCE or the cross-entropy method.
type episodic struct {
	*learn.ReplayBase
	setup    learn.Setup
	settings episodicSettings
	actor    *learn.Network
	weigh    func(*episodic) // fills chosen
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

func newEpisodic(setup learn.Setup, h episodicSettings, weigh func(*episodic)) (learn.Learner, error) {
	base := learn.NewReplayBase(setup, learn.FineSharding(usualSteps, setup.Network), replay.Options{Capacity: h.bufferSize, Episodes: true})
	actor, err := base.Networks.Add(setup.Network.Spec(base.Brain().Space.PolicySize()), base.ChunkRows, learn.Gain(headGain))
	if err != nil {
		return nil, err
	}
	base.Brain().Actor = actor.Weights
	l := &episodic{ReplayBase: base, setup: setup, settings: h, actor: actor, weigh: weigh, workers: make([]scratch, base.Pool.Workers())}
	l.Descent.AddLoss(l.loss)
	return l, nil
}

// reinforce weighs each action by the return that followed it. The batch's mean
// return is the baseline, and its deviation the unit.
func (l *episodic) reinforce() {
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
func (l *episodic) crossEntropy(eliteFraction float64) {
	slices.SortStableFunc(l.episodes, func(a, b episode) int { return cmp.Compare(b.score, a.score) })
	elite := max(int(math.Round(eliteFraction*float64(len(l.episodes)))), 1)
	for _, e := range l.episodes[:elite] {
		if e.score == l.episodes[len(l.episodes)-1].score {
			break
		}
		for _, s := range l.steps[e.start:e.end] {
			l.chosen = append(l.chosen, step{s.entry, 1})
		}
	}
}

// Updates counts the gradient steps.
func (l *episodic) Updates() int64 { return l.actor.Updates() }

// Update remembers the rollouts, and learns once enough episodes have ended.
func (l *episodic) Update(rollouts []*collect.Rollout, progress float64, stats learn.Stats) error {
	h := &l.settings
	l.Remember(rollouts)
	if l.Memory.Episodes() < h.episodesPerUpdate {
		return nil
	}
	l.steps = l.steps[:0]
	l.episodes = l.episodes[:0]
	l.chosen = l.chosen[:0]
	l.Memory.TakeEpisodes(l.addEpisode)
	if len(l.episodes) > 0 {
		l.weigh(l)
	}
	if len(l.chosen) == 0 {
		return nil
	}
	l.actor.Rate = h.learningRate.At(progress)
	l.beta = h.beta.At(progress)
	l.terms = buffer.Zeros(l.terms, len(l.chosen))
	for range h.epochs {
		l.Descent.Step(nil, l.Descent.Numbered(len(l.chosen)))
	}
	report(stats, l.terms, l.actor.Rate)
	return l.Networks.Check()
}

// addEpisode works out each step's return,  G = r + γG,  from the last step back.
func (l *episodic) addEpisode(entries []int64) {
	start, g := len(l.steps), 0.0
	for _, entry := range entries {
		g = l.setup.Strength*float64(l.Memory.Outcome(entry).Reward) + l.setup.Gamma*g
		l.steps = append(l.steps, step{entry, g})
	}
	l.episodes = append(l.episodes, episode{start, len(l.steps), g})
}

func (l *episodic) loss(c *learn.Chunk) {
	w := &l.workers[c.Worker]
	layout := l.Brain().Layout
	steps := l.chosen[c.First():][:len(c.Steps)]
	w.x, w.forbidden = w.x[:0], w.forbidden[:0]
	for _, s := range steps {
		w.x = l.AppendInput(w.x, s.entry)
		w.forbidden = l.Memory.AppendMask(w.forbidden, s.entry)
	}
	outputs := l.actor.Forward(c, w.x, len(steps))
	width := l.Brain().Space.PolicySize()
	w.policy.Set(l.Brain().Space, outputs, width, w.forbidden)
	w.gradient = buffer.Zeros(w.gradient, len(outputs))
	for i, s := range steps {
		w.action = l.Memory.AppendAction(w.action[:0], s.entry)
		l.terms[c.First()+i] = w.policyGradient(layout, i, w.gradient[i*width:], w.action, float32(s.weight), l.beta, c.Weight)
	}
	l.actor.Backward(c, w.gradient)
}
