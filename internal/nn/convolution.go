package nn

import "github.com/gymkhana/gymkhana/internal/kernel"

// Filter is a square convolution. One with Padding has a Stride of 1, and keeps the image's size.
type Filter struct{ Channels, Size, Stride, Padding int }

func (f Filter) output(from grid) grid {
	from = from.grown(f.Padding)
	return grid{height: (from.height-f.Size)/f.Stride + 1, width: (from.width-f.Size)/f.Stride + 1, channels: f.Channels}
}

// convolution is a dense layer applied to each patch of an image.
type convolution struct {
	*dense
	Filter
	from, to grid
}

func (n *Net) addConvolution(name string, from grid, f Filter, activation kernel.Activation) *convolution {
	d := n.addDense(name, f.Size*f.Size*from.channels, f.Channels, activation)
	d.shape = []int{f.Size, f.Size, from.channels, f.Channels}
	d.readsInput = from.planar
	d.flipped = f.Padding > 0 && !d.readsInput
	// A pair is two channels of one pixel. The input has too few for a spare half to pay.
	odd := from.channels%2 == 1
	if odd && d.readsInput {
		d.pairable = false
	}
	if d.flipped || odd && d.pairable {
		d.taps = f.Size * f.Size
	}
	return &convolution{dense: d, Filter: f, from: from, to: f.output(from)}
}

// convolutionPass runs a convolution on a few images at a time, each a row of a
// matrix. Only the network's input may have gaps between those rows.
type convolutionPass struct {
	*convolution
	input patchOperand
	// The backward pass of a flipped layer reads the patches of the output's gradient.
	// Any other finds the gradient of each patch of the input.
	output   patchOperand
	dPatches kernel.Matrix
}

// chunking says how a pass takes its images.
type chunking struct {
	rows        int // in the whole pass
	images      int // at a time
	inputStride int // from one row of the network's input to the next
}

// kept is how many images' values a layer holds: all of them, if a backward pass will read them.
func (c chunking) kept(a *allocator) int {
	if a.training {
		return c.rows
	}
	return c.images
}

func (c *convolution) newPass(a *allocator, chunk chunking) convolutionPass {
	p := convolutionPass{convolution: c}
	if c.readsInput {
		p.input = newPatchOperand(a, c.from, c.Filter, chunk.images, chunk.inputStride)
		return p
	}
	p.input = newPatchOperand(a, c.from, c.Filter, chunk.images, c.from.size())
	if a.training && c.flipped {
		p.output = newPatchOperand(a, c.to, c.Filter, chunk.images, c.to.size())
	} else {
		p.dPatches = a.forTraining(a.matrix, c.scatterImages(chunk.images)*c.to.pixels(), c.in)
	}
	return p
}

func (p *convolutionPass) forward(w *workspace, x, y, slope kernel.Matrix) {
	p.forwardView(w, p.input.of(w, p.dense, x), p.to.byPixel(y), p.to.byPixel(slope))
}

// accumulate sums over pixels and images, so in bfloat16 it pairs each image with the next.
func (p *convolutionPass) accumulate(w *workspace, g gradient, x, dz kernel.Matrix) {
	p.accumulateBias(g, p.to.byPixel(dz))
	if w.paired(p.dense) {
		left := stridedScratch(&w.left, kernel.Pairs(x.Rows), x.Cols, x.Stride)
		right := stridedScratch(&w.right, left.Rows, dz.Cols, dz.Cols)
		kernel.PairRows(left, x)
		kernel.PairRows(right, dz)
		x, dz = left, right
	}
	p.accumulateWeights(w, g, p.input.floats.of(w, x), p.to.byPixel(dz))
}

// backward sets dx to the gradient of the input, times any slope.
func (p *convolutionPass) backward(w *workspace, dz, dx, slope kernel.Matrix) {
	if p.flipped {
		p.backwardView(w, p.output.of(w, p.dense, dz), stage{grad: p.from.byPixel(dx), slope: p.from.byPixel(slope)})
		return
	}
	pixels := p.to.pixels()
	step := p.dPatches.Rows / pixels
	for first := 0; first < dz.Rows; first += step {
		count := min(step, dz.Rows-first)
		p.dense.backward(w, p.to.byPixel(dz.Slice(first, count)), stage{grad: p.dPatches.Slice(0, count*pixels)})
		for i := range count {
			p.scatter(dx.Row(first+i), p.dPatches.Slice(i*pixels, pixels))
		}
	}
	kernel.Mul(dx, dx, slope)
}

// scatterImages is how many images' dPatches are made at once. They should stay in cache until scatter reads them.
func (c *convolution) scatterImages(most int) int {
	return min(max(chunkFloats/(c.to.pixels()*c.in), 1), most)
}

// scatter sets dx to the sum of one image's dPatches, each at its place.
func (c *convolution) scatter(dx []float32, dPatches kernel.Matrix) {
	clear(dx)
	run := c.Size * c.from.channels // one row of a patch is contiguous
	for y := range c.to.height {
		patches := dPatches.Slice(y*c.to.width, c.to.width)
		for row := range c.Size {
			start := c.from.offset(y*c.Stride+row, 0, 0)
			places := kernel.Matrix{Data: dx[start:], Rows: c.to.width, Cols: run, Stride: c.Stride * c.from.channels}
			kernel.Add(places, places, patches.Columns(row*run, run))
		}
	}
}
