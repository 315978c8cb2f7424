package nn

import (
	"fmt"

	"github.com/gymkhana/gymkhana/internal/kernel"
)

// convNet is a trunk of convolutions, each with leaky ReLU.
type convNet []*convolution

func (n *Net) addConvolutions(name string, from grid, filters []Filter) (trunk, grid) {
	var layers convNet
	for i, f := range filters {
		c := n.addConvolution(fmt.Sprint(name, ".conv.", i), from, f, kernel.LeakyReLU)
		layers = append(layers, c)
		from = c.to
	}
	return layers, from
}

type convNetPass struct {
	layers []convolutionPass
	// between holds the output of each layer but the last. Each grad has only one chunk.
	between []stage
}

func (layers convNet) newPass(a *allocator, chunk chunking) trunkPass {
	p := &convNetPass{}
	for i, c := range layers {
		p.layers = append(p.layers, c.newPass(a, chunk))
		if i > 0 {
			p.between = append(p.between, stage{
				value: a.dense(chunk.kept(a), c.from.size()),
				slope: a.forTraining(a.dense, chunk.rows, c.from.size()),
				grad:  a.forTraining(a.dense, chunk.images, c.from.size()),
			})
		}
	}
	return p
}

func (p *convNetPass) forward(w *workspace, first int, x kernel.Matrix, out stage) {
	for i := range p.between {
		y := p.between[i].value.Slice(first, x.Rows)
		p.layers[i].forward(w, x, y, p.between[i].slope.Slice(first, x.Rows))
		x = y
	}
	p.layers[len(p.between)].forward(w, x, out.value, out.slope)
}

func (p *convNetPass) backward(w *workspace, g gradient, first int, x, dz kernel.Matrix) {
	for i := len(p.between); i > 0; i-- {
		in := &p.between[i-1]
		dx := in.grad.Slice(0, x.Rows)
		p.layers[i].accumulate(w, g, in.value.Slice(first, x.Rows), dz)
		p.layers[i].backward(w, dz, dx, in.slope.Slice(first, x.Rows))
		dz = dx
	}
	p.layers[0].accumulate(w, g, x, dz)
}
