package nn

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gymkhana/gymkhana/internal/kernel"
)

// Net is a network's layers and the place of each in the parameters. It is immutable.
type Net struct {
	spec     Spec
	encoders []placedEncoder
	body     []*dense
	memory   *lstm
	head     *dense
	// layers is every dense layer, those inside encoders and memory too, in the
	// order of the parameters.
	layers []*dense
	// vectorsOnly says that all inputs are vectors, so the body reads them in place.
	vectorsOnly bool

	inputSize, featureSize, outputSize int
	size                               int64
}

// Tensor names a range of the parameters. Dense weights are [in, out].
type Tensor struct {
	Name   string
	Shape  []int
	Offset int
}

// New lays out a network, or says what is wrong with spec.
func New(spec Spec) (*Net, error) {
	activation, ok := activations[spec.Activation]
	if !ok {
		return nil, fmt.Errorf("unknown activation %q; choose from %s, %s, %s", spec.Activation, Swish, ReLU, Tanh)
	}
	if err := cmp.Or(
		inRange("the number of inputs", len(spec.Inputs), 1, maxInputs),
		inRange("the number of layers", spec.Layers, 0, maxLayers),
		inRange("the number of hidden units", spec.Hidden, min(spec.Layers, 1), maxWidth),
		inRange("the memory size", spec.Memory, 0, maxWidth),
		inRange("the number of outputs", spec.Outputs, 0, maxWidth),
	); err != nil {
		return nil, err
	}
	if spec.Memory%2 != 0 {
		return nil, fmt.Errorf("the memory size is %d; it must be even", spec.Memory)
	}
	n := &Net{spec: spec.clone(), vectorsOnly: true}
	for i := range n.spec.Inputs {
		if err := n.addEncoder(i, activation); err != nil {
			return nil, fmt.Errorf("input %d: %w", i, err)
		}
	}
	width := n.featureSize
	for i := range spec.Layers {
		n.body = append(n.body, n.addHidden(fmt.Sprintf("body.%d", i), width, activation))
		width = spec.Hidden
	}
	if spec.Memory > 0 {
		n.memory = n.addLSTM(width, spec.Memory/2)
		width = spec.Memory / 2
	}
	if spec.Outputs > 0 {
		n.head = n.addDense("head", width, spec.Outputs, kernel.Identity)
		width = spec.Outputs
	}
	n.outputSize = width
	if n.vectorsOnly && len(n.layers) > 0 {
		n.layers[0].readsInput = true
	}
	if n.size > maxParameters {
		return nil, fmt.Errorf("the network has %d parameters; the limit is %d", n.size, maxParameters)
	}
	return n, nil
}

func (s Spec) clone() Spec {
	s.Inputs = slices.Clone(s.Inputs)
	for i := range s.Inputs {
		in := &s.Inputs[i]
		in.Shape = slices.Clone(in.Shape)
		in.Attention.Types = slices.Clone(in.Attention.Types)
		in.Attention.Rotate = slices.Clone(in.Attention.Rotate)
	}
	return s
}

// Spec returns a copy of the spec that n was made from.
func (n *Net) Spec() Spec { return n.spec.clone() }

// InputSize is the number of floats in one row of input.
func (n *Net) InputSize() int { return n.inputSize }

// OutputSize is the number of floats in one row of output.
func (n *Net) OutputSize() int { return n.outputSize }

// Size is the number of parameters.
func (n *Net) Size() int { return int(n.size) }

// MemorySize returns the size of the recurrent state, or 0 without an LSTM.
func (n *Net) MemorySize() int { return n.spec.Memory }

// Tensors lists the parameters in order. They have no gaps between them.
func (n *Net) Tensors() []Tensor {
	var tensors []Tensor
	for _, d := range n.layers {
		tensors = append(tensors, Tensor{d.name + ".weight", slices.Clone(d.shape), d.offset})
		for i, name := range d.vectors() {
			tensors = append(tensors, Tensor{d.name + "." + name, []int{d.out}, d.offset + (d.in+i)*d.out})
		}
	}
	return tensors
}

// Init fills params as ML-Agents does. Weights are drawn from normal, a standard
// normal source, and scaled by gain/√fan-in. The head's gain for each output
// comes from headGain; nil is 1.
func (n *Net) Init(params []float32, normal func() float64, headGain func(output int) float64) {
	clear(params[:n.size])
	for _, d := range n.layers {
		weights := d.weights(params).Data
		for i := range weights {
			gain := 1.0
			if d == n.head && headGain != nil {
				gain = headGain(i % d.out)
			}
			weights[i] = float32(normal() * gain / math.Sqrt(float64(d.in)))
		}
		if d.normalized {
			for i := range d.out {
				d.gain(params)[i] = 1
			}
		}
	}
	if n.memory != nil {
		n.memory.init(params, normal)
	}
}
