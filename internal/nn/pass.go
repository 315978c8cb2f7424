package nn

import "github.com/gymkhana/gymkhana/internal/kernel"

// Pass is the workspace in which one goroutine runs a network.
type Pass struct {
	net      *Net
	maxRows  int
	training bool
	encoders []encoderPass
	// stages holds the features, then the output of each body layer.
	stages  []stage
	body    []hiddenPass
	memory  *lstmPass
	output  kernel.Matrix
	scratch []float32
	work    workspace
	x       kernel.Matrix // the input of the last forward pass
}

// NewPass returns a workspace for up to maxRows rows. Only one made for training
// can run backward.
func (n *Net) NewPass(maxRows int, training bool) *Pass {
	return n.newPass(&allocator{training: training}, maxRows)
}

// PassBytes estimates the memory that NewPass would take.
func (n *Net) PassBytes(maxRows int, training bool) int64 {
	a := &allocator{training: training, counting: true}
	n.newPass(a, maxRows)
	return a.bytes
}

func (n *Net) newPass(a *allocator, rows int) *Pass {
	p := &Pass{net: n, maxRows: rows, training: a.training, output: a.dense(rows, n.outputSize)}
	if n.vectorsOnly {
		p.stages = []stage{{grad: a.forTraining(a.dense, rows, n.inputSize)}}
	} else {
		p.stages = []stage{a.linear(a.matrix, rows, n.featureSize)}
		for _, e := range n.encoders {
			p.encoders = append(p.encoders, e.newPass(a, rows))
		}
	}
	for _, d := range n.body {
		p.stages = append(p.stages, a.after(d, rows))
		p.body = append(p.body, d.newHiddenPass(a, rows))
	}
	if n.memory != nil {
		p.memory = n.memory.newPass(a, rows)
	}
	widest := 0
	for _, d := range n.layers {
		if d.narrow {
			widest = max(widest, d.in)
		}
	}
	p.scratch = a.forTraining(a.dense, maxNarrow, widest).Data
	return p
}

// Forward runs rows inputs, each InputSize floats of x, and returns OutputSize
// floats for each. The result is p's, and lasts until the next forward pass.
// x must stay unchanged until any backward pass is done. A network with memory
// starts each row from a state of zero.
func (p *Pass) Forward(w *Weights, x []float32, rows int) []float32 {
	return p.ForwardSequence(w, x, 1, rows, nil)
}

// ForwardSequence is Forward for batch sequences of steps rows each, in time-major
// order: row t*batch+b. state holds Memory floats for each sequence, and is
// updated in place; nil starts from zero.
func (p *Pass) ForwardSequence(weights *Weights, x []float32, steps, batch int, state []float32) []float32 {
	n := p.net
	rows := steps * batch
	w := p.with(weights)
	if rows > p.maxRows || len(x) < rows*n.inputSize || w.Net.size != n.size {
		panic("nn: the input or the weights do not fit the pass")
	}
	p.x = kernel.Dense(x, rows, n.inputSize)
	if rows == 0 {
		return nil
	}
	for i := range p.stages {
		p.stages[i].resize(rows)
	}
	if n.vectorsOnly {
		p.stages[0].value = p.x
	}
	for i, pass := range p.encoders {
		e := &n.encoders[i]
		pass.forward(w, p.x.Columns(e.input, e.size), p.stages[0].value.Columns(e.feature, e.features()))
	}
	for i := range p.body {
		p.body[i].forward(w, p.stages[i].value, p.stages[i+1].value, p.stages[i+1].slope)
	}
	if p.memory != nil {
		p.memory.forward(w, p.stages[len(n.body)].value, batch, state)
	}
	out := p.output.Slice(0, rows)
	if n.head != nil {
		n.head.forward(w, p.top().value, out, kernel.Matrix{})
	} else {
		kernel.Copy(out, p.top().value)
	}
	return out.Data[:rows*n.outputSize]
}

func (p *Pass) with(w *Weights) *workspace {
	p.work.Weights = w
	return &p.work
}

// top is the stage that the head reads.
func (p *Pass) top() *stage {
	if p.memory != nil {
		return &p.memory.hidden
	}
	return &p.stages[len(p.stages)-1]
}

// Backward takes dOut, the gradient of the last forward pass's output, and sets
// grad to the gradient of the parameters, or adds that to it. It may be repeated.
func (p *Pass) Backward(w *Weights, dOut, grad []float32, add bool) {
	p.backward(p.with(w), dOut, gradient{data: grad[:p.net.size], add: add, scratch: p.scratch}, !p.net.vectorsOnly)
}

// BackwardToInput is Backward for a network of vector inputs that also returns
// the gradient of x, which is p's. With a nil grad it computes only that.
func (p *Pass) BackwardToInput(w *Weights, dOut, grad []float32, add bool) []float32 {
	if !p.net.vectorsOnly {
		panic("nn: only vector inputs have a gradient")
	}
	p.backward(p.with(w), dOut, gradient{data: grad, add: add, scratch: p.scratch}, true)
	return p.stages[0].grad.Data[:len(p.x.Data)]
}

func (p *Pass) backward(w *workspace, dOut []float32, g gradient, toFeatures bool) {
	n := p.net
	if !p.training || len(dOut) < p.x.Rows*n.outputSize || g.data != nil && len(g.data) < n.Size() {
		panic("nn: the pass is not for training, or the gradients do not fit it")
	}
	if p.x.Rows == 0 {
		if !g.add {
			clear(g.data)
		}
		return
	}
	through := func(d *dense, in *stage, dz kernel.Matrix) {
		d.accumulate(w, g, in.value, dz)
		if toFeatures || in != &p.stages[0] {
			d.backward(w, dz, *in)
		}
	}
	dy := kernel.Dense(dOut, p.x.Rows, n.outputSize)
	top := p.top()
	switch {
	case n.head != nil:
		through(n.head, top, dy)
	case top.relu:
		kernel.ReLUBackward(top.grad, dy, top.value)
	case top.slope.Data != nil:
		kernel.Mul(top.grad, dy, top.slope)
	default:
		kernel.Copy(top.grad, dy)
	}
	if p.memory != nil {
		through(n.memory.input, &p.stages[len(n.body)], p.memory.backward(w, g))
	}
	for i := len(n.body) - 1; i >= 0; i-- {
		p.body[i].normBackward(w, g, p.stages[i+1].grad)
		through(n.body[i], &p.stages[i], p.stages[i+1].grad)
	}
	if g.data == nil {
		return // an encoder passes no gradient on
	}
	for i, pass := range p.encoders {
		e := &n.encoders[i]
		pass.backward(w, g, p.x.Columns(e.input, e.size), p.stages[0].grad.Columns(e.feature, e.features()))
	}
}

// FeatureGradient takes dOut as Backward does, and returns the gradient of the
// last count features, which is p's. A last input that is a Vector is its own features.
func (p *Pass) FeatureGradient(w *Weights, dOut []float32, count int) kernel.Matrix {
	p.backward(p.with(w), dOut, gradient{}, true)
	return p.stages[0].grad.Columns(p.net.featureSize-count, count)
}
