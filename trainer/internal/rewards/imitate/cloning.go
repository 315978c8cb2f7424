package imitate

import (
	"cmp"
	"math"

	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/internal/policy"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// margin is how far cloning raises a demonstrated action's value above the others, as in DQfD.
const margin = 0.8

// Cloning is behavioural cloning. It trains the actor on the demonstration, with an optimiser of its own.
//
// Its loss is the cross-entropy of each branch plus the squared error of each
// axis's mean. An axis's deviation is left to the learner, so that it still explores.
// Action values have a scale of their own, so for them the loss is a hinge.
type Cloning struct {
	*learn.Base
	settings          config.Cloning
	rate              float64 // at the start
	actor             *learn.Network
	shown             []*collect.Rollout
	samples, shuffled []learn.Sample
	workers           []cloningScratch
	losses            learn.ShardMeans
}

type cloningScratch struct {
	x, gradient, losses []float32
	forbidden           []bool
	policy              policy.Distribution
}

// NewCloning returns the cloning of a learner, whose brain must have its actor.
func NewCloning(learner *learn.Base, setup learn.Setup, settings config.Cloning, defaults learn.CloningDefaults, demos Library) (*Cloning, error) {
	shown, err := demos.rollout(settings.DemoPath, learner.Brain())
	if err != nil {
		return nil, err
	}
	settings.BatchSize = cmp.Or(settings.BatchSize, defaults.BatchSize)
	settings.NumEpoch = cmp.Or(settings.NumEpoch, defaults.NumEpoch)
	base := learner.Sibling(geom.Mix(setup.Seed, 1), learn.NewSharding(settings.BatchSize, setup.Network.SequenceLength).Fitting(setup.Network))
	c := &Cloning{
		Base:     base,
		settings: settings,
		rate:     settings.Strength * defaults.LearningRate,
		actor:    base.Networks.AddShared(base.Brain().Actor, base.ChunkRows),
		shown:    []*collect.Rollout{shown},
		samples:  cutSequences(shown, setup.Network.SequenceLength),
		workers:  make([]cloningScratch, base.Pool.Workers()),
		losses:   make(learn.ShardMeans, base.Shards),
	}
	c.Descent.AddLoss(c.loss)
	return c, nil
}

// cutSequences cuts each episode of a demonstration into samples of at most length.
func cutSequences(shown *collect.Rollout, length int) []learn.Sample {
	var samples []learn.Sample
	for row := range shown.Rows {
		if row == 0 || shown.Rows[row-1].Next == collect.None || int(samples[len(samples)-1].Length) == length {
			samples = append(samples, learn.Sample{Step: learn.Step{Row: int32(row)}})
		}
		samples[len(samples)-1].Length++
	}
	return samples
}

// schedule sets a rate that falls to nothing by the step that the settings give, and reports whether any is left.
func (c *Cloning) schedule() bool {
	c.actor.Rate = c.rate
	if c.settings.Steps > 0 {
		c.actor.Rate = learn.Linear.At(c.rate, 0, float64(c.Brain().Steps)/float64(c.settings.Steps))
	}
	return c.actor.Rate > 0
}

// samplesFor returns the number of samples that hold about so many steps.
func (c *Cloning) samplesFor(wanted int) int {
	steps := len(c.shown[0].Rows)
	return max(min(wanted, steps)*len(c.samples)/steps, 1)
}

// Epochs takes num_epoch passes over samples_per_update of the demonstration.
func (c *Cloning) Epochs(stats learn.Stats) error {
	if !c.schedule() {
		return nil
	}
	perEpoch := c.samplesFor(cmp.Or(c.settings.SamplesPerUpdate, math.MaxInt))
	size := min(c.samplesFor(c.settings.BatchSize), perEpoch)
	c.shuffled = append(c.shuffled[:0], c.samples...)
	for range c.settings.NumEpoch {
		geom.Shuffle(&c.Rand, c.shuffled)
		for rest := c.shuffled[:perEpoch]; len(rest) >= size; rest = rest[size:] {
			c.Descent.Step(c.shown, rest[:size])
		}
	}
	c.losses.Report(stats, cloningTag)
	return c.Networks.Check()
}

const cloningTag = "Losses/Pretraining Loss"

// Step takes one step on a minibatch that is drawn with replacement.
func (c *Cloning) Step(stats learn.Stats) error {
	if !c.schedule() {
		return nil
	}
	c.shuffled = c.shuffled[:0]
	for range c.samplesFor(c.settings.BatchSize) {
		c.shuffled = append(c.shuffled, c.samples[c.Rand.Int(len(c.samples))])
	}
	c.Descent.Step(c.shown, c.shuffled)
	c.losses.Report(stats, cloningTag)
	return c.Networks.CheckAfter(1)
}

// Updates counts the minibatch steps.
func (c *Cloning) Updates() int64 { return c.actor.Updates() }

func (c *Cloning) loss(chunk *learn.Chunk) {
	w, brain := &c.workers[chunk.Worker], c.Brain()
	width := c.actor.Net.OutputSize()
	w.x = chunk.AppendObservations(w.x[:0], brain.Normalizer, false)
	w.forbidden = chunk.AppendMasks(w.forbidden[:0])
	// Each sequence starts with an empty memory.
	outputs := c.actor.Pass(chunk.Worker).ForwardSequence(c.actor.Weights, w.x, len(chunk.Steps)/chunk.Sequences, chunk.Sequences, nil)
	if !brain.Head.HasActionValues() {
		w.policy.Set(brain.Space, outputs, width, w.forbidden)
	}
	w.gradient = buffer.Zeros(w.gradient, len(outputs))
	w.losses = buffer.Zeros(w.losses, len(chunk.Steps))
	for i, step := range chunk.Steps {
		if step.Padding() {
			continue
		}
		action, out := c.shown[0].Action(step.Row), buffer.Row(w.gradient, i, width)
		if brain.Head.HasActionValues() {
			w.losses[i] = hinge(brain.Space, out, buffer.Row(outputs, i, width), action, c.shown[0].Mask(step.Row), chunk.Weight)
		} else {
			w.losses[i] = w.policy.Regress(i, out, action, chunk.Weight)
		}
	}
	c.losses.AddSteps(chunk, w.losses)
	c.actor.Backward(chunk, w.gradient)
}

// hinge returns by how much the action's value, in each branch, falls short of the best other's plus the margin.
// It sets out to scale times the gradient. Only differences count, so a dueling head's advantages serve as values.
func hinge(space *policy.Space, out, values, action []float32, forbidden []bool, scale float32) (loss float32) {
	at := 0
	for b, n := range space.Branches {
		shown := at + int(action[b])
		rival, shortfall := shown, float32(0)
		for j := at; j < at+n; j++ {
			gap := values[j] + margin - values[shown]
			if j != shown && !forbidden[j] && gap > shortfall {
				rival, shortfall = j, gap
			}
		}
		out[rival] += scale
		out[shown] -= scale
		loss += shortfall
		at += n
	}
	return loss
}
