package nn

import "github.com/gymkhana/gymkhana/internal/kernel"

// patches says where a convolution's patches lie in an image.
type patches struct{ corners, within []int32 }

func (c *convolution) patchesIn(a *allocator, g grid) patches {
	return patches{g.offsets(a, c.to.height, c.to.width, 1, c.stride), g.offsets(a, c.size, c.size, g.channels, 1)}
}

func (p *patches) of(image []float32) kernel.View { return kernel.Gather(image, p.corners, p.within) }

// convolutionPass holds a convolution's output, with an image in each row. A
// buffer that need not outlast its images has only the rows in use at once.
type convolutionPass struct {
	*convolution
	patches, pairedPatches patches
	output                 stage
	dPatches               kernel.Matrix
}

// imagePass takes one image at a time through all the convolutions, to stay in
// cache. It goes backward with two, which make the pairs of a rounded gradient.
type imagePass struct {
	*image
	layers []convolutionPass
	hidden hiddenPass
	output stage // only slope and grad: the value is among the features
}

func (e *image) newPass(a *allocator, rows int) encoderPass {
	p := &imagePass{image: e, hidden: e.last.newHiddenPass(a, rows)}
	p.output.slope, p.output.grad = a.forTraining(a.matrix, rows, e.last.out), a.forTraining(a.matrix, rows, e.last.out)
	for i := range e.convolutions {
		c := &e.convolutions[i]
		layer := convolutionPass{convolution: c, patches: c.patchesIn(a, c.from), pairedPatches: c.patchesIn(a, c.from.paired())}
		size := c.pixels() * c.out
		switch {
		case i == len(e.convolutions)-1:
			layer.output = a.activated(a.matrix, rows, size)
		case a.training:
			layer.output = stage{value: a.matrix(rows, size), slope: a.matrix(rows, size), grad: a.matrix(2, size)}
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

// operand returns an image's patches as the left side of the forward product.
func (c *convolutionPass) operand(w *workspace, image []float32) kernel.View {
	switch {
	case !w.paired(c.dense):
		return c.patches.of(image)
	case c.from.channelStep == 1:
		return c.pairedPatches.of(pairColumns(&w.left, kernel.Dense(image, 1, len(image))).Data)
	}
	planes := kernel.Dense(image, c.from.channels, c.from.channelStep)
	pairs := kernel.Dense(scratchMatrix(&w.left, 1, len(image)/2).Data, planes.Rows/2, planes.Cols)
	kernel.PairRows(pairs, planes)
	return c.pairedPatches.of(pairs.Data)
}

func (p *imagePass) flattened(rows int) stage { return p.layers[len(p.layers)-1].output.slice(0, rows) }

func (p *imagePass) forward(w *workspace, x, y kernel.Matrix) {
	for i := range x.Rows {
		in := x.Row(i)
		for l := range p.layers {
			c := &p.layers[l]
			c.forwardView(w, c.operand(w, in), c.image(c.output.value, i), c.image(c.output.slope, i))
			in = c.output.value.Row(i)
		}
	}
	p.hidden.forward(w, p.flattened(x.Rows).value, y, p.output.slope.Slice(0, x.Rows))
}

func (p *imagePass) backward(w *workspace, g gradient, x, dy kernel.Matrix) {
	flat, out := p.flattened(x.Rows), p.output.slice(0, x.Rows)
	kernel.Mul(out.grad, dy, out.slope)
	p.hidden.normBackward(w, g, out.grad)
	p.last.accumulate(w, g, flat.value, out.grad)
	p.last.backward(w, out.grad, flat)
	for i := 0; i < x.Rows; i += 2 {
		count := min(2, x.Rows-i)
		dz := flat.grad.Slice(i, count)
		for l := len(p.layers) - 1; l > 0; l-- {
			c, in := &p.layers[l], &p.layers[l-1].output
			c.accumulateImages(w, g, in.value.Slice(i, count), dz)
			dx := in.grad.Slice(0, count)
			for j := range count {
				c.backward(w, c.image(dz, j), stage{grad: c.dPatches})
				c.scatter(dx.Row(j))
			}
			kernel.Mul(dx, dx, in.slope.Slice(i, count))
			dz = dx
		}
		p.layers[0].accumulateImages(w, g, x.Slice(i, count), dz)
		g.add = true
	}
}

// accumulateImages is accumulate for one or two images, each a row of x and of dz.
func (c *convolutionPass) accumulateImages(w *workspace, g gradient, x, dz kernel.Matrix) {
	if w.paired(c.dense) {
		c.accumulateWeights(w, g, c.patches.of(pairRows(&w.left, x).Data), c.image(pairRows(&w.right, dz), 0))
	}
	for i := range x.Rows {
		if !w.paired(c.dense) {
			c.accumulateWeights(w, g, c.patches.of(x.Row(i)), c.image(dz, i))
		}
		c.accumulateBias(g, c.image(dz, i))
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
