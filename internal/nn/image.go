package nn

import (
	"cmp"
	"fmt"

	"github.com/gymkhana/gymkhana/internal/kernel"
)

// filter is a square convolution without padding.
type filter struct{ channels, size, stride int }

var filters = map[Encoder][]filter{
	Simple:    {{16, 8, 4}, {32, 4, 2}},
	NatureCNN: {{32, 8, 4}, {64, 4, 2}, {64, 3, 1}},
}

// grid is the shape of an image and the distances between its neighbours in memory.
type grid struct {
	height, width, channels   int
	yStep, xStep, channelStep int
}

// convolution is a dense layer applied to each patch of an image. Its products
// gather the patches in place, so they are never copied out.
type convolution struct {
	*dense
	filter
	from, to grid
}

// image is a stack of convolutions and a dense layer, all with leaky ReLU. The
// input has a plane for each channel, so that stacking frames only joins them.
// Later images keep each pixel's channels together, as products write them.
type image struct {
	convolutions []convolution
	last         *dense
}

func (n *Net) addImage(name string, in *Input) (*image, error) {
	encoder := cmp.Or(in.Encoder, Simple)
	stack, ok := filters[encoder]
	if !ok {
		return nil, fmt.Errorf("unknown image encoder %q; choose from %s, %s", encoder, Simple, NatureCNN)
	}
	least := 1
	for i := len(stack) - 1; i >= 0; i-- {
		least = (least-1)*stack[i].stride + stack[i].size
	}
	if len(in.Shape) != 3 || min(in.Shape[1], in.Shape[2]) < least {
		return nil, fmt.Errorf("the %s encoder needs a shape [channels, height, width] of at least %d by %[2]d pixels, not %v",
			encoder, least, in.Shape)
	}
	if err := inRange("the number of hidden units", n.spec.Hidden, 1, maxWidth); err != nil {
		return nil, err
	}
	channels, height, width := in.Shape[0], in.Shape[1], in.Shape[2]
	e, from := &image{}, grid{height, width, channels, width, 1, height * width}
	for i, f := range stack {
		height, width = (height-f.size)/f.stride+1, (width-f.size)/f.stride+1
		to := grid{height, width, f.channels, width * f.channels, f.channels, 1}
		d := n.addDense(fmt.Sprintf("%s.conv.%d", name, i), f.size*f.size*from.channels, f.channels, kernel.LeakyReLU)
		d.shape, d.leading = []int{f.size, f.size, from.channels, f.channels}, i == 0
		e.convolutions = append(e.convolutions, convolution{d, f, from, to})
		from = to
	}
	e.last = n.addDense(name+".dense", from.height*from.yStep, n.spec.Hidden, kernel.LeakyReLU)
	return e, nil
}

func (e *image) features() int { return e.last.out }

func (c *convolution) pixels() int { return c.to.height * c.to.width }

// offsets lists the places in g of a height × width × channels block whose
// pixels are stride apart.
func (g grid) offsets(a *arena, height, width, channels, stride int) []int32 {
	if !a.take(height*width, channels) {
		return nil
	}
	list := make([]int32, 0, height*width*channels)
	for y := range height {
		for x := range width {
			for channel := range channels {
				list = append(list, int32((y*g.yStep+x*g.xStep)*stride+channel*g.channelStep))
			}
		}
	}
	return list
}

// convolutionPass holds a convolution's output, with an image in each row. A
// buffer that need not outlast its image has one row, which every image shares.
type convolutionPass struct {
	*convolution
	corners, patch []int32
	output         stage
	dPatches       kernel.Matrix
}

// imagePass takes one image at a time through all the convolutions, to stay in cache.
type imagePass struct {
	*image
	layers []convolutionPass
	output stage // only slope and grad: the value is among the features
}

func (e *image) newPass(a *arena, rows int) encoderPass {
	p := &imagePass{image: e}
	p.output.slope, p.output.grad = a.forTraining(a.matrix, rows, e.last.out), a.forTraining(a.matrix, rows, e.last.out)
	for i := range e.convolutions {
		c := &e.convolutions[i]
		layer := convolutionPass{
			convolution: c,
			corners:     c.from.offsets(a, c.to.height, c.to.width, 1, c.stride),
			patch:       c.from.offsets(a, c.size, c.size, c.from.channels, 1),
		}
		size := c.pixels() * c.out
		switch {
		case i == len(e.convolutions)-1:
			layer.output = a.activated(a.matrix, rows, size)
		case a.training:
			layer.output = stage{a.matrix(rows, size), a.matrix(rows, size), a.shared(rows, size)}
		default:
			layer.output.value = a.shared(rows, size)
		}
		if i > 0 {
			layer.dPatches = a.forTraining(a.matrix, c.pixels(), c.in)
		}
		p.layers = append(p.layers, layer)
	}
	return p
}

// image returns row i of m with a row for each pixel.
func (c *convolutionPass) image(m kernel.Matrix, i int) kernel.Matrix {
	if m.Data == nil {
		return m
	}
	return kernel.Dense(m.Row(i), c.pixels(), c.out)
}

func (c *convolutionPass) patches(image []float32) kernel.View {
	return kernel.Gather(image, c.corners, c.patch)
}

func (p *imagePass) flattened(rows int) stage { return p.layers[len(p.layers)-1].output.slice(0, rows) }

func (p *imagePass) forward(w *Weights, x, y kernel.Matrix) {
	for i := range x.Rows {
		in := x.Row(i)
		for l := range p.layers {
			c := &p.layers[l]
			c.forwardView(w, c.patches(in), c.image(c.output.value, i), c.image(c.output.slope, i))
			in = c.output.value.Row(i)
		}
	}
	p.last.forward(w, p.flattened(x.Rows).value, y, p.output.slope.Slice(0, x.Rows))
}

func (p *imagePass) backward(w *Weights, g gradient, x, dy kernel.Matrix) {
	flat, out := p.flattened(x.Rows), p.output.slice(0, x.Rows)
	kernel.Mul(out.grad, dy, out.slope)
	p.last.accumulate(g, flat.value, out.grad)
	p.last.backward(w, out.grad, flat.grad, flat.slope)
	for i := range x.Rows {
		for l := len(p.layers) - 1; l > 0; l-- {
			c, in := &p.layers[l], p.layers[l-1].output.slice(i, 1)
			dz := c.image(c.output.grad, i)
			c.accumulateView(g, c.patches(in.value.Row(0)), dz)
			c.backward(w, dz, c.dPatches, kernel.Matrix{})
			c.scatter(in.grad.Row(0))
			kernel.Mul(in.grad, in.grad, in.slope)
		}
		first := &p.layers[0]
		first.accumulateView(g, first.patches(x.Row(i)), first.image(first.output.grad, i))
		g.add = true
	}
}

// scatter sets dx to the sum of dPatches, each at its place in the input.
func (c *convolutionPass) scatter(dx []float32) {
	clear(dx)
	run := c.size * c.from.xStep // one row of a patch is contiguous
	for y := range c.to.height {
		patches := c.dPatches.Slice(y*c.to.width, c.to.width)
		for row := range c.size {
			places := kernel.Matrix{Data: dx[(y*c.stride+row)*c.from.yStep:], Rows: c.to.width, Cols: run, Stride: c.stride * c.from.xStep}
			kernel.Add(places, places, patches.Columns(row*run, run))
		}
	}
}
