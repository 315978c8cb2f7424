package imitate

import (
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/internal/policy"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// maxLogit caps a step's reward at about 16, which is -log(1e-7).
const maxLogit = 16

// GAIL is generative adversarial imitation, a reward signal. A discriminator
// estimates the chance D that a step is from the demonstration, and the reward
// is -log(1 - D).
//
// A discriminator that is too sure pays nothing to learn from. So it trains on
// blends of the agent's steps and the demonstration's, each labelled with the
// share of the latter (mixup), which keeps a slope between the two.
func GAIL(settings *config.Signal, network learn.Architecture, demos Library) learn.Signal {
	return learn.Signal{
		Name: "Gail", Gamma: float32(settings.Gamma), Strength: float32(settings.Strength),
		New: func(base *learn.Base) (learn.Rewarder, error) { return newGAIL(base, settings, network, demos) },
	}
}

type gail struct {
	discriminator *learn.Network
	normalizer    *policy.Normalizer
	brain         brains.Brain
	shown         *collect.Rollout
	useActions    bool
	workers       []gailScratch
	// By shard: the loss, and D on the agent's own steps and on the demonstration's.
	loss, own, expert learn.ShardMeans
}

type gailScratch struct{ x, other, labels, results []float32 }

func newGAIL(base *learn.Base, settings *config.Signal, network learn.Architecture, demos Library) (g *gail, err error) {
	g = &gail{
		normalizer: base.Normalizers.Add(network),
		brain:      base.Brain(),
		useActions: settings.UseActions,
		workers:    make([]gailScratch, base.Pool.Workers()),
		loss:       make(learn.ShardMeans, base.Shards),
		own:        make(learn.ShardMeans, base.Shards),
		expert:     make(learn.ShardMeans, base.Shards),
	}
	g.shown, err = demos.rollout(settings.DemoPath, g.brain)
	if err != nil {
		return nil, err
	}
	spec := network.Spec(1)
	if g.useActions {
		spec.Inputs = append(spec.Inputs, learn.Vector(g.brain.Space.EncodedSize()))
	}
	g.discriminator, err = base.Networks.Add(spec, base.ChunkRows, learn.Gain(0.2))
	if err != nil {
		return nil, err
	}
	g.discriminator.Rate = settings.LearningRate
	base.Descent.AddLoss(g.train)
	return g, nil
}

// appendStep appends what the discriminator sees of a step: the observation
// and, with use_actions, each branch one-hot and the axes as the scene got them.
func (g *gail) appendStep(dst []float32, r *collect.Rollout, row int32) []float32 {
	start := len(dst)
	dst = r.AppendObservation(dst, row)
	if g.normalizer != nil {
		g.normalizer.Apply(dst[start:], dst[start:])
	}
	if !g.useActions {
		return dst
	}
	end := len(dst)
	dst = buffer.Resize(dst, end+g.brain.Space.EncodedSize())
	g.brain.Space.Encode(dst[end:], r.Action(row), g.brain.Head.Played)
	return dst
}

// gather writes the chunk's steps into the worker's x, with zeros for padding.
func (g *gail) gather(c *learn.Chunk) *gailScratch {
	w := &g.workers[c.Worker]
	w.x = w.x[:0]
	for _, step := range c.Steps {
		if step.Padding() {
			w.x = append(w.x, make([]float32, g.discriminator.Net.InputSize())...)
		} else {
			w.x = g.appendStep(w.x, c.Rollouts[step.Rollout], step.Row)
		}
	}
	w.results = buffer.Zeros(w.results, len(c.Steps))
	return w
}

// softplus is log(1 + e^x), which is -log(1 - D) for D's logit.
func softplus(x float32) float64 {
	return float64(max(x, 0)) + geom.Log(1+geom.Exp(-float64(max(x, -x))))
}

// Rewards returns -log(1 - D) for each step.
func (g *gail) Rewards(c *learn.Chunk) []float32 {
	w := g.gather(c)
	for i, logit := range g.discriminator.Forward(c, w.x, len(c.Steps)) {
		w.results[i] = float32(softplus(min(logit, maxLogit)))
	}
	return w.results
}

func (g *gail) train(c *learn.Chunk) {
	w := g.gather(c)
	width := g.discriminator.Net.InputSize()
	w.labels = buffer.Zeros(w.labels, len(c.Steps))
	for i, step := range c.Steps {
		// Chance follows from the step, so it is the same on any thread and after a resume.
		chance := geom.Rand(geom.Mix(uint64(g.discriminator.Updates()), uint64(step.Rollout), uint64(step.Row)))
		share := float32(min(max(chance.Range(-0.25, 1.25), 0), 1)) // a sixth are pure at each end
		w.other = g.appendStep(w.other[:0], g.shown, int32(chance.Int(len(g.shown.Rows))))
		w.labels[i] = share
		x := w.x[i*width:][:width]
		for j, shown := range w.other {
			x[j] = float32((1-share)*x[j]) + float32(share*shown)
		}
	}
	for i, logit := range g.discriminator.Forward(c, w.x, len(c.Steps)) {
		if c.Steps[i].Padding() {
			continue
		}
		label, reward := w.labels[i], softplus(logit)
		estimate := geom.Exp(float64(logit) - reward)
		w.results[i] = c.Weight * (float32(estimate) - label)
		g.loss[c.Shard].Add(reward - float64(label*logit))
		switch label {
		case 0:
			g.own[c.Shard].Add(estimate)
		case 1:
			g.expert[c.Shard].Add(estimate)
		}
	}
	g.discriminator.Backward(c, w.results)
}

// Report adds the loss and the estimates since the last call to stats.
func (g *gail) Report(stats learn.Stats) {
	g.loss.Report(stats, "Losses/GAIL Loss")
	g.own.Report(stats, "Policy/GAIL Policy Estimate")
	g.expert.Report(stats, "Policy/GAIL Expert Estimate")
}
