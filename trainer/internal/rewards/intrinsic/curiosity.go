package intrinsic

import (
	"cmp"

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
func Curiosity(settings *config.Signal, network learn.Architecture) learn.Signal {
	return signal("Curiosity", settings, func(base *learn.Base) (learn.Rewarder, error) { return newCuriosity(base, settings, network) })
}

type curiosity struct {
	encoder, inverse, forward *learn.Network
	normalizer                *policy.Normalizer
	axis                      func(draw float32) float32 // as the models see it
	space                     *policy.Space
	features                  int
	limit                     float32 // of a reward, so that with its strength it is at most 1
	workers                   []curiosityScratch
	forwardLoss, inverseLoss  learn.ShardMeans
}

type curiosityScratch struct {
	x, encoded         []float32 // the steps' observations, then those that they led to
	joined             []float32
	action, dPredicted []float32
	dGuess, dEncoded   []float32
	losses             []float32
	forbidden          []bool
	guess              policy.Distribution
}

func newCuriosity(base *learn.Base, settings *config.Signal, network learn.Architecture) (*curiosity, error) {
	m := &curiosity{
		normalizer:  base.Normalizers.Add(network),
		axis:        func(draw float32) float32 { return draw },
		space:       base.Brain().Space,
		features:    network.Body.Hidden,
		limit:       float32(1 / settings.Strength),
		workers:     make([]curiosityScratch, base.Pool.Workers()),
		forwardLoss: make(learn.ShardMeans, base.Shards),
		inverseLoss: make(learn.ShardMeans, base.Shards),
	}
	if base.Brain().Head == policy.SquashedHead { // whose draws have no bound on their size
		m.axis = policy.SquashedHead.Axis
	}
	model := func(inputs, outputs int) nn.Spec {
		return nn.Spec{Inputs: []nn.Input{learn.Vector(inputs)}, Hidden: modelUnits, Layers: 1, Activation: nn.Swish, Outputs: outputs}
	}
	var errs [3]error
	m.encoder, errs[0] = base.Networks.Add(encoder(network), 2*base.ChunkRows, nil)
	m.inverse, errs[1] = base.Networks.Add(model(2*m.features, m.space.PolicySize()), base.ChunkRows, nil)
	m.forward, errs[2] = base.Networks.Add(model(m.features+m.space.EncodedSize(), m.features), base.ChunkRows, nil)
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	for _, n := range []*learn.Network{m.encoder, m.inverse, m.forward} {
		n.Rate = settings.LearningRate
	}
	base.Descent.AddLoss(m.train)
	return m, nil
}

// Rewards returns the forward model's error on each step, and 0 until it has been trained at all.
func (m *curiosity) Rewards(c *learn.Chunk) []float32 {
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
func (m *curiosity) predict(c *learn.Chunk) *curiosityScratch {
	w, n, f := &m.workers[c.Worker], len(c.Steps), m.features
	w.x = c.AppendObservations(w.x[:0], m.normalizer, false)
	w.x = c.AppendObservations(w.x, m.normalizer, true)
	w.encoded = m.encoder.Forward(c, w.x, 2*n)
	width := m.forward.Net.InputSize()
	w.joined = buffer.Zeros(w.joined, n*width)
	for i, step := range c.Steps {
		if !step.Padding() {
			copy(w.joined[i*width:], buffer.Row(w.encoded, i, f))
			m.space.Encode(buffer.Row(w.joined, i, width)[f:], c.Rollouts[step.Rollout].Action(step.Row), m.axis)
		}
	}
	predicted := m.forward.Forward(c, w.joined, n)
	w.dPredicted = buffer.Zeros(w.dPredicted, n*f)
	w.losses = buffer.Zeros(w.losses, n)
	for i, step := range c.Steps {
		if !step.Padding() {
			w.losses[i] = squaredError(buffer.Row(w.dPredicted, i, f), buffer.Row(predicted, i, f), buffer.Row(w.encoded, n+i, f), forwardWeight*c.Weight) / 2
		}
	}
	return w
}

func (m *curiosity) train(c *learn.Chunk) {
	w := m.predict(c)
	n, f := len(c.Steps), m.features
	m.forwardLoss.AddSteps(c, w.losses)
	w.dEncoded = buffer.Zeros(w.dEncoded, 2*n*f)
	dJoined := m.forward.BackwardToInput(c, w.dPredicted)
	for i := range n {
		copy(buffer.Row(w.dEncoded, i, f), dJoined[i*m.forward.Net.InputSize():])
	}

	m.guessActions(c, w)
	m.inverseLoss.AddSteps(c, w.losses)
	dJoined = m.inverse.BackwardToInput(c, w.dGuess)
	for i := range n {
		before := buffer.Row(w.dEncoded, i, f)
		after := buffer.Row(w.dEncoded, n+i, f)
		both := buffer.Row(dJoined, i, 2*f)
		for j, dPredicted := range buffer.Row(w.dPredicted, i, f) {
			before[j] += both[j]
			after[j] = both[f+j] - dPredicted
		}
	}
	m.encoder.Backward(c, w.dEncoded)
}

// guessActions runs the inverse model, whose loss is the branches' cross-entropy plus the axes' squared error.
func (m *curiosity) guessActions(c *learn.Chunk, w *curiosityScratch) {
	n, f, width := len(c.Steps), m.features, m.space.PolicySize()
	w.joined = w.joined[:0]
	for i := range n {
		w.joined = append(w.joined, buffer.Row(w.encoded, i, f)...)
		w.joined = append(w.joined, buffer.Row(w.encoded, n+i, f)...)
	}
	w.forbidden = buffer.Zeros(w.forbidden, n*m.space.Choices)
	w.guess.Set(m.space, m.inverse.Forward(c, w.joined, n), width, w.forbidden)
	w.dGuess = buffer.Zeros(w.dGuess, n*width)
	w.losses = buffer.Zeros(w.losses, n)
	for i, step := range c.Steps {
		if step.Padding() {
			continue
		}
		w.action = append(w.action[:0], c.Rollouts[step.Rollout].Action(step.Row)...)
		for a := len(m.space.Branches); a < len(w.action); a++ {
			w.action[a] = m.axis(w.action[a])
		}
		w.losses[i] = w.guess.Regress(i, buffer.Row(w.dGuess, i, width), w.action, inverseWeight*c.Weight)
	}
}

// Report adds the losses since the last call to stats.
func (m *curiosity) Report(stats learn.Stats) {
	m.forwardLoss.Report(stats, "Losses/Curiosity Forward Loss")
	m.inverseLoss.Report(stats, "Losses/Curiosity Inverse Loss")
}
