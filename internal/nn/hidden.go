package nn

import "github.com/gymkhana/gymkhana/internal/kernel"

// addHidden adds a layer of Hidden units, with layer normalisation if the spec asks for it.
func (n *Net) addHidden(name string, in int, activation kernel.Activation) *dense {
	d := n.addDense(name, in, n.spec.Hidden, activation)
	if n.spec.LayerNorm {
		d.normalized = true
		n.size += 2 * int64(d.out)
	}
	return d
}

// gain and shift follow a normalized layer's bias, within params or within a gradient.
func (d *dense) gain(params []float32) []float32  { return params[d.offset+(d.in+1)*d.out:][:d.out] }
func (d *dense) shift(params []float32) []float32 { return params[d.offset+(d.in+2)*d.out:][:d.out] }

// hiddenPass runs a layer from addHidden.
type hiddenPass struct {
	*dense
	kept kernel.Standardized // if the layer is normalized
}

func (d *dense) newHiddenPass(a *allocator, rows int) hiddenPass {
	p := hiddenPass{dense: d}
	if d.normalized {
		p.kept.Values = a.forTraining(a.matrix, rows, d.out)
		p.kept.Inverse = a.dense(rows, 1)
	}
	return p
}

func (p *hiddenPass) forward(w *workspace, x, y, slope kernel.Matrix) {
	if !p.normalized {
		p.dense.forward(w, x, y, slope)
		return
	}
	sums := p.product(w, w.operand(p.dense, x), y)
	sums.Run()
	p.kept.Values.Rows, p.kept.Inverse.Rows = y.Rows, y.Rows
	kept := p.kept
	if kept.Values.Data == nil {
		kept.Values = y
	}
	kernel.LayerNorm(y, kept, p.gain(w.Params), p.shift(w.Params))
	kernel.Activate(p.activation, y, slope)
}

// normBackward takes dz, in place, from just before the activation to just before any normalisation.
func (p *hiddenPass) normBackward(w *workspace, g gradient, dz kernel.Matrix) {
	if !p.normalized {
		return
	}
	if g.data != nil {
		kernel.SumRows(p.shift(g.data), dz, g.add)
		if !g.add {
			clear(p.gain(g.data))
		}
		everyRow := kernel.Matrix{Data: p.gain(g.data), Rows: dz.Rows, Cols: dz.Cols}
		kernel.MulAdd(everyRow, dz, p.kept.Values)
	}
	kernel.LayerNormBackward(dz, p.kept, p.gain(w.Params))
}
