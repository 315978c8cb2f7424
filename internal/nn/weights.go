package nn

import (
	"sync"

	"github.com/gymkhana/gymkhana/internal/kernel"
)

// Weights are a network's parameters, with copies laid out for the kernels.
// Any number of passes may read them at once.
type Weights struct {
	Net      *Net
	Params   []float32
	copies   []layerCopies
	bfloat16 bool // the larger layers' copies hold pairs
}

// layerCopies holds one dense layer's weights in the forms that products read.
type layerCopies struct {
	packed kernel.Panels // unless the layer is narrow
	narrow kernel.Matrix // [out, in], if it is

	// The transpose is made by NewAdam, or by the first backward pass that needs
	// it, so that inference never pays for it.
	once          sync.Once
	hasTransposed bool
	transposed    kernel.Panels
}

// Bind returns weights that use params, which must hold Size floats.
func (n *Net) Bind(params []float32) *Weights { return n.bind(params, false) }

// BindForTraining is Bind, except that the larger products round their sides to
// bfloat16 if the kernel family can. The parameters and all sums stay float32.
func (n *Net) BindForTraining(params []float32) *Weights { return n.bind(params, kernel.HasPairs()) }

func (n *Net) bind(params []float32, bfloat16 bool) *Weights {
	if len(params) != n.Size() {
		panic("nn: the parameters do not fit the network")
	}
	w := &Weights{Net: n, Params: params, copies: make([]layerCopies, len(n.layers)), bfloat16: bfloat16}
	for i, d := range n.layers {
		if d.narrow {
			w.copies[i].narrow = kernel.NewMatrix(d.out, d.in)
		} else {
			w.copies[i].packed = kernel.NewPanels(max(d.taps, 1)*w.depth(d, d.tapRows()), d.out)
		}
	}
	w.Refresh()
	return w
}

func (w *Weights) paired(d *dense) bool { return w.bfloat16 && d.pairable }

// depth returns the rows that n of them take in a copy of d's weights.
func (w *Weights) depth(d *dense, n int) int {
	if w.paired(d) {
		return kernel.Pairs(n)
	}
	return n
}

// tapRows is the number of rows in each block of the weights.
func (d *dense) tapRows() int { return d.in / max(d.taps, 1) }

// Refresh must follow any change that the caller makes to Params.
func (w *Weights) Refresh() {
	for _, d := range w.Net.layers {
		for first := 0; first < d.in; first += d.tapRows() {
			w.refreshRows(d, first, d.tapRows())
		}
	}
}

// refreshRows copies some rows of d's weights: one block, if it has taps.
func (w *Weights) refreshRows(d *dense, first, count int) {
	c := &w.copies[d.index]
	rows := d.weights(w.Params).Slice(first, count)
	switch {
	case d.narrow:
		kernel.Transpose(c.narrow.Columns(first, count), rows)
	case w.paired(d) && d.taps > 0:
		c.packed.PackPairs(rows, first/count*2*kernel.Pairs(count)) // an odd last channel is paired with zero
	case w.paired(d):
		c.packed.PackPairs(rows, first)
	default:
		c.packed.Pack(rows, first)
	}
	if c.hasTransposed {
		w.packTransposed(d, rows, first)
	}
}

func (w *Weights) packTransposed(d *dense, rows kernel.Matrix, first int) {
	dst := w.copies[d.index].transposed
	if d.flipped {
		tap := first / rows.Rows
		depth := w.depth(d, d.out)
		dst = dst.Slice((d.taps-1-tap)*depth, depth)
		first = 0
	}
	if w.paired(d) {
		dst.PackPairsTransposed(rows, first)
	} else {
		dst.PackTransposed(rows, first)
	}
}

func (w *Weights) transposed(d *dense) kernel.Panels {
	c := &w.copies[d.index]
	if d.narrow {
		return c.narrow.Panels()
	}
	c.once.Do(func() {
		if d.flipped {
			c.transposed = kernel.NewPanels(d.taps*w.depth(d, d.out), d.tapRows())
		} else {
			c.transposed = kernel.NewPanels(w.depth(d, d.out), d.in)
		}
		for first := 0; first < d.in; first += d.tapRows() {
			w.packTransposed(d, d.weights(w.Params).Slice(first, d.tapRows()), first)
		}
		c.hasTransposed = true
	})
	return c.transposed
}
