package learn

import (
	"github.com/gymkhana/gymkhana/internal/parallel"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
)

// cachedParams is the size up to which a network that one core has just run is stepped fastest by that core alone.
const cachedParams = 1 << 16

// Descent takes Adam steps down some losses. It gives each shard of a minibatch
// its own gradient, and adds those up in order. So the result is the same on any number of threads.
type Descent struct {
	pool     *parallel.Pool
	sharding Sharding
	networks *Networks
	losses   []loss
	chunks   []Chunk // by worker
	numbered []Sample

	// The step in progress.
	samples                 []Sample
	shards                  int
	parts                   []part
	gradientTask, applyTask func(index, worker int)
}

type loss struct {
	run func(*Chunk)
	cut Cutter
}

// A Cutter returns where to cut some samples in two, given the usual place. It
// returns 0 only for 0, and never an earlier place for a later one.
type Cutter func(rollouts []*collect.Rollout, samples []Sample, at int) int

func cutAnywhere(_ []*collect.Rollout, _ []Sample, at int) int { return at }

// part is a piece of a network's parameters that one task updates.
type part struct {
	network *Network
	index   int
}

func newDescent(pool *parallel.Pool, sharding Sharding, networks *Networks) *Descent {
	d := &Descent{pool: pool, sharding: sharding, networks: networks, chunks: make([]Chunk, pool.Workers())}
	d.gradientTask = d.shardGradient
	d.applyTask = d.applyPart
	return d
}

// AddLoss adds a function that runs networks forward and backward on a chunk.
// Losses run side by side, so no two may train the same network.
func (d *Descent) AddLoss(run func(*Chunk)) { d.AddLossWithCutter(run, cutAnywhere) }

// AddLossWithCutter is AddLoss for samples that belong together. Its chunks may have any size, or be empty.
func (d *Descent) AddLossWithCutter(run func(*Chunk), cut Cutter) {
	d.losses = append(d.losses, loss{run, cut})
}

// Chunk returns a worker's chunk, for work outside a Step.
func (d *Descent) Chunk(worker int, rollouts []*collect.Rollout) *Chunk {
	c := &d.chunks[worker]
	c.Rollouts, c.Worker = rollouts, worker
	return c
}

// Numbered returns a minibatch of samples that are in no rollout. A loss finds
// its chunk's samples in a list of its own, from Chunk.First on.
func (d *Descent) Numbered(count int) []Sample {
	for len(d.numbered) < count {
		d.numbered = append(d.numbered, Sample{Step: Step{Row: int32(len(d.numbered))}, Length: 1})
	}
	return d.numbered[:count]
}

// Step takes one Adam step down every loss, on a minibatch.
func (d *Descent) Step(rollouts []*collect.Rollout, minibatch []Sample) {
	d.Gradients(rollouts, minibatch)
	d.Apply()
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
	d.samples = minibatch
	d.shards = min(d.sharding.Shards, len(minibatch))
	d.pool.Run(len(d.losses)*d.shards, d.gradientTask)
}

func (d *Descent) shardGradient(task, worker int) {
	// A thread takes every loss of its shards. So threads have equal work, and read each observation once.
	shard, loss := task/len(d.losses), d.losses[task%len(d.losses)]
	c := &d.chunks[worker]
	from := loss.cut(c.Rollouts, d.samples, len(d.samples)*shard/d.shards)
	to := loss.cut(c.Rollouts, d.samples, len(d.samples)*(shard+1)/d.shards)
	c.Shard = shard
	c.adds = false
	// Even a shard with no samples needs a chunk, to start its gradient.
	for rest := d.samples[from:to]; len(rest) > 0 || !c.adds; {
		n := loss.cut(c.Rollouts, rest, min(len(rest), d.sharding.ChunkSamples))
		c.Fill(rest[:n])
		loss.run(c)
		c.adds = true
		rest = rest[n:]
	}
}

// Apply takes one Adam step with the gradients as they stand.
func (d *Descent) Apply() {
	size := 0
	d.parts = d.parts[:0]
	for _, n := range d.networks.all {
		if n.adam == nil || n.Resting {
			continue
		}
		n.adam.Begin(n.Rate)
		size += len(n.Params)
		for i := range n.adam.Parts() {
			d.parts = append(d.parts, part{n, i})
		}
	}
	if len(d.losses)*d.shards > 1 || size > cachedParams {
		d.pool.Run(len(d.parts), d.applyTask)
		return
	}
	for i := range d.parts {
		d.applyPart(i, 0)
	}
}

func (d *Descent) applyPart(task, _ int) {
	p := d.parts[task]
	p.network.adam.Apply(p.index, p.network.gradients[:d.shards])
}
