package onnx

import (
	"cmp"
	"fmt"
	"math"

	"github.com/gymkhana/gymkhana/internal/kernel"
	"github.com/gymkhana/gymkhana/internal/nn"
)

// network adds the layers of package nn to a graph, as docs/reference/kernels.md defines them.
type network struct {
	*graph
	spec    nn.Spec
	params  []float32
	tensors map[string]nn.Tensor // those not in the graph yet
}

func newNetwork(g *graph, w *nn.Weights) *network {
	n := &network{graph: g, spec: w.Net.Spec(), params: w.Params, tensors: map[string]nn.Tensor{}}
	for _, t := range w.Net.Tensors() {
		n.tensors[t.Name] = t
	}
	return n
}

func (n *network) forward(x value) (value, error) {
	var features []value
	at := 0
	for i, in := range n.spec.Inputs {
		name := fmt.Sprint("input.", i)
		part := n.slice(x, 1, at, product(in.Shape))
		switch in.Kind {
		case nn.Image:
			part = n.image(name, in, part)
		case nn.Entities:
			part = n.entities(name, in, part)
		}
		features = append(features, part)
		at += product(in.Shape)
	}
	x = n.concat(1, features...)
	for i := range n.spec.Layers {
		x = n.activate(n.hidden(fmt.Sprint("body.", i), x))
	}
	if n.spec.Memory > 0 {
		x = n.memory(x)
	}
	if n.spec.Outputs > 0 {
		x = n.dense("head", x)
	}
	// A layer that nn gains must never drop out of an export in silence.
	if len(n.tensors) > 0 {
		return "", fmt.Errorf("%d of its network's tensors have no ONNX form", len(n.tensors))
	}
	return x, nil
}

func product(shape []int) int {
	size := 1
	for _, n := range shape {
		size *= n
	}
	return size
}

func (n *network) parameter(name string) value {
	t := n.tensors[name]
	delete(n.tensors, name)
	return n.constant(n.params[t.Offset:][:product(t.Shape)], t.Shape...)
}

func (n *network) dense(name string, x value) value {
	return n.op("Add", n.op("MatMul", x, n.parameter(name+".weight")), n.parameter(name+".bias"))
}

// hidden is a dense layer with any layer normalisation, for which this operator set has no one operator.
func (n *network) hidden(name string, x value) value {
	x = n.dense(name, x)
	if !n.spec.LayerNorm {
		return x
	}
	mean := func(x value) value { return n.node("ReduceMean", []value{x}, integers("axes", 1)) }
	x = n.op("Sub", x, mean(x))
	variance := mean(n.op("Mul", x, x))
	x = n.op("Div", x, n.op("Sqrt", n.op("Add", variance, n.scalar(kernel.LayerNormEpsilon))))
	return n.op("Add", n.op("Mul", x, n.parameter(name+".norm.weight")), n.parameter(name+".norm.bias"))
}

func (n *network) activate(x value) value {
	switch n.spec.Activation {
	case nn.ReLU:
		return n.op("Relu", x)
	case nn.Tanh:
		return n.op("Tanh", x)
	}
	return n.swish(x)
}

func (n *network) swish(x value) value { return n.op("Mul", x, n.op("Sigmoid", x)) }

// memory is one step of the LSTM, spelled out, since ONNX's own orders its gates differently.
func (n *network) memory(x value) value {
	width := n.spec.Memory / 2
	state := n.flatten(n.input("recurrent_in", batch, 1, n.spec.Memory))
	h, c := n.slice(state, 1, 0, width), n.slice(state, 1, width, width)
	gates := n.op("Add", n.dense("memory.input", x), n.op("MatMul", h, n.parameter("memory.recurrent.weight")))
	gate := func(i int, function string) value { return n.op(function, n.slice(gates, 1, i*width, width)) }
	input, forget, candidate, output := gate(0, "Sigmoid"), gate(1, "Sigmoid"), gate(2, "Tanh"), gate(3, "Sigmoid")
	c = n.op("Add", n.op("Mul", forget, c), n.op("Mul", input, candidate))
	h = n.op("Mul", output, n.op("Tanh", c))
	n.output("recurrent_out", n.reshape(n.concat(1, h, c), 1, n.spec.Memory), typeFloat, batch, 1, n.spec.Memory)
	return h
}

// image relies on LeakyRelu's default slope, 0.01, being nn's too.
func (n *network) image(name string, in nn.Input, x value) value {
	if in.Encoder == nn.FullyConnected {
		return n.op("LeakyRelu", n.hidden(name+".dense", x))
	}
	x = n.reshape(x, in.Shape...)
	activation := "LeakyRelu"
	if in.Encoder == nn.ResNet {
		x = n.resNet(name, x)
		activation = "Relu"
	} else {
		for i, f := range in.Encoder.Filters() {
			x = n.op(activation, n.convolution(fmt.Sprint(name, ".conv.", i), f, x))
		}
	}
	return n.op(activation, n.hidden(name+".dense", n.flatten(n.transpose(x, 0, 2, 3, 1))))
}

func (n *network) convolution(name string, f nn.Filter, x value) value {
	weights := n.transpose(n.parameter(name+".weight"), 3, 2, 0, 1) // from [height, width, in, out]
	attributes := []message{integers("kernel_shape", f.Size, f.Size), integers("strides", f.Stride, f.Stride)}
	if f.Padding > 0 {
		attributes = append(attributes, integers("pads", f.Padding, f.Padding, f.Padding, f.Padding))
	}
	return n.node("Conv", []value{x, weights, n.parameter(name + ".bias")}, attributes...)
}

func (n *network) resNet(name string, x value) value {
	for i, f := range nn.ResNet.Filters() {
		x = n.convolution(fmt.Sprint(name, ".conv.", i), f, x)
		x = n.node("MaxPool", []value{x}, integers("kernel_shape", nn.PoolSize, nn.PoolSize), integers("strides", nn.PoolStride, nn.PoolStride))
		for j := range nn.ResidualBlocks {
			block := fmt.Sprint(name, ".block.", i*nn.ResidualBlocks+j)
			middle := n.convolution(block+".conv.0", f, n.swish(x))
			x = n.op("Add", x, n.convolution(block+".conv.1", f, n.swish(middle)))
		}
	}
	return n.swish(x)
}

// entities embeds every row, absent or not, and gives the absent ones no weight.
func (n *network) entities(name string, in nn.Input, x value) value {
	rows, options := in.Shape[0], in.Attention
	x = n.reshape(x, in.Shape...)
	largest := n.node("ReduceMax", []value{n.op("Abs", x)}, integers("axes", 2))
	zeros := n.op("Mul", largest, n.scalar(0)) // adding these repeats a tensor for each agent and row
	features := []value{x}
	observer := n.slice(x, 1, 0, 1)
	for _, pair := range options.Rotate {
		features = append(features, n.rotated(x, observer, options.Heading, pair)...)
	}
	if options.Observer {
		features = append(features, n.op("Add", zeros, observer))
	}
	types := len(options.Types)
	if types > 0 {
		oneHot := make([]float32, rows*types)
		kind := 0
		for row := range rows {
			if kind+1 < types && row == options.Types[kind+1] {
				kind++
			}
			oneHot[row*types+kind] = 1
		}
		features = append(features, n.op("Add", zeros, n.constant(oneHot, rows, types)))
	}
	embedded := n.activate(n.dense(name+".embed.0", n.concat(2, features...)))
	embedded = n.activate(n.dense(name+".embed.1", embedded))

	// From here on the axes are agent, head and row.
	present := n.op("Greater", n.transpose(largest, 0, 2, 1), n.scalar(0))
	scores := n.transpose(n.op("MatMul", embedded, n.parameter(name+".score.weight")), 0, 2, 1)
	weights := n.node("Softmax", []value{n.op("Where", present, scores, n.scalar(-math.MaxFloat32))}, integer("axis", 2))
	pooled := n.flatten(n.op("MatMul", n.op("Where", present, weights, n.scalar(0)), embedded))
	if options.Observer {
		return n.concat(1, pooled, n.flatten(observer))
	}
	return pooled
}

// rotated returns a pair's columns in the frame of the observer's heading.
func (n *network) rotated(rows, observer value, heading [2]int, pair nn.Pair) []value {
	hx, hy := n.slice(observer, 2, heading[0], 1), n.slice(observer, 2, heading[1], 1)
	x := n.op("Mul", n.slice(rows, 2, pair.X, 1), n.scalar(cmp.Or(pair.Aspect, 1)))
	y := n.slice(rows, 2, pair.Y, 1)
	along := n.op("Add", n.op("Mul", x, hx), n.op("Mul", y, hy))
	across := n.op("Sub", n.op("Mul", y, hx), n.op("Mul", x, hy))
	if !pair.Bearing {
		return []value{along, across}
	}
	square := n.op("Add", n.op("Mul", along, along), n.op("Mul", across, across))
	length := n.op("Sqrt", n.op("Add", square, n.scalar(1e-8)))
	return []value{along, across, n.op("Div", along, length), n.op("Div", across, length)}
}
