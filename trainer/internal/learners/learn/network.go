package learn

import (
	"errors"
	"slices"

	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/kernel"
	"github.com/gymkhana/gymkhana/internal/nn"
)

// Network is a network with a workspace for each worker and, if it learns, a gradient for each shard.
type Network struct {
	*nn.Weights
	// Rate is the learning rate of the next step.
	Rate float64
	// Resting leaves the network out of the next step.
	Resting bool

	adam      *nn.Adam // nil if the network does not learn
	passes    []*nn.Pass
	gradients [][]float32
}

// Pass returns a worker's workspace for the network.
func (n *Network) Pass(worker int) *nn.Pass { return n.passes[worker] }

// Forward runs the network on one input for each of rows.
func (n *Network) Forward(c *Chunk, x []float32, rows int) []float32 {
	return n.passes[c.Worker].Forward(n.Weights, x, rows)
}

// Backward adds to the shard's gradient, given that of the last Forward's outputs.
func (n *Network) Backward(c *Chunk, dOut []float32) {
	n.passes[c.Worker].Backward(n.Weights, dOut, n.gradients[c.Shard], c.Adds())
}

// BackwardToInput is Backward, and returns the gradient of the inputs too.
func (n *Network) BackwardToInput(c *Chunk, dOut []float32) []float32 {
	return n.passes[c.Worker].BackwardToInput(n.Weights, dOut, n.gradients[c.Shard], c.Adds())
}

// Gradient returns a shard's gradient so far.
func (n *Network) Gradient(shard int) []float32 { return n.gradients[shard] }

// Updates counts the network's Adam steps.
func (n *Network) Updates() int64 { return n.adam.Steps }

// Follow moves the weights a share of the way to those of another network.
func (n *Network) Follow(leader *Network, share float32) {
	kernel.Blend(n.Params, leader.Params, share)
	n.Refresh()
}

// Networks makes a learner's networks, and saves and restores them.
type Networks struct {
	// Optimizer is that of the networks which are added from now on.
	Optimizer Optimizer

	all             []*Network
	workers, shards int
	rand            *geom.Rand
}

// Gain returns the same scale for the first weights of each output.
func Gain(scale float64) func(output int) float64 { return func(int) float64 { return scale } }

// Add adds a network with random weights, for up to rows at a time. Exactly one loss must call its Backward.
func (s *Networks) Add(spec nn.Spec, rows int, headGain func(output int) float64) (*Network, error) {
	n, err := s.AddFrozen(spec, rows, headGain)
	if err != nil {
		return nil, err
	}
	s.addOptimizer(n)
	return n, nil
}

// AddFrozen is Add for a network that never learns.
func (s *Networks) AddFrozen(spec nn.Spec, rows int, headGain func(output int) float64) (*Network, error) {
	net, err := nn.New(spec)
	if err != nil {
		return nil, err
	}
	params := make([]float32, net.Size())
	net.Init(params, s.rand.Normal, headGain)
	return s.add(net.BindForTraining(params), rows, true), nil
}

// AddShared is Add for weights that another optimiser trains too. Each keeps its own moments.
func (s *Networks) AddShared(w *nn.Weights, rows int) *Network {
	n := s.add(w, rows, true)
	s.addOptimizer(n)
	return n
}

// AddTarget adds a copy of a network that only runs forward, and changes only by Follow.
func (s *Networks) AddTarget(of *Network, rows int) *Network {
	return s.add(of.Net.BindForTraining(slices.Clone(of.Params)), rows, false)
}

func (s *Networks) add(w *nn.Weights, rows int, backward bool) *Network {
	n := &Network{Weights: w}
	for range s.workers {
		n.passes = append(n.passes, w.Net.NewPass(rows, backward))
	}
	s.all = append(s.all, n)
	return n
}

func (s *Networks) addOptimizer(n *Network) {
	newOptimizer := nn.NewAdam
	if s.Optimizer == SOAP {
		newOptimizer = nn.NewSOAP
	}
	n.adam = newOptimizer(n.Weights)
	for range s.shards {
		n.gradients = append(n.gradients, make([]float32, len(n.Params)))
	}
}

// SetRate gives every network the same learning rate.
func (s *Networks) SetRate(rate float64) {
	for _, n := range s.all {
		n.Rate = rate
	}
}

func (s *Networks) state() []NetworkState {
	var states []NetworkState
	for _, n := range s.all {
		saved := NetworkState{Params: n.Params}
		if n.adam != nil {
			saved.M, saved.V = n.adam.M, n.adam.V
			saved.Bases, saved.Steps = n.adam.Bases, n.adam.Steps
		}
		states = append(states, saved)
	}
	return states
}

var errMisfit = errors.New("the saved networks do not have the shape that the config gives")

func (s *Networks) restore(states []NetworkState) error {
	if len(states) != len(s.all) {
		return errMisfit
	}
	for i, n := range s.all {
		saved := states[i]
		if len(saved.Params) != len(n.Params) {
			return errMisfit
		}
		copy(n.Params, saved.Params)
		n.Refresh()
		if n.adam != nil {
			copy(n.adam.M, saved.M)
			copy(n.adam.V, saved.V)
			copy(n.adam.Bases, saved.Bases)
			n.adam.Steps = saved.Steps
		}
	}
	return nil
}
