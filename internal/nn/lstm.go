package nn

import (
	"math"

	"github.com/gymkhana/gymkhana/internal/kernel"
)

// The gates, in PyTorch's order, each take width columns of a layer's output.
const (
	inputGate = iota
	forgetGate
	candidate
	outputGate
	gateCount
)

// lstm is one layer of long short-term memory.
type lstm struct {
	input, recurrent *dense
	width            int
}

func (n *Net) addLSTM(in, width int) *lstm {
	return &lstm{
		input:     n.addDense("memory.input", in, gateCount*width, kernel.Identity),
		recurrent: n.addWeights("memory.recurrent", width, gateCount*width),
		width:     width,
	}
}

// init makes each gate's weights Xavier-uniform, and opens the forget gate.
func (l *lstm) init(params []float32, normal func() float64) {
	for _, d := range []*dense{l.input, l.recurrent} {
		bound := math.Sqrt(6 / float64(d.in+l.width))
		weights := d.weights(params).Data
		for i := range weights {
			weights[i] = float32(bound * math.Erf(normal()/math.Sqrt2)) // uniform on (-1, 1)
		}
	}
	for i := range l.width {
		l.input.bias(params)[forgetGate*l.width+i] = 1
	}
}

func (l *lstm) gate(m kernel.Matrix, gate int) kernel.Matrix {
	return m.Columns(gate*l.width, l.width)
}

type lstmPass struct {
	*lstm
	batch int
	// h and c hold the starting state in their first batch rows, then each step's.
	h, c   kernel.Matrix
	hidden stage // value is h without the starting state
	gates  stage
	tanhC  stage
	dh, dc kernel.Matrix // of the step that the backward pass has reached
}

func (l *lstm) newPass(a *allocator, rows int) *lstmPass {
	return &lstmPass{
		lstm:   l,
		h:      a.matrix(2*rows, l.width),
		c:      a.matrix(2*rows, l.width),
		hidden: stage{grad: a.forTraining(a.matrix, rows, l.width)},
		gates:  a.activated(a.matrix, rows, gateCount*l.width),
		tanhC:  a.activated(a.matrix, rows, l.width),
		dh:     a.forTraining(a.matrix, rows, l.width),
		dc:     a.forTraining(a.matrix, rows, l.width),
	}
}

func (p *lstmPass) forward(w *workspace, x kernel.Matrix, batch int, state []float32) {
	rows := x.Rows
	p.batch = batch
	p.hidden.value = p.h.Slice(batch, rows)
	p.hidden.resize(rows)
	p.gates.resize(rows)
	var saved kernel.Matrix
	if state == nil {
		clear(p.h.Data[:batch*p.h.Stride])
		clear(p.c.Data[:batch*p.c.Stride])
	} else {
		saved = kernel.Dense(state, batch, 2*p.width)
		kernel.Copy(p.h.Slice(0, batch), saved.Columns(0, p.width))
		kernel.Copy(p.c.Slice(0, batch), saved.Columns(p.width, p.width))
	}
	p.input.forward(w, x, p.gates.value, kernel.Matrix{})
	for at := 0; at < rows; at += batch {
		p.step(w, at)
	}
	if state != nil {
		kernel.Copy(saved.Columns(0, p.width), p.h.Slice(rows, batch))
		kernel.Copy(saved.Columns(p.width, p.width), p.c.Slice(rows, batch))
	}
}

// step advances the rows that start at row at.
func (p *lstmPass) step(w *workspace, at int) {
	gates, tanhC := p.gates.slice(at, p.batch), p.tanhC.slice(at, p.batch)
	z, c := gates.value, p.c.Slice(at+p.batch, p.batch)
	recur := kernel.Product{
		A: w.operand(p.recurrent, p.h.Slice(at, p.batch)), B: w.copies[p.recurrent.index].packed, C: z,
		Paired: w.paired(p.recurrent), Add: true,
	}
	recur.Run()
	for gate, f := range [gateCount]kernel.Activation{kernel.Sigmoid, kernel.Sigmoid, kernel.Tanh, kernel.Sigmoid} {
		kernel.Activate(f, p.gate(z, gate), p.gate(gates.slope, gate))
	}
	kernel.Mul(c, p.gate(z, forgetGate), p.c.Slice(at, p.batch))
	kernel.MulAdd(c, p.gate(z, inputGate), p.gate(z, candidate))
	kernel.Copy(tanhC.value, c)
	kernel.Activate(kernel.Tanh, tanhC.value, tanhC.slope)
	kernel.Mul(p.h.Slice(at+p.batch, p.batch), p.gate(z, outputGate), tanhC.value)
}

// backward goes back through time from hidden.grad, and returns the gradient of
// the gates' sums, which the caller takes through the input layer.
func (p *lstmPass) backward(w *workspace, g gradient) kernel.Matrix {
	rows := p.hidden.value.Rows
	dh, dc := p.dh.Slice(0, p.batch), p.dc.Slice(0, p.batch)
	clear(dc.Data[:p.batch*dc.Stride])
	kernel.Copy(dh, p.hidden.grad.Slice(rows-p.batch, p.batch))
	for at := rows - p.batch; at >= 0; at -= p.batch {
		gates, tanhC := p.gates.slice(at, p.batch), p.tanhC.slice(at, p.batch)
		z, dz := gates.value, gates.grad
		kernel.Mul(p.gate(dz, outputGate), dh, tanhC.value)
		kernel.Mul(tanhC.grad, dh, p.gate(z, outputGate))
		kernel.MulAdd(dc, tanhC.grad, tanhC.slope)
		kernel.Mul(p.gate(dz, inputGate), dc, p.gate(z, candidate))
		kernel.Mul(p.gate(dz, forgetGate), dc, p.c.Slice(at, p.batch))
		kernel.Mul(p.gate(dz, candidate), dc, p.gate(z, inputGate))
		kernel.Mul(dz, dz, gates.slope)
		if at > 0 {
			kernel.Mul(dc, dc, p.gate(z, forgetGate))
			p.recurrent.backward(w, dz, stage{grad: dh})
			kernel.Add(dh, dh, p.hidden.grad.Slice(at-p.batch, p.batch))
		}
	}
	p.recurrent.accumulate(w, g, p.h.Slice(0, rows), p.gates.grad)
	return p.gates.grad
}
