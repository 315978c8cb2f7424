package intrinsic

import (
	"cmp"

	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/internal/policy"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// RND is random network distillation. A predictor learns to copy a fixed random
// network, and the reward is its error, which is large where it has seldom been.
func RND(settings *config.Signal, network learn.Architecture) learn.Signal {
	return signal("Rnd", settings, func(base *learn.Base) (learn.Rewarder, error) { return newRND(base, settings, network) })
}

type rnd struct {
	predictor, target *learn.Network
	normalizer        *policy.Normalizer
	workers           []rndScratch
	loss              learn.ShardMeans
}

type rndScratch struct{ x, gradient, rewards []float32 }

func newRND(base *learn.Base, settings *config.Signal, network learn.Architecture) (*rnd, error) {
	r := &rnd{
		normalizer: base.Normalizers.Add(network),
		workers:    make([]rndScratch, base.Pool.Workers()),
		loss:       make(learn.ShardMeans, base.Shards),
	}
	var errs [2]error
	r.target, errs[0] = base.Networks.AddFrozen(encoder(network), base.ChunkRows, nil)
	r.predictor, errs[1] = base.Networks.Add(encoder(network), base.ChunkRows, nil)
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	r.predictor.Rate = settings.LearningRate
	base.Descent.AddLoss(r.train)
	return r, nil
}

// Rewards returns the predictor's squared error on each step's observation.
func (r *rnd) Rewards(c *learn.Chunk) []float32 {
	w := &r.workers[c.Worker]
	w.x = c.AppendObservations(w.x[:0], r.normalizer, false)
	predicted := r.predictor.Forward(c, w.x, len(c.Steps))
	wanted := r.target.Forward(c, w.x, len(c.Steps))
	w.gradient = buffer.Zeros(w.gradient, len(wanted))
	w.rewards = buffer.Zeros(w.rewards, len(c.Steps))
	width := r.target.Net.OutputSize()
	for i, step := range c.Steps {
		if !step.Padding() {
			w.rewards[i] = squaredError(buffer.Row(w.gradient, i, width), buffer.Row(predicted, i, width), buffer.Row(wanted, i, width), 2*c.Weight)
		}
	}
	return w.rewards
}

func (r *rnd) train(c *learn.Chunk) {
	r.loss.AddSteps(c, r.Rewards(c))
	r.predictor.Backward(c, r.workers[c.Worker].gradient)
}

// Report adds the loss since the last call to stats.
func (r *rnd) Report(stats learn.Stats) { r.loss.Report(stats, "Losses/RND Loss") }
