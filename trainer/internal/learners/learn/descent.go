package learn

import (
	"errors"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/kernel"
	"github.com/gymkhana/gymkhana/internal/nn"
	"github.com/gymkhana/gymkhana/internal/parallel"
	"github.com/gymkhana/gymkhana/internal/policy"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
)

const (
	chunkRows = 128
	// maxWeight is far beyond any weight of a network that is still learning, and far below overflow.
	maxWeight = 1e4
	// cachedParams is the size up to which a network that one core has just run is stepped fastest by that core alone.
	cachedParams = 1 << 16
)

// Descent takes Adam steps on a learner's networks. It cuts each minibatch into
// shards that depend on the batch size alone, gives each its own gradient, and
// adds those up in order. So the result is the same on any number of threads.
type Descent struct {
	Pool *parallel.Pool
	// Rand is the learner's source of chance.
	Rand geom.Rand
	// Shards is the most that a minibatch is cut into, and ChunkRows the most steps in a Chunk.
	Shards, ChunkRows int

	perChunk    int // samples
	networks    []*Network
	normalizers []*policy.Normalizer
	losses      []func(*Chunk)
	parts       []part
	chunks      []Chunk          // by worker
	moments     []policy.Moments // by rollout
	numbered    []Sample

	// The call in progress.
	samples                 []Sample
	shards                  int
	rollouts                []*collect.Rollout
	gradient, apply, gather func(index, worker int)
}

// part is a piece of a network's parameters that one task updates.
type part struct {
	network *Network
	index   int
}

// Shards returns how many shards a minibatch is cut into, for each loss.
func Shards(batchSize int) int { return max(min(batchSize/64, 4), min(batchSize/512, 16), 1) }

// ChunkRows returns the most steps that a network is run on at once.
func ChunkRows(batchSize, sequenceLength int) int {
	if sequenceLength == 1 {
		return chunkRows
	}
	// An LSTM multiplies one row of each sequence at a time, so it needs several.
	perShard := batchSize/sequenceLength/Shards(batchSize) + 1
	return sequenceLength * max(chunkRows/sequenceLength, min(2*perShard, 16))
}

// NewDescent returns a descent for minibatches of batchSize steps, in samples of at most sequenceLength.
func NewDescent(pool *parallel.Pool, seed uint64, batchSize, sequenceLength int) *Descent {
	d := &Descent{Pool: pool, Rand: geom.Rand(seed), Shards: Shards(batchSize), ChunkRows: ChunkRows(batchSize, sequenceLength)}
	d.perChunk, d.chunks = d.ChunkRows/sequenceLength, make([]Chunk, pool.Workers())
	d.gradient, d.apply, d.gather = d.shardGradient, d.applyPart, d.gatherMoments
	return d
}

// Network is a network that a Descent trains.
type Network struct {
	*nn.Weights
	// Rate is the learning rate of the next step.
	Rate float64

	adam   *nn.Adam   // nil if the network is frozen
	passes []*nn.Pass // by worker
	grads  [][]float32
}

// Body returns the network that settings describe, for a layout's observations.
func Body(layout *agents.Layout, settings config.Network, outputs int) nn.Spec {
	spec := nn.Spec{
		Inputs: brains.Inputs(layout), Hidden: settings.HiddenUnits, Layers: settings.NumLayers,
		Activation: nn.Activation(settings.Activation), Outputs: outputs,
	}
	for i := range spec.Inputs {
		if spec.Inputs[i].Kind == nn.Image {
			spec.Inputs[i].Encoder = nn.Encoder(settings.VisEncodeType)
		}
	}
	if settings.Memory != nil {
		spec.Memory = settings.Memory.MemorySize
	}
	return spec
}

// AddFrozen adds a network with random weights, for up to rows at a time, that is saved but never trained.
func (d *Descent) AddFrozen(spec nn.Spec, rows int, headGain func(output int) float64) (*Network, error) {
	net, err := nn.New(spec)
	if err != nil {
		return nil, err
	}
	params := make([]float32, net.Size())
	net.Init(params, d.Rand.Normal, headGain)
	return d.adopt(net.BindForTraining(params), rows), nil
}

func (d *Descent) adopt(w *nn.Weights, rows int) *Network {
	n := &Network{Weights: w}
	for range d.chunks {
		n.passes = append(n.passes, w.Net.NewPass(rows, true))
	}
	d.networks = append(d.networks, n)
	return n
}

// Add adds a network like AddFrozen, which exactly one loss must then call Backward on.
func (d *Descent) Add(spec nn.Spec, rows int, headGain func(output int) float64) (*Network, error) {
	n, err := d.AddFrozen(spec, rows, headGain)
	if err != nil {
		return nil, err
	}
	return d.addOptimiser(n), nil
}

// AddShared is Add for weights that another descent trains too. Each keeps its own moments.
func (d *Descent) AddShared(w *nn.Weights) *Network { return d.addOptimiser(d.adopt(w, d.ChunkRows)) }

func (d *Descent) addOptimiser(n *Network) *Network {
	n.adam = nn.NewAdam(n.Weights)
	for range d.Shards {
		n.grads = append(n.grads, make([]float32, len(n.Params)))
	}
	for i := range n.adam.Parts() {
		d.parts = append(d.parts, part{n, i})
	}
	return n
}

// AddNormalizer adds a normaliser that Observe keeps up to date, or returns nil unless on.
func (d *Descent) AddNormalizer(on bool, size int) *policy.Normalizer {
	if !on {
		return nil
	}
	d.normalizers = append(d.normalizers, policy.NewNormalizer(size))
	return d.normalizers[len(d.normalizers)-1]
}

// AddLoss adds a function that runs networks forward and backward on a chunk.
// Losses run side by side, so no two may train the same network.
func (d *Descent) AddLoss(loss func(*Chunk)) { d.losses = append(d.losses, loss) }

// Pass returns a worker's workspace for the network.
func (n *Network) Pass(worker int) *nn.Pass { return n.passes[worker] }

// Forward runs the network on one input for each of rows.
func (n *Network) Forward(c *Chunk, x []float32, rows int) []float32 {
	return n.passes[c.Worker].Forward(n.Weights, x, rows)
}

// Backward adds to the shard's gradient, given that of the last Forward's outputs.
func (n *Network) Backward(c *Chunk, dOut []float32) {
	n.passes[c.Worker].Backward(n.Weights, dOut, n.grads[c.Shard], !c.first)
}

// BackwardToInput is Backward, and returns the gradient of the inputs too.
func (n *Network) BackwardToInput(c *Chunk, dOut []float32) []float32 {
	return n.passes[c.Worker].BackwardToInput(n.Weights, dOut, n.grads[c.Shard], !c.first)
}

// Gradient returns a shard's gradient so far.
func (n *Network) Gradient(shard int) []float32 { return n.grads[shard] }

// Updates counts the network's Adam steps.
func (n *Network) Updates() int64 { return n.adam.Steps }

// Chunk returns a worker's chunk, for work outside a Step.
func (d *Descent) Chunk(worker int, rollouts []*collect.Rollout) *Chunk {
	c := &d.chunks[worker]
	c.Rollouts, c.Worker = rollouts, worker
	return c
}

// Gradients works out every network's gradient on a minibatch.
func (d *Descent) Gradients(rollouts []*collect.Rollout, minibatch []Sample) {
	steps := 0
	for _, s := range minibatch {
		steps += int(s.Length)
	}
	for worker := range d.chunks {
		d.Chunk(worker, rollouts).Weight = 1 / float32(steps)
	}
	d.samples, d.shards = minibatch, min(d.Shards, len(minibatch))
	d.Pool.Run(len(d.losses)*d.shards, d.gradient)
}

// Step takes one Adam step down every loss, on a minibatch.
func (d *Descent) Step(rollouts []*collect.Rollout, minibatch []Sample) {
	d.Gradients(rollouts, minibatch)
	d.Apply()
}

// Apply takes one Adam step with the gradients as they stand.
func (d *Descent) Apply() {
	size := 0
	for _, n := range d.networks {
		if n.adam != nil {
			n.adam.Begin(n.Rate)
			size += len(n.Params)
		}
	}
	if len(d.losses)*d.shards > 1 || size > cachedParams {
		d.Pool.Run(len(d.parts), d.apply)
		return
	}
	for i := range d.parts {
		d.apply(i, 0)
	}
}

func (d *Descent) shardGradient(task, worker int) {
	c := &d.chunks[worker]
	// A thread takes every loss of its shards. So threads have equal work, and read each observation once.
	c.Shard, c.first = task/len(d.losses), true
	samples := d.samples[len(d.samples)*c.Shard/d.shards : len(d.samples)*(c.Shard+1)/d.shards]
	for ; len(samples) > 0; c.first = false {
		n := min(len(samples), d.perChunk)
		c.Fill(samples[:n])
		d.losses[task%len(d.losses)](c)
		samples = samples[n:]
	}
}

func (d *Descent) applyPart(task, _ int) {
	p := d.parts[task]
	p.network.adam.Apply(p.index, p.network.grads[:d.shards])
}

// Observe brings the normalisers up to date with the rollouts.
func (d *Descent) Observe(rollouts []*collect.Rollout) {
	if len(d.normalizers) == 0 {
		return
	}
	if d.rollouts = rollouts; len(d.moments) != len(rollouts) {
		d.moments = make([]policy.Moments, len(rollouts))
	}
	d.Pool.Run(len(rollouts), d.gather)
	for _, n := range d.normalizers {
		for i := range d.moments {
			n.Add(&d.moments[i])
		}
	}
}

func (d *Descent) gatherMoments(i, _ int) {
	d.rollouts[i].Measure(&d.moments[i])
}

// ErrDiverged says that training has blown up.
var ErrDiverged = errors.New("the update diverged; lower the learning rate, or bring rewards and observations nearer to 1")

// Check returns ErrDiverged if a weight or a moment has left the range of sane numbers.
func (d *Descent) Check() error {
	for _, n := range d.networks {
		if n.adam != nil && !(within(n.Params, maxWeight) && kernel.Finite(n.adam.V)) {
			return ErrDiverged
		}
	}
	return nil
}

func within(values []float32, limit float32) bool {
	for _, v := range values {
		if !(v >= -limit && v <= limit) {
			return false
		}
	}
	return true
}

// State describes the descent, sharing its memory.
func (d *Descent) State() State {
	state := State{Rand: d.Rand}
	for _, n := range d.networks {
		saved := NetworkState{Params: n.Params}
		if n.adam != nil {
			saved.M, saved.V, saved.Steps = n.adam.M, n.adam.V, n.adam.Steps
		}
		state.Networks = append(state.Networks, saved)
	}
	for _, n := range d.normalizers {
		state.Normalizers = append(state.Normalizers, *n)
	}
	return state
}

// Restore takes over a State of a descent with the same networks.
func (d *Descent) Restore(state State) error {
	misfit := errors.New("the saved networks do not have the shape that the config gives")
	if len(state.Networks) != len(d.networks) || len(state.Normalizers) != len(d.normalizers) {
		return misfit
	}
	for i, n := range d.networks {
		saved := state.Networks[i]
		if len(saved.Params) != len(n.Params) {
			return misfit
		}
		copy(n.Params, saved.Params)
		n.Refresh()
		if n.adam != nil {
			copy(n.adam.M, saved.M)
			copy(n.adam.V, saved.V)
			n.adam.Steps = saved.Steps
		}
	}
	for i, n := range d.normalizers {
		*n = state.Normalizers[i]
	}
	d.Rand = state.Rand
	return nil
}
