package imitate

import (
	"cmp"

	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/internal/parallel"
	"github.com/gymkhana/gymkhana/internal/policy"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// Cloning is behavioural cloning. After each of the learner's updates it trains
// the actor on the demonstration, with an optimiser of its own.
//
// Its loss is the cross-entropy of each branch plus the squared error of each
// axis's mean. An axis's deviation is left to the learner, so that it still explores.
type Cloning struct {
	*learn.Descent
	settings          config.Cloning
	rate              float64 // at the start
	brain             brains.Brain
	actor             *learn.Network
	shown             []*collect.Rollout
	samples, shuffled []learn.Sample
	workers           []cloningScratch
	losses            []learn.Mean // by shard
}

type cloningScratch struct {
	x, gradient []float32
	forbidden   []bool
	policy      policy.Distribution
}

// NewCloning returns the cloning that a behaviour's settings ask for.
func NewCloning(brain brains.Brain, b config.Behavior, demos Library, seed uint64, pool *parallel.Pool) (*Cloning, error) {
	shown, err := demos.rollout(b.Cloning.DemoPath, brain)
	if err != nil {
		return nil, err
	}
	c := &Cloning{
		settings: *b.Cloning, rate: b.Cloning.Strength * b.Hyperparameters.LearningRate, brain: brain,
		shown: []*collect.Rollout{shown}, workers: make([]cloningScratch, pool.Workers()),
	}
	c.settings.BatchSize = cmp.Or(c.settings.BatchSize, b.Hyperparameters.BatchSize)
	c.settings.NumEpoch = cmp.Or(c.settings.NumEpoch, b.Hyperparameters.NumEpoch)
	sequence := 1
	if b.Network.Memory != nil {
		sequence = b.Network.Memory.SequenceLength
	}
	for row := range shown.Rows {
		if row == 0 || shown.Rows[row-1].Next == collect.None || int(c.samples[len(c.samples)-1].Length) == sequence {
			c.samples = append(c.samples, learn.Sample{Step: learn.Step{Row: int32(row)}})
		}
		c.samples[len(c.samples)-1].Length++
	}
	c.Descent = learn.NewDescent(pool, seed, c.settings.BatchSize, sequence)
	c.actor, c.losses = c.AddShared(brain.Actor), make([]learn.Mean, c.Shards)
	c.AddLoss(c.loss)
	return c, nil
}

// Update takes num_epoch passes over the demonstration, at a rate that falls to nothing by the step that the settings give.
func (c *Cloning) Update(stats learn.Stats) error {
	if c.actor.Rate = c.rate; c.settings.Steps > 0 {
		c.actor.Rate = config.Linear.At(c.rate, 0, float64(c.brain.Steps)/float64(c.settings.Steps))
	}
	if c.actor.Rate == 0 {
		return nil
	}
	// holding returns the number of samples that have about so many steps.
	steps := len(c.shown[0].Rows)
	holding := func(wanted int) int { return max(min(wanted, steps)*len(c.samples)/steps, 1) }
	perEpoch := holding(cmp.Or(c.settings.SamplesPerUpdate, steps))
	size := min(holding(c.settings.BatchSize), perEpoch)
	c.shuffled = append(c.shuffled[:0], c.samples...)
	for range c.settings.NumEpoch {
		geom.Shuffle(&c.Rand, c.shuffled)
		for rest := c.shuffled[:perEpoch]; len(rest) >= size; rest = rest[size:] {
			c.Step(c.shown, rest[:size])
		}
	}
	report(stats, "Losses/Pretraining Loss", c.losses)
	return c.Check()
}

// Updates counts the minibatch steps.
func (c *Cloning) Updates() int64 { return c.actor.Updates() }

func (c *Cloning) loss(chunk *learn.Chunk) {
	w, layout, width := &c.workers[chunk.Worker], c.brain.Layout, c.actor.Net.OutputSize()
	w.x, w.forbidden = chunk.AppendObservations(w.x[:0], c.brain.Normalizer, false), chunk.AppendMasks(w.forbidden[:0])
	// Each sequence starts with an empty memory.
	outputs := c.actor.Pass(chunk.Worker).ForwardSequence(c.actor.Weights, w.x, len(chunk.Steps)/chunk.Sequences, chunk.Sequences, nil)
	w.policy.Set(c.brain.Space, outputs, width, w.forbidden)
	w.gradient = buffer.Zeros(w.gradient, len(outputs))
	total := c.losses[chunk.Shard]
	for i, step := range chunk.Steps {
		if step.Padding() {
			continue
		}
		action, out := c.shown[0].Action(step.Row), w.gradient[i*width:]
		probs, logs := w.policy.Choices(i)
		for b, branch := range layout.Branches {
			n, chosen := len(branch), int(action[b])
			for j, p := range probs[:n] {
				out[j] = chunk.Weight * p
			}
			out[chosen] -= chunk.Weight
			total.Sum -= float64(logs[chosen])
			probs, logs, out = probs[n:], logs[n:], out[n:]
		}
		means, _ := w.policy.Axes(i)
		for a, mean := range means {
			miss := mean - action[len(layout.Branches)+a]
			out[a] = 2 * chunk.Weight * miss
			total.Sum += float64(miss * miss)
		}
		total.Count++
	}
	c.losses[chunk.Shard] = total
	c.actor.Backward(chunk, w.gradient)
}

// report moves each shard's mean into stats.
func report(stats learn.Stats, tag string, shards []learn.Mean) {
	for _, m := range shards {
		stats.Add(tag, m.Sum, int(m.Count))
	}
	clear(shards)
}
