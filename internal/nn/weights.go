package nn

import (
	"sync"

	"github.com/gymkhana/gymkhana/internal/kernel"
)

// Weights are a network's parameters, with copies laid out for the kernels.
// Any number of passes may read them at once.
type Weights struct {
	Net    *Net
	Params []float32
	copies []layerCopies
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
func (n *Net) Bind(params []float32) *Weights {
	if len(params) != n.Size() {
		panic("nn: the parameters do not fit the network")
	}
	w := &Weights{Net: n, Params: params, copies: make([]layerCopies, len(n.layers))}
	for i, d := range n.layers {
		if d.narrow {
			w.copies[i].narrow = kernel.NewMatrix(d.out, d.in)
		} else {
			w.copies[i].packed = kernel.NewPanels(d.in, d.out)
		}
	}
	w.Refresh()
	return w
}

// Refresh must follow any change that the caller makes to Params.
func (w *Weights) Refresh() {
	for _, d := range w.Net.layers {
		w.refreshRows(d, 0, d.in)
	}
}

func (w *Weights) refreshRows(d *dense, first, count int) {
	c := &w.copies[d.index]
	rows := d.weights(w.Params).Slice(first, count)
	if d.narrow {
		kernel.Transpose(c.narrow.Columns(first, count), rows)
		return
	}
	c.packed.Pack(rows, first)
	if c.hasTransposed {
		c.transposed.PackTransposed(rows, first)
	}
}

func (w *Weights) transposed(d *dense) kernel.Panels {
	c := &w.copies[d.index]
	if d.narrow {
		return c.narrow.Panels()
	}
	c.once.Do(func() {
		c.transposed = kernel.NewPanels(d.out, d.in)
		c.transposed.PackTransposed(d.weights(w.Params), 0)
		c.hasTransposed = true
	})
	return c.transposed
}
