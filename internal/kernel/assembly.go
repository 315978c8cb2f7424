//go:build amd64 || arm64

package kernel

import "math"

//go:generate go run -C gen . ..

// The assembly reads its arguments from the structs in this file, by the offsets
// in go_asm.h. Strides are in bytes, except those of a tile's A. A tail is the
// number of floats after the last whole vector. Kernels keep their place in the
// structs, and clear each pointer they moved, lest the collector see one past
// the end of its slice.

// tileArgs asks for tiles of C, one below another.
type tileArgs struct {
	a                    *float32
	rowStride, colStride int
	rowIndex, colIndex   *int32 // nil if A is strided
	b, c                 *float32
	start, scale         *float32 // may be nil
	bStride, cStride     int
	startStride          int
	scaleStride          int
	tiles, depth, tail   int
	gain, limit          float32 // a sum is multiplied by min(scale*gain, limit)
	rectify              int     // 1 applies ReLU
}

// A tile's key is its vectors and rows in these units, plus 1 if it has a tail.
const keyVector, keyRow = 16, 2

// first points to the start of a row, or is nil for the zero Matrix.
func first(m *Matrix, row int) *float32 {
	if m.Data == nil {
		return nil
	}
	return &m.Data[row*m.Stride]
}

func blockAssembly(a *View, b *block) {
	vectors := ceilDiv(b.c.Cols, active.lanes)
	args := tileArgs{
		rowStride:   a.rowStride,
		colStride:   a.colStride,
		b:           &b.b.Data[0],
		bStride:     4 * b.b.Stride,
		cStride:     4 * b.c.Stride,
		startStride: 4 * b.start.Stride,
		scaleStride: 4 * b.scale.Stride,
		depth:       b.depth,
		tail:        b.c.Cols % active.lanes,
		gain:        1,
		limit:       float32(math.Inf(1)),
	}
	if b.relu {
		args.gain, args.limit = math.MaxFloat32, 1 // any positive output becomes 1
	}
	if b.rectify {
		args.rectify = 1
	}
	for row := 0; row < b.rows; {
		height := min(active.heights[vectors], b.rows-row)
		if a.rowIndex == nil {
			args.a = &a.Data[a.rowOffset(b.row+row)+a.colOffset(b.k)]
		} else {
			args.a = &a.Data[0]
			args.rowIndex = &a.rowIndex[b.row+row]
			args.colIndex = &a.colIndex[b.k]
		}
		args.c = first(&b.c, row)
		args.start = first(&b.start, row)
		args.scale = first(&b.scale, row)
		args.tiles = (b.rows - row) / height
		row += args.tiles * height
		key := vectors*keyVector + height*keyRow + min(args.tail, 1)
		if b.paired {
			pairTileKernel(key, &args)
		} else {
			tileKernel(key, &args)
		}
	}
}

// dotsArgs asks for groups of four rows of C.
type dotsArgs struct {
	a, b, c, bias             *float32
	aStride, bStride, cStride int
	groups, outputs           int
	vectors, tail             int
}

func dotsAssembly(c, a, b *Matrix, bias []float32) {
	args := dotsArgs{
		a: &a.Data[0], b: &b.Data[0], c: &c.Data[0], bias: &bias[0],
		aStride: 4 * a.Stride, bStride: 4 * b.Stride, cStride: 4 * c.Stride,
		groups: c.Rows / 4, outputs: c.Cols, vectors: a.Cols / active.lanes, tail: a.Cols % active.lanes,
	}
	if args.groups > 0 {
		dotsKernel(&args)
	}
	// Each row left over stands for a whole group, and so is summed in the same order.
	args.aStride, args.cStride = 0, 0
	for row := c.Rows &^ 3; row < c.Rows; row++ {
		args.a = first(a, row)
		args.c = first(c, row)
		args.groups = 1
		dotsKernel(&args)
	}
}

// transposeArgs asks for one vector's worth of rows, by quads of four columns.
type transposeArgs struct {
	dst, src             *float32
	dstStride, srcStride int
	quads                int
}

// transposeAssembly returns the size of the corner of src that it transposed.
func transposeAssembly(dst, src *Matrix) (rows, cols int) {
	args := transposeArgs{dstStride: 4 * dst.Stride, srcStride: 4 * src.Stride, quads: src.Cols / 4}
	for ; args.quads > 0 && rows+active.lanes <= src.Rows; rows += active.lanes {
		args.dst, args.src = &dst.Data[rows], first(src, rows)
		transposeKernel(&args)
	}
	return rows, 4 * args.quads
}

type applyArgs struct {
	data             [5]*float32
	stride           [5]int
	rows, cols, tail int
	s, t             float32
}

func applyAssembly(op operation, s, t float32, operands []Matrix) {
	cols := operands[0].Cols
	args := applyArgs{rows: operands[0].Rows, cols: cols, tail: cols & (active.lanes - 1), s: s, t: t}
	for i := range operands {
		args.data[i] = &operands[i].Data[0]
		args.stride[i] = 4 * operands[i].Stride
	}
	applyKernel(op, &args)
}

type bytesArgs struct {
	dst     *float32
	src     *byte
	vectors int
}

// bytesAssembly returns how many of the bytes it converted.
func bytesAssembly(dst []float32, src []byte) int {
	vectors := len(src) / active.lanes
	if vectors > 0 {
		bytesKernel(&bytesArgs{dst: &dst[0], src: &src[0], vectors: vectors})
	}
	return vectors * active.lanes
}

type finiteArgs struct {
	src   *float32
	count int
	sums  *[4]float32
}

// finiteAssembly returns the sum of zero times each float.
func finiteAssembly(x []float32) float32 {
	var sums [4]float32
	finiteKernel(&finiteArgs{src: &x[0], count: len(x), sums: &sums})
	return sums[0] + sums[1] + (sums[2] + sums[3])
}

type prefetchArgs struct {
	src   *float32
	lines int
}

// Prefetch starts to bring the front of x into the cache. The CPU follows the rest by itself.
func Prefetch(x []float32) {
	if len(x) > 0 && active.assembly {
		prefetchKernel(&prefetchArgs{src: &x[0], lines: min(len(x)/lineFloats+1, 16)})
	}
}
