package intrinsic

import (
	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/internal/nn"
	"github.com/gymkhana/gymkhana/internal/policy"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// The loss is 10 * (0.2*forward + 0.8*inverse), as in ML-Agents.
const (
	forwardWeight = 2
	inverseWeight = 8
	modelUnits    = 256
)

// Curiosity is the intrinsic curiosity module. An encoder gives the features of
// an observation. An inverse model guesses the action from the features before
// and after it, which keeps them about what the agent can change. A forward
// model predicts the features after an action, and its error is the reward.
type Curiosity struct {
	encoder, inverse, forward *learn.Network
	normalizer                *policy.Normalizer
	layout                    *agents.Layout
	space                     *policy.Space
	features                  int
	limit                     float32 // of a reward, so that with its strength it is at most 1
	workers                   []curiosityScratch
	forwardLoss, inverseLoss  shardMeans
}

type curiosityScratch struct {
	x, encoded       []float32 // the steps' observations, then those that they led to
	joined           []float32
	dPredicted       []float32
	dGuess, dEncoded []float32
	losses           []float32
	forbidden        []bool
	guess            policy.Distribution
}

// NewCuriosity adds the signal's networks and loss to a learner's descent.
func NewCuriosity(d *learn.Descent, layout *agents.Layout, settings *config.Signal) (*Curiosity, error) {
	m := &Curiosity{
		normalizer: d.AddNormalizer(settings.Network.Normalize, layout.ObservationSize()),
		layout:     layout, space: brains.Space(layout), features: settings.Network.HiddenUnits, limit: float32(1 / settings.Strength),
		workers:     make([]curiosityScratch, d.Pool.Workers()),
		forwardLoss: make(shardMeans, d.Shards), inverseLoss: make(shardMeans, d.Shards),
	}
	model := func(inputs, outputs int) nn.Spec {
		return nn.Spec{Inputs: []nn.Input{{Kind: nn.Vector, Shape: []int{inputs}}}, Hidden: modelUnits, Layers: 1, Activation: nn.Swish, Outputs: outputs}
	}
	var err error
	if m.encoder, err = d.Add(encoder(layout, settings), 2*d.ChunkRows, nil); err != nil {
		return nil, err
	}
	if m.inverse, err = d.Add(model(2*m.features, m.space.PolicySize()), d.ChunkRows, nil); err != nil {
		return nil, err
	}
	if m.forward, err = d.Add(model(m.features+layout.Choices()+len(layout.Axes), m.features), d.ChunkRows, nil); err != nil {
		return nil, err
	}
	m.encoder.Rate, m.inverse.Rate, m.forward.Rate = settings.LearningRate, settings.LearningRate, settings.LearningRate
	d.AddLoss(m.train)
	return m, nil
}

// Rewards returns the forward model's error on each step, and 0 until it has been trained at all.
func (m *Curiosity) Rewards(c *learn.Chunk) []float32 {
	rewards := m.predict(c).losses
	for i, reward := range rewards {
		rewards[i] = min(reward, m.limit)
	}
	if m.forward.Updates() == 0 {
		clear(rewards)
	}
	return rewards
}

// predict runs the encoder and the forward model, whose loss is Σ(prediction - features after)² / 2.
func (m *Curiosity) predict(c *learn.Chunk) *curiosityScratch {
	w, n, f := &m.workers[c.Worker], len(c.Steps), m.features
	w.x = c.AppendObservations(c.AppendObservations(w.x[:0], m.normalizer, false), m.normalizer, true)
	w.encoded = m.encoder.Forward(c, w.x, 2*n)
	width := m.forward.Net.InputSize()
	w.joined = buffer.Zeros(w.joined, n*width)
	for i, step := range c.Steps {
		if !step.Padding() {
			copy(w.joined[i*width:], row(w.encoded, i, f))
			m.spell(row(w.joined, i, width)[f:], c.Rollouts[step.Rollout].Action(step.Row))
		}
	}
	predicted := m.forward.Forward(c, w.joined, n)
	w.dPredicted, w.losses = buffer.Zeros(w.dPredicted, n*f), buffer.Zeros(w.losses, n)
	for i, step := range c.Steps {
		if !step.Padding() {
			w.losses[i] = squaredError(row(w.dPredicted, i, f), row(predicted, i, f), row(w.encoded, n+i, f), forwardWeight*c.Weight) / 2
		}
	}
	return w
}

// spell writes an action over zeros: each branch one-hot, then the axes.
func (m *Curiosity) spell(dst, action []float32) {
	for b, branch := range m.layout.Branches {
		dst[int(action[b])], dst = 1, dst[len(branch):]
	}
	copy(dst, action[len(m.layout.Branches):])
}

func (m *Curiosity) train(c *learn.Chunk) {
	w, n, f := m.predict(c), len(c.Steps), m.features
	m.forwardLoss.add(c, w.losses)
	w.dEncoded = buffer.Zeros(w.dEncoded, 2*n*f)
	dJoined := m.forward.BackwardToInput(c, w.dPredicted)
	for i := range n {
		copy(row(w.dEncoded, i, f), dJoined[i*m.forward.Net.InputSize():])
	}

	m.guessActions(c, w)
	m.inverseLoss.add(c, w.losses)
	dJoined = m.inverse.BackwardToInput(c, w.dGuess)
	for i := range n {
		before, after, both := row(w.dEncoded, i, f), row(w.dEncoded, n+i, f), row(dJoined, i, 2*f)
		for j, dPredicted := range row(w.dPredicted, i, f) {
			before[j] += both[j]
			after[j] = both[f+j] - dPredicted
		}
	}
	m.encoder.Backward(c, w.dEncoded)
}

// guessActions runs the inverse model, whose loss is the branches' cross-entropy plus the axes' squared error.
func (m *Curiosity) guessActions(c *learn.Chunk, w *curiosityScratch) {
	n, f, width := len(c.Steps), m.features, m.space.PolicySize()
	w.joined = w.joined[:0]
	for i := range n {
		w.joined = append(append(w.joined, row(w.encoded, i, f)...), row(w.encoded, n+i, f)...)
	}
	w.forbidden = buffer.Zeros(w.forbidden, n*m.layout.Choices())
	w.guess.Set(m.space, m.inverse.Forward(c, w.joined, n), width, w.forbidden)
	w.dGuess, w.losses = buffer.Zeros(w.dGuess, n*width), buffer.Zeros(w.losses, n)
	for i, step := range c.Steps {
		if step.Padding() {
			continue
		}
		action, out, weight := c.Rollouts[step.Rollout].Action(step.Row), row(w.dGuess, i, width), inverseWeight*c.Weight
		probs, logs := w.guess.Choices(i)
		for b, branch := range m.layout.Branches {
			for j := range branch {
				out[j] = weight * probs[j]
			}
			out[int(action[b])] -= weight
			w.losses[i] -= logs[int(action[b])]
			probs, logs, out = probs[len(branch):], logs[len(branch):], out[len(branch):]
		}
		means, _ := w.guess.Axes(i)
		w.losses[i] += squaredError(out, means, action[len(m.layout.Branches):], 2*weight)
	}
}

// Report adds the losses since the last call to stats.
func (m *Curiosity) Report(stats learn.Stats) {
	m.forwardLoss.report(stats, "Losses/Curiosity Forward Loss")
	m.inverseLoss.report(stats, "Losses/Curiosity Inverse Loss")
}
