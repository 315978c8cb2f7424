package imitate

import (
	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/internal/nn"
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
type GAIL struct {
	discriminator *learn.Network
	normalizer    *policy.Normalizer
	layout        *agents.Layout
	shown         *collect.Rollout
	useActions    bool
	workers       []gailScratch
	// By shard: the loss, and D on the agent's own steps and on the demonstration's.
	loss, own, expert []learn.Mean
}

type gailScratch struct{ x, other, labels, results []float32 }

// NewGAIL adds the signal's network and loss to a learner's descent.
func NewGAIL(d *learn.Descent, brain brains.Brain, settings *config.Signal, demos Library) (g *GAIL, err error) {
	layout := brain.Layout
	g = &GAIL{
		normalizer: d.AddNormalizer(settings.Network.Normalize, layout.ObservationSize()),
		layout:     layout, useActions: settings.UseActions, workers: make([]gailScratch, d.Pool.Workers()),
		loss: make([]learn.Mean, d.Shards), own: make([]learn.Mean, d.Shards), expert: make([]learn.Mean, d.Shards),
	}
	if g.shown, err = demos.rollout(settings.DemoPath, brain); err != nil {
		return nil, err
	}
	spec := learn.Body(layout, settings.Network, 1)
	if g.useActions {
		spec.Inputs = append(spec.Inputs, nn.Input{Kind: nn.Vector, Shape: []int{layout.Choices() + len(layout.Axes)}})
	}
	if g.discriminator, err = d.Add(spec, d.ChunkRows, func(int) float64 { return 0.2 }); err != nil {
		return nil, err
	}
	g.discriminator.Rate = settings.LearningRate
	d.AddLoss(g.train)
	return g, nil
}

// appendStep appends what the discriminator sees of a step: the observation
// and, with use_actions, each branch one-hot and the axes as the scene got them.
func (g *GAIL) appendStep(dst []float32, r *collect.Rollout, row int32) []float32 {
	start := len(dst)
	if dst = r.AppendObservation(dst, row); g.normalizer != nil {
		g.normalizer.Apply(dst[start:], dst[start:])
	}
	if !g.useActions {
		return dst
	}
	action := r.Action(row)
	for b, branch := range g.layout.Branches {
		dst = append(dst, make([]float32, len(branch))...)
		dst[len(dst)-len(branch)+int(action[b])] = 1
	}
	for _, draw := range action[len(g.layout.Branches):] {
		dst = append(dst, min(max(draw/policy.AxisRange, -1), 1))
	}
	return dst
}

// gather writes the chunk's steps into the worker's x, with zeros for padding.
func (g *GAIL) gather(c *learn.Chunk) *gailScratch {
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
func (g *GAIL) Rewards(c *learn.Chunk) []float32 {
	w := g.gather(c)
	for i, logit := range g.discriminator.Forward(c, w.x, len(c.Steps)) {
		w.results[i] = float32(softplus(min(logit, maxLogit)))
	}
	return w.results
}

func (g *GAIL) train(c *learn.Chunk) {
	w, width := g.gather(c), g.discriminator.Net.InputSize()
	w.labels = buffer.Zeros(w.labels, len(c.Steps))
	for i, step := range c.Steps {
		// Chance follows from the step, so it is the same on any thread and after a resume.
		chance := geom.Rand(geom.Mix(uint64(g.discriminator.Updates()), uint64(step.Rollout), uint64(step.Row)))
		share := float32(min(max(chance.Range(-0.25, 1.25), 0), 1)) // a sixth are pure at each end
		w.other, w.labels[i] = g.appendStep(w.other[:0], g.shown, int32(chance.Int(len(g.shown.Rows)))), share
		x := w.x[i*width:][:width]
		for j, shown := range w.other {
			x[j] = float32((1-share)*x[j]) + float32(share*shown)
		}
	}
	add := func(shards []learn.Mean, value float64) {
		shards[c.Shard] = learn.Mean{Sum: shards[c.Shard].Sum + value, Count: shards[c.Shard].Count + 1}
	}
	for i, logit := range g.discriminator.Forward(c, w.x, len(c.Steps)) {
		if c.Steps[i].Padding() {
			continue
		}
		label, reward := w.labels[i], softplus(logit)
		estimate := geom.Exp(float64(logit) - reward)
		w.results[i] = c.Weight * (float32(estimate) - label)
		switch add(g.loss, reward-float64(label*logit)); label {
		case 0:
			add(g.own, estimate)
		case 1:
			add(g.expert, estimate)
		}
	}
	g.discriminator.Backward(c, w.results)
}

// Report adds the loss and the estimates since the last call to stats.
func (g *GAIL) Report(stats learn.Stats) {
	report(stats, "Losses/GAIL Loss", g.loss)
	report(stats, "Policy/GAIL Policy Estimate", g.own)
	report(stats, "Policy/GAIL Expert Estimate", g.expert)
}
