package nn

import "github.com/gymkhana/gymkhana/internal/kernel"

// grid is the shape of an image.
type grid struct {
	height, width, channels int
	// planar images have a plane for each channel, so that stacking frames only joins
	// them. The others keep each pixel's channels together, as products write them.
	planar bool
}

func (g grid) pixels() int { return g.height * g.width }
func (g grid) size() int   { return g.pixels() * g.channels }

// offset returns the place of a value in an image.
func (g grid) offset(y, x, channel int) int {
	if g.planar {
		return (channel*g.height+y)*g.width + x
	}
	return (y*g.width+x)*g.channels + channel
}

// grown returns g with a border around it.
func (g grid) grown(border int) grid {
	g.height += 2 * border
	g.width += 2 * border
	return g
}

// byPixel turns images, which are rows with no gaps between them, into a row for each pixel.
func (g grid) byPixel(images kernel.Matrix) kernel.Matrix {
	if images.Data == nil {
		return images
	}
	return kernel.Dense(images.Data, images.Rows*g.pixels(), g.channels)
}

// patches says where a filter's patches lie in some images, so that a product
// gathers them in place and they are never copied out.
type patches struct {
	grid    grid
	padding int
	// stride is the distance from one image to the next.
	stride int
	// corners lists where each patch starts, and within where each of its values is from there.
	corners, within []int32
	perImage        int
}

func newPatches(a *allocator, g grid, f Filter, images, stride int) patches {
	out := f.output(g)
	p := patches{grid: g, padding: f.Padding, stride: stride, perImage: out.pixels()}
	frame := g.grown(f.Padding)
	if f.Padding > 0 {
		p.stride = frame.size()
	}
	if !a.take(1, images*out.pixels()+f.Size*f.Size*g.channels) {
		return p
	}
	for i := range images * out.pixels() {
		image, pixel := i/out.pixels(), i%out.pixels()
		corner := frame.offset(pixel/out.width*f.Stride, pixel%out.width*f.Stride, 0)
		p.corners = append(p.corners, int32(image*p.stride+corner))
	}
	for tap := range f.Size * f.Size {
		for channel := range g.channels {
			p.within = append(p.within, int32(frame.offset(tap/f.Size, tap%f.Size, channel)))
		}
	}
	return p
}

// of returns a row for each patch of images.
func (p *patches) of(w *workspace, images kernel.Matrix) kernel.View {
	if p.padding > 0 {
		images = p.pad(w, images)
	}
	return kernel.Gather(images.Data, p.corners[:images.Rows*p.perImage], p.within)
}

// pad copies images into frames of zeros. It works on pairs too.
func (p *patches) pad(w *workspace, images kernel.Matrix) kernel.Matrix {
	g := p.grid
	frame := g.grown(p.padding)
	frames := stridedScratch(&w.padded, images.Rows, p.stride, p.stride)
	clear(frames.Data)
	planes := 1
	if g.planar {
		planes = g.channels
	}
	line := g.offset(1, 0, 0)
	for i := range images.Rows {
		for plane := range planes {
			inside := frames.Row(i)[frame.offset(p.padding, p.padding, plane):]
			dst := kernel.Matrix{Data: inside, Rows: g.height, Cols: line, Stride: frame.offset(1, 0, 0)}
			kernel.Copy(dst, kernel.Dense(images.Row(i)[g.offset(0, 0, plane):], g.height, line))
		}
	}
	return frames
}

// patchOperand presents images as the left side of a product with a filter's
// weights: as floats, or with neighbouring channels in pairs.
type patchOperand struct{ floats, pairs patches }

func newPatchOperand(a *allocator, g grid, f Filter, images, stride int) patchOperand {
	paired := g
	paired.channels = kernel.Pairs(g.channels)
	return patchOperand{
		floats: newPatches(a, g, f, images, stride),
		pairs:  newPatches(a, paired, f, images, paired.size()),
	}
}

func (o *patchOperand) of(w *workspace, d *dense, images kernel.Matrix) kernel.View {
	if !w.paired(d) {
		return o.floats.of(w, images)
	}
	from, to := o.floats.grid, o.pairs.grid
	pairs := stridedScratch(&w.left, images.Rows, to.size(), to.size())
	switch {
	case from.planar:
		for i := range images.Rows {
			planes := kernel.Dense(images.Row(i), from.channels, from.pixels())
			kernel.PairRows(kernel.Dense(pairs.Row(i), to.channels, to.pixels()), planes)
		}
	case from.channels%2 == 0:
		kernel.PairColumns(pairs, images)
	default:
		kernel.PairColumns(to.byPixel(pairs), from.byPixel(images))
	}
	return o.pairs.of(w, pairs)
}
