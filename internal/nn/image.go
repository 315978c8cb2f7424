package nn

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gymkhana/gymkhana/internal/kernel"
)

// Encoders lists the image encoders.
var Encoders = []Encoder{Simple, NatureCNN, ResNet, Match3, FullyConnected, Board}

// Filters returns the encoder's convolutions. For ResNet, those are the ones that open its stacks.
func (e Encoder) Filters() []Filter {
	switch cmp.Or(e, Simple) {
	case Simple:
		return []Filter{{16, 8, 4, 0}, {32, 4, 2, 0}}
	case NatureCNN:
		return []Filter{{32, 8, 4, 0}, {64, 4, 2, 0}, {64, 3, 1, 0}}
	case ResNet:
		return []Filter{{16, 3, 1, 1}, {32, 3, 1, 1}, {32, 3, 1, 1}}
	case Match3:
		return []Filter{{35, 3, 1, 0}, {144, 3, 1, 0}}
	case Board:
		return []Filter{{16, 3, 1, 1}} // as for MinAtar; a second doubled the cost of a foraging task and learnt it no sooner
	}
	return nil
}

// LeastSide is the height and width of the smallest image that the encoder takes.
func (e Encoder) LeastSide() int {
	side := 1
	for _, f := range slices.Backward(e.Filters()) {
		if e == ResNet {
			side = (side-1)*PoolStride + PoolSize
		}
		side = (side-1)*f.Stride + f.Size - 2*f.Padding
	}
	return side
}

// chunkFloats is about how many values a layer gives at a time, if images are small enough.
// That many stay in cache from one layer to the next.
const chunkFloats = 1 << 15

// trunk is the convolutions of an image encoder.
type trunk interface {
	newPass(a *allocator, chunk chunking) trunkPass
}

// trunkPass takes a chunk of images at a time through all of a trunk. The chunk's
// values are kept from row first on. dOut is the gradient before the last activation.
type trunkPass interface {
	forward(w *workspace, first int, x kernel.Matrix, out stage)
	backward(w *workspace, g gradient, first int, x, dOut kernel.Matrix)
}

// image is a trunk, whose output is flattened for a dense layer.
type image struct {
	net   *Net
	trunk trunk // nil if the dense layer reads the pixels
	// chunk is how many images go through the trunk at a time. It is even, as the gradient pairs images.
	chunk int
	last  *dense
}

func (n *Net) addImage(name string, in *Input) (*image, error) {
	encoder := cmp.Or(in.Encoder, Simple)
	if !slices.Contains(Encoders, encoder) {
		return nil, fmt.Errorf("unknown image encoder %q; choose from %v", encoder, Encoders)
	}
	if len(in.Shape) != 3 || min(in.Shape[1], in.Shape[2]) < encoder.LeastSide() {
		return nil, fmt.Errorf("the %s encoder needs a shape [channels, height, width] of at least %d by %[2]d pixels, not %v",
			encoder, encoder.LeastSide(), in.Shape)
	}
	if err := inRange("the number of hidden units", n.spec.Hidden, 1, maxWidth); err != nil {
		return nil, err
	}
	e := &image{net: n, chunk: 2}
	pixels := grid{channels: in.Shape[0], height: in.Shape[1], width: in.Shape[2], planar: true}
	out, activation := pixels, kernel.LeakyReLU
	switch encoder {
	case FullyConnected:
	case ResNet:
		e.trunk, out = n.addResNet(name, pixels)
		activation = kernel.ReLU
	default:
		e.trunk, out = n.addConvolutions(name, pixels, encoder.Filters())
	}
	// The chunk decides the order of sums in bfloat16, so changing it changes what a seed trains.
	if e.trunk != nil && encoder != Simple && encoder != NatureCNN {
		largest := max(pixels.size(), encoder.Filters()[0].output(pixels).size(), out.size())
		e.chunk = min(max(chunkFloats/largest&^1, 2), 64)
	}
	e.last = n.addHidden(name+".dense", out.size(), activation)
	e.last.readsInput = e.trunk == nil
	return e, nil
}

func (e *image) features() int { return e.last.out }

type imagePass struct {
	*image
	training bool
	trunk    trunkPass
	flat     stage // the trunk's output
	hidden   hiddenPass
	output   stage // only slope and grad: the value is among the features
}

func (e *image) newPass(a *allocator, rows int) encoderPass {
	p := &imagePass{image: e, training: a.training, hidden: e.last.newHiddenPass(a, rows)}
	p.output.slope = a.forTraining(a.matrix, rows, e.last.out)
	p.output.grad = a.forTraining(a.matrix, rows, e.last.out)
	if e.trunk != nil {
		p.trunk = e.trunk.newPass(a, chunking{rows: rows, images: min(e.chunk, rows), inputStride: e.net.inputSize})
		p.flat = a.activated(a.dense, rows, e.last.in)
	}
	return p
}

func (p *imagePass) forward(w *workspace, x, y kernel.Matrix) {
	if p.trunk != nil {
		for first := 0; first < x.Rows; first += p.chunk {
			count := min(p.chunk, x.Rows-first)
			kept := 0
			if p.training {
				kept = first
			}
			p.trunk.forward(w, kept, x.Slice(first, count), p.flat.slice(first, count))
		}
		x = p.flat.value.Slice(0, x.Rows)
	}
	p.hidden.forward(w, x, y, p.output.slope.Slice(0, x.Rows))
}

func (p *imagePass) backward(w *workspace, g gradient, x, dy kernel.Matrix) {
	out := p.output.slice(0, x.Rows)
	kernel.Mul(out.grad, dy, out.slope)
	p.hidden.normBackward(w, g, out.grad)
	if p.trunk == nil {
		p.last.accumulate(w, g, x, out.grad)
		return
	}
	flat := p.flat.slice(0, x.Rows)
	p.last.accumulate(w, g, flat.value, out.grad)
	p.last.backward(w, out.grad, flat)
	for first := 0; first < x.Rows; first += p.chunk {
		count := min(p.chunk, x.Rows-first)
		p.trunk.backward(w, g, first, x.Slice(first, count), flat.grad.Slice(first, count))
		g.add = true
	}
}
