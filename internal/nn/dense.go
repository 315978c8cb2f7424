package nn

import "github.com/gymkhana/gymkhana/internal/kernel"

// maxNarrow is the most outputs for which dot products beat a tiled product.
const maxNarrow = 7

// A smaller layer than this would spend on rounding what its products gained.
const leastPairedIn, leastPairedOut = 32, 16

// dense is a matrix of weights, [in, out], followed in the parameters by its
// bias and by those of any normalisation. Every parameter of every layer belongs to one.
type dense struct {
	name       string
	shape      []int
	index      int // in Net.layers
	offset     int // in the parameters
	in, out    int
	biased     bool
	activation kernel.Activation
	// normalized layers have layer normalisation before their activation.
	normalized bool
	// narrow layers are linear and have few outputs. They work from transposed
	// weights, so that vectors run along their inputs.
	narrow bool
	// readsInput marks a first layer, at which Backward stops.
	readsInput bool
	// pairable layers multiply in bfloat16 when their weights are bound for training.
	pairable bool
	// taps, unless 0, says that the weights are that many blocks, one for each pixel
	// of a convolution's patch, and that their copies are made block by block.
	taps int
	// flipped layers are padded convolutions, whose backward pass is a convolution too.
	// Their transposed copy has each block transposed, from the last to the first.
	flipped bool
}

func (n *Net) addDense(name string, in, out int, activation kernel.Activation) *dense {
	d := n.addWeights(name, in, out)
	d.biased = true
	d.activation = activation
	d.narrow = out <= maxNarrow && activation == kernel.Identity
	n.size += int64(out)
	return d
}

// addWeights adds a linear layer without a bias.
func (n *Net) addWeights(name string, in, out int) *dense {
	d := &dense{name: name, shape: []int{in, out}, index: len(n.layers), offset: int(n.size), in: in, out: out}
	d.pairable = in >= leastPairedIn && out >= leastPairedOut
	n.layers = append(n.layers, d)
	n.size += int64(in) * int64(out)
	return d
}

// weights returns the layer's weights within params, or within a gradient.
func (d *dense) weights(params []float32) kernel.Matrix {
	return kernel.Dense(params[d.offset:], d.in, d.out)
}

func (d *dense) bias(params []float32) []float32 {
	if !d.biased {
		return nil
	}
	return params[d.offset+d.in*d.out:][:d.out]
}

var vectorNames = []string{"bias", "norm.weight", "norm.bias"}

// vectors names what follows the weights in the parameters, each as long as the output.
func (d *dense) vectors() []string {
	switch {
	case d.normalized:
		return vectorNames
	case d.biased:
		return vectorNames[:1]
	}
	return nil
}

// forward sets y to the layer's output for x and, unless it is zero, slope to
// the activation's derivative.
func (d *dense) forward(w *workspace, x, y, slope kernel.Matrix) {
	if d.narrow {
		kernel.Dots(y, x, w.copies[d.index].narrow, d.bias(w.Params))
		return
	}
	d.forwardView(w, w.operand(d, x), y, slope)
}

func (d *dense) forwardView(w *workspace, x kernel.View, y, slope kernel.Matrix) {
	p := d.product(w, x, y)
	p.Activation = d.activation
	p.Slope = slope
	p.Run()
}

// product sets y to the layer's sums, when it is run.
func (d *dense) product(w *workspace, x kernel.View, y kernel.Matrix) kernel.Product {
	return kernel.Product{A: x, B: w.copies[d.index].packed, C: y, Paired: w.paired(d), Bias: d.bias(w.Params)}
}

// gradient is where a backward pass puts the gradient of the parameters.
type gradient struct {
	data    []float32 // nil if it is not wanted
	add     bool
	scratch []float32 // room for a narrow layer's weights
}

// accumulate gives g the gradient of the layer's parameters. Here and in
// backward, dz is the gradient of the sums before the activation.
func (d *dense) accumulate(w *workspace, g gradient, x, dz kernel.Matrix) {
	if g.data == nil {
		return
	}
	switch {
	case d.narrow:
		transposed := kernel.Dense(g.scratch, d.out, d.in)
		if g.add {
			kernel.Transpose(transposed, d.weights(g.data))
		}
		p := kernel.Product{A: dz.View().T(), B: x.Panels(), C: transposed, Add: g.add}
		p.Run()
		kernel.Transpose(d.weights(g.data), transposed)
	case w.paired(d):
		d.accumulatePairs(w, g, x, dz)
		return
	default:
		d.accumulateWeights(w, g, x.View(), dz)
	}
	d.accumulateBias(g, dz)
}

// accumulatePairs takes the bias for one more row of weights, whose input is 1.
func (d *dense) accumulatePairs(w *workspace, g gradient, x, dz kernel.Matrix) {
	inputs := scratchMatrix(&w.left, kernel.Pairs(x.Rows), d.in+1)
	kernel.PairRows(inputs.Columns(0, d.in), x)
	for i := range inputs.Rows {
		inputs.Data[i*inputs.Stride+d.in] = kernel.PairOfOnes
	}
	if !d.biased {
		inputs.Cols--
	}
	p := kernel.Product{
		A: inputs.View().T(), B: pairRows(&w.right, dz).Panels(), C: kernel.Dense(g.data[d.offset:], inputs.Cols, d.out),
		Paired: true, Add: g.add,
	}
	p.Run()
}

func (d *dense) accumulateWeights(w *workspace, g gradient, x kernel.View, dz kernel.Matrix) {
	p := kernel.Product{A: x.T(), B: dz.Panels(), C: d.weights(g.data), Paired: w.paired(d), Add: g.add}
	p.Run()
}

func (d *dense) accumulateBias(g gradient, dz kernel.Matrix) {
	if d.biased {
		kernel.SumRows(d.bias(g.data), dz, g.add)
	}
}

// backward sets in.grad, taking the gradient of the layer's input back through any activation that gave it.
func (d *dense) backward(w *workspace, dz kernel.Matrix, in stage) {
	d.backwardView(w, w.operand(d, dz), in)
}

func (d *dense) backwardView(w *workspace, dz kernel.View, in stage) {
	p := kernel.Product{A: dz, B: w.transposed(d), C: in.grad, Paired: w.paired(d), Scale: in.slope}
	if in.relu {
		p.Scale = in.value
		p.ScaleIsReLU = true
	}
	p.Run()
}
