package nn

import "github.com/gymkhana/gymkhana/internal/kernel"

// A part holds about partSize parameters, so that it is repacked from the
// first-level cache, in a multiple of partRows rows, so that no two parts write
// to one cache line of a transposed copy.
const (
	partSize = 8192
	partRows = 16
)

// Adam is the Adam optimiser with PyTorch's defaults. M, V, Bases and Steps are its whole state.
type Adam struct {
	M, V  []float32
	Bases []float32 // only from NewSOAP
	Steps int64

	weights *Weights
	parts   []part
	step    kernel.Adam
}

// part is some rows of one layer's weights. The layer's last part has its vectors too.
type part struct {
	layer        *dense
	first, count int
	basis        *basis // nil for plain Adam
}

func (p *part) last() bool { return p.first+p.count == p.layer.in }

// NewAdam returns an optimiser for w.
func NewAdam(w *Weights) *Adam {
	return newAdam(w, func(d *dense) int {
		if d.taps > 0 {
			return d.tapRows()
		}
		return max(1, partSize/d.out/partRows) * partRows
	})
}

// NewSOAP returns an Adam that steps along the principal axes of each layer's gradients. See soap.go.
func NewSOAP(w *Weights) *Adam {
	a := newAdam(w, func(d *dense) int {
		switch {
		case d.in <= mostWholeRows:
			return d.in
		case d.taps > 0:
			return max(1, blockRows/d.tapRows()) * d.tapRows()
		}
		return blockRows
	})
	// A bias is turned as the weight of one more input, which takes the mean out of the others.
	// The head's is not, so that an output may keep its weights at zero while its bias learns.
	rows := func(p part) int {
		if p.last() && p.layer.biased && p.layer != w.Net.head {
			return p.count + 1
		}
		return p.count
	}
	size := 0
	for _, p := range a.parts {
		size += basisSize(rows(p))
	}
	a.Bases = make([]float32, size)
	state := a.Bases
	for i, p := range a.parts {
		a.parts[i].basis = newBasis(state, rows(p), p.layer.out)
		state = state[basisSize(rows(p)):]
	}
	return a
}

func newAdam(w *Weights, rowsInPart func(*dense) int) *Adam {
	a := &Adam{M: kernel.NewVector(len(w.Params)), V: kernel.NewVector(len(w.Params)), weights: w}
	for _, d := range w.Net.layers {
		if !d.readsInput {
			w.transposed(d) // now, so that training allocates nothing
		}
		rows := rowsInPart(d)
		for first := 0; first < d.in; first += rows {
			a.parts = append(a.parts, part{layer: d, first: first, count: min(rows, d.in-first)})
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

// Apply steps one part by the sum of grads, taken in order, and refreshes the weights' copies of it.
// It may overwrite that part of grads. Distinct parts may run at once, but not beside a pass.
func (a *Adam) Apply(part int, grads [][]float32) {
	p := &a.parts[part]
	d, w := p.layer, a.weights
	from := d.offset + p.first*d.out
	to := from + p.count*d.out
	if p.last() {
		to += len(d.vectors()) * d.out
	}
	if p.basis != nil {
		a.applyTurned(p.basis, from, grads)
		from += len(p.basis.turned.Data)
	}
	a.step.Apply(w.Params[from:to], a.M[from:to], a.V[from:to], grads, from)
	rows := min(p.count, d.tapRows())
	for first := p.first; first < p.first+p.count; first += rows {
		w.refreshRows(d, first, rows)
	}
}
