package intrinsic

import (
	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/internal/policy"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// RND is random network distillation. A predictor learns to copy a fixed random
// network, and the reward is its error, which is large where it has seldom been.
type RND struct {
	predictor, target *learn.Network
	normalizer        *policy.Normalizer
	workers           []rndScratch
	loss              shardMeans
}

type rndScratch struct{ x, gradient, rewards []float32 }

// NewRND adds the signal's networks and loss to a learner's descent.
func NewRND(d *learn.Descent, layout *agents.Layout, settings *config.Signal) (*RND, error) {
	r := &RND{
		normalizer: d.AddNormalizer(settings.Network.Normalize, layout.ObservationSize()),
		workers:    make([]rndScratch, d.Pool.Workers()), loss: make(shardMeans, d.Shards),
	}
	var err error
	if r.target, err = d.AddFrozen(encoder(layout, settings), d.ChunkRows, nil); err != nil {
		return nil, err
	}
	if r.predictor, err = d.Add(encoder(layout, settings), d.ChunkRows, nil); err != nil {
		return nil, err
	}
	r.predictor.Rate = settings.LearningRate
	d.AddLoss(r.train)
	return r, nil
}

// Rewards returns the predictor's squared error on each step's observation.
func (r *RND) Rewards(c *learn.Chunk) []float32 {
	w := &r.workers[c.Worker]
	w.x = c.AppendObservations(w.x[:0], r.normalizer, false)
	predicted, wanted := r.predictor.Forward(c, w.x, len(c.Steps)), r.target.Forward(c, w.x, len(c.Steps))
	w.gradient, w.rewards = buffer.Zeros(w.gradient, len(wanted)), buffer.Zeros(w.rewards, len(c.Steps))
	width := r.target.Net.OutputSize()
	for i, step := range c.Steps {
		if !step.Padding() {
			w.rewards[i] = squaredError(row(w.gradient, i, width), row(predicted, i, width), row(wanted, i, width), 2*c.Weight)
		}
	}
	return w.rewards
}

func (r *RND) train(c *learn.Chunk) {
	r.loss.add(c, r.Rewards(c))
	r.predictor.Backward(c, r.workers[c.Worker].gradient)
}

// Report adds the loss since the last call to stats.
func (r *RND) Report(stats learn.Stats) { r.loss.report(stats, "Losses/RND Loss") }
