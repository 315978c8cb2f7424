package nn

import "github.com/gymkhana/gymkhana/internal/kernel"

// ResNet's pooling takes the maximum of squares of PoolSize, which are PoolStride apart.
const (
	PoolSize   = 3
	PoolStride = 2
)

// maxPool finds each square's maximum in two steps: down its columns, then across those.
type maxPool struct {
	from, to grid
	// columns is the result of the first step for one image, and dColumns its gradient.
	columns, dColumns kernel.Matrix
}

func pooled(from grid) grid {
	return Filter{Channels: from.channels, Size: PoolSize, Stride: PoolStride}.output(from)
}

func newMaxPool(a *allocator, from grid) maxPool {
	p := maxPool{from: from, to: pooled(from)}
	p.columns = a.dense(p.to.height, from.width*from.channels)
	p.dColumns = a.forTraining(a.dense, p.to.height, from.width*from.channels)
	return p
}

// lines returns the lines of an image that are line k of each square.
func (p *maxPool) lines(image []float32, k int) kernel.Matrix {
	line := p.columns.Cols
	return kernel.Matrix{Data: image[k*line:], Rows: p.to.height, Cols: line, Stride: PoolStride * line}
}

// pixels returns the pixels of a line that are column k of each square.
func (p *maxPool) pixels(line []float32, k int) kernel.Matrix {
	pixel := p.from.channels
	return kernel.Matrix{Data: line[k*pixel:], Rows: p.to.width, Cols: pixel, Stride: PoolStride * pixel}
}

// outputLine returns the pixels of line y of a pooled image.
func (p *maxPool) outputLine(image []float32, y int) kernel.Matrix {
	return kernel.Dense(image[p.to.offset(y, 0, 0):], p.to.width, p.to.channels)
}

func (p *maxPool) findColumns(x []float32) {
	kernel.Max3(p.columns, p.lines(x, 0), p.lines(x, 1), p.lines(x, 2))
}

func (p *maxPool) forward(x, y []float32) {
	p.findColumns(x)
	for i := range p.to.height {
		line := p.columns.Row(i)
		kernel.Max3(p.outputLine(y, i), p.pixels(line, 0), p.pixels(line, 1), p.pixels(line, 2))
	}
}

// backward sets dx, and uses up dy.
func (p *maxPool) backward(x, y, dx, dy []float32) {
	p.findColumns(x)
	clear(p.dColumns.Data)
	for i := range p.to.height {
		for k := range PoolSize {
			kernel.MaxBackward(p.pixels(p.dColumns.Row(i), k), p.outputLine(dy, i), p.pixels(p.columns.Row(i), k), p.outputLine(y, i))
		}
	}
	clear(dx)
	for k := range PoolSize {
		kernel.MaxBackward(p.lines(dx, k), p.dColumns, p.lines(x, k), p.columns)
	}
}
