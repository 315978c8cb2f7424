package dqn

import (
	"math"
	"slices"

	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/kernel"
	"github.com/gymkhana/gymkhana/internal/nn"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// firstSigma over the root of a layer's inputs is the noise that its weights start with.
const firstSigma = 0.5

// noise makes the layers after the encoders noisy. Each weight is
//
//	w = μ + σ ε,   ε = f(ε_in) f(ε_out),   f(x) = sign(x) √|x|
//
// with one normal draw for each of a layer's inputs and outputs. Both μ and σ
// learn. The brain holds μ alone, so outside training there is no noise.
type noise struct {
	mu *learn.Network
	// sigma has the shape of mu's last layers, whose parameters come last.
	sigma *learn.Network
	// noisy has the weights w. Its gradient is that of mu, as ∂w/∂μ = 1.
	noisy learn.Network

	seed    uint64
	layers  []nn.Tensor // sigma's weights; each is followed by its bias
	epsilon []float32
	factors []float32
}

func newNoise(base *learn.Base, mu *learn.Network) (n *noise, err error) {
	n = &noise{mu: mu, noisy: *mu, seed: base.Rand.Uint64()}
	n.noisy.Weights = mu.Net.BindForTraining(slices.Clone(mu.Params))
	spec := mu.Net.Spec()
	matrices := slices.DeleteFunc(slices.Clone(mu.Net.Tensors()), isVector)
	features := matrices[len(matrices)-(spec.Layers+1)].Shape[0]
	spec.Inputs = []nn.Input{learn.Vector(features)}
	n.sigma, err = base.Networks.Add(spec, 1, nil)
	if err != nil {
		return nil, err
	}
	for _, layer := range slices.DeleteFunc(slices.Clone(n.sigma.Net.Tensors()), isVector) {
		in, out := layer.Shape[0], layer.Shape[1]
		for i := range (in + 1) * out {
			n.sigma.Params[layer.Offset+i] = float32(firstSigma / math.Sqrt(float64(in)))
		}
		n.layers = append(n.layers, layer)
	}
	n.epsilon = make([]float32, len(n.sigma.Params))
	return n, nil
}

// isVector is true of a bias, which gets its noise with its weights, and of a layer norm, which gets none.
func isVector(t nn.Tensor) bool { return len(t.Shape) == 1 }

// factorTable holds f(x) at evenly spaced quantiles of the normal distribution,
// so that a draw takes one random byte.
var factorTable = func() (table [256]float32) {
	for i := range table {
		x := math.Sqrt2 * math.Erfinv((float64(i)+0.5)/128-1)
		table[i] = float32(math.Copysign(math.Sqrt(math.Abs(x)), x))
	}
	return table
}()

// draw sets the noisy weights. The noise follows from the number of updates, so it needs no saving.
func (n *noise) draw() {
	r := geom.Rand(geom.Mix(n.seed, uint64(n.mu.Updates())))
	for _, layer := range n.layers {
		rows, cols := layer.Shape[0]+1, layer.Shape[1]
		n.factors = n.factors[:0]
		for len(n.factors) < rows+cols {
			bits := r.Uint64()
			for range 8 {
				n.factors = append(n.factors, factorTable[byte(bits)])
				bits >>= 8
			}
		}
		n.factors[rows-1] = 1 // the bias is the weight of an input that has no noise
		outer := kernel.Product{
			A: kernel.Dense(n.factors, rows, 1).View(), B: kernel.Dense(n.factors[rows:], 1, cols).Panels(),
			C: kernel.Dense(n.epsilon[layer.Offset:], rows, cols),
		}
		outer.Run()
	}
	copy(n.noisy.Params, n.mu.Params)
	kernel.MulAdd(n.last(n.noisy.Params), n.last(n.sigma.Params), n.last(n.epsilon))
	n.noisy.Refresh()
}

// passGradientOn gives σ its gradient, from ∂w/∂σ = ε.
func (n *noise) passGradientOn(shards int) {
	for shard := range shards {
		kernel.Mul(n.last(n.sigma.Gradient(shard)), n.last(n.mu.Gradient(shard)), n.last(n.epsilon))
	}
}

// last returns the part of a network's parameters that is noisy.
func (n *noise) last(params []float32) kernel.Matrix {
	return kernel.Dense(params[len(params)-len(n.epsilon):], 1, len(n.epsilon))
}
