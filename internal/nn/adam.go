package nn

import "github.com/gymkhana/gymkhana/internal/kernel"

// A part holds about partSize parameters, so that it is repacked from the
// first-level cache, in a multiple of partRows rows, so that no two parts write
// to one cache line of a transposed copy.
const (
	partSize = 8192
	partRows = 16
)

// Adam is the Adam optimiser with PyTorch's defaults. M, V and Steps are its whole state.
type Adam struct {
	M, V  []float32
	Steps int64

	weights *Weights
	parts   []part
	step    kernel.Adam
}

// part is some rows of one layer's weights. The layer's last part has its vectors too.
type part struct {
	layer        *dense
	first, count int
}

// NewAdam returns an optimiser for w.
func NewAdam(w *Weights) *Adam {
	a := &Adam{M: kernel.NewVector(len(w.Params)), V: kernel.NewVector(len(w.Params)), weights: w}
	for _, d := range w.Net.layers {
		if !d.readsInput {
			w.transposed(d) // now, so that training allocates nothing
		}
		rows := max(1, partSize/d.out/partRows) * partRows
		if d.taps > 0 {
			rows = d.tapRows()
		}
		for first := 0; first < d.in; first += rows {
			a.parts = append(a.parts, part{d, first, min(rows, d.in-first)})
		}
	}
	return a
}

// Begin starts a step. Apply must then be called once for each part.
func (a *Adam) Begin(learningRate float64) {
	a.Steps++
	a.step = kernel.AdamStep(learningRate, a.Steps)
}

// Parts is the number of pieces in a step. It depends on the network alone.
func (a *Adam) Parts() int { return len(a.parts) }

// Apply steps one part by the sum of grads, taken in order, and refreshes the
// weights' copies of it. Distinct parts may run at once, but not beside a pass.
func (a *Adam) Apply(part int, grads [][]float32) {
	p := a.parts[part]
	d, w := p.layer, a.weights
	from := d.offset + p.first*d.out
	to := from + p.count*d.out
	if p.first+p.count == d.in {
		to += len(d.vectors()) * d.out
	}
	a.step.Apply(w.Params[from:to], a.M[from:to], a.V[from:to], grads, from)
	w.refreshRows(d, p.first, p.count)
}
