//go:build amd64 || arm64 || js

package kernel

import "math"

//go:generate go run -C gen . ..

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
	vectors := ceilDiv(min(b.c.Cols, active.width), active.lanes)
	args := tileArgs{
		rowStride:   a.rowStride,
		colStride:   a.colStride,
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
		height, tiles := nextTiles(b.rows-row, vectors)
		if a.rowIndex == nil {
			args.a = &a.Data[a.rowOffset(b.row+row)+a.colOffset(b.k)]
		} else {
			args.a = &a.Data[0]
			args.rowIndex = &a.rowIndex[b.row+row]
			args.colIndex = &a.colIndex[b.k]
		}
		args.b = &b.b.Data[0]
		args.c = first(&b.c, row)
		args.start = first(&b.start, row)
		args.scale = first(&b.scale, row)
		args.tiles = tiles
		if b.c.Cols > active.width {
			args.repeatAcross(b, tiles*height)
		}
		row += tiles * height
		key := vectors*keyVector + height*keyRow + min(args.tail, 1)
		if b.paired {
			pairTileKernel(key, &args)
		} else {
			tileKernel(key, &args)
		}
	}
}

// busySums is how many sums a tile needs, lest each multiply-add wait for the one before.
const busySums = 8

// nextTiles chooses the tiles that come next, given the rows that are left. The
// last two tiles share their rows evenly if the last would be too small.
func nextTiles(rows, vectors int) (height, tiles int) {
	height = active.heights[vectors]
	if rows <= height {
		return rows, 1
	}
	tiles = rows / height
	rest := rows % height
	switch {
	case rest == 0 || rest*vectors > busySums:
		return height, tiles
	case tiles > 1:
		return height, tiles - 1
	}
	height = ceilDiv(rows, 2)
	return height, rows / height
}

// repeatAcross asks for the same rows of each of b's panels.
func (args *tileArgs) repeatAcross(b *block, rows int) {
	across := 4 * active.width
	args.morePanels = b.c.Cols/active.width - 1
	args.tilesNext = args.tiles
	args.bNext = 4 * b.panelStride
	args.cNext = across - rows*args.cStride
	if args.rowIndex == nil {
		args.aNext = -4 * rows * args.rowStride
	} else {
		args.rowIndexNext = -4 * rows
	}
	if args.start != nil {
		args.startNext = across - rows*args.startStride
	}
	if args.scale != nil {
		args.scaleNext = across - rows*args.scaleStride
	}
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

// transposeAssembly returns the size of the corner of src that it transposed.
func transposeAssembly(dst, src *Matrix) (rows, cols int) {
	args := transposeArgs{dstStride: 4 * dst.Stride, srcStride: 4 * src.Stride, quads: src.Cols / 4}
	for ; args.quads > 0 && rows+active.lanes <= src.Rows; rows += active.lanes {
		args.dst, args.src = &dst.Data[rows], first(src, rows)
		transposeKernel(&args)
	}
	return rows, 4 * args.quads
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

// bytesAssembly returns how many of the bytes it converted.
func bytesAssembly(dst []float32, src []byte) int {
	vectors := len(src) / active.lanes
	if vectors > 0 {
		bytesKernel(&bytesArgs{dst: &dst[0], src: &src[0], vectors: vectors})
	}
	return vectors * active.lanes
}

// finiteAssembly returns the sum of zero times each float.
func finiteAssembly(x []float32) float32 {
	args := finiteArgs{src: &x[0], count: len(x)}
	finiteKernel(&args)
	return args.sums[0] + args.sums[1] + (args.sums[2] + args.sums[3])
}

// Prefetch starts to bring the front of x into the cache. The CPU follows the rest by itself.
func Prefetch(x []float32) {
	if len(x) > 0 && active.assembly {
		prefetchKernel(&prefetchArgs{src: &x[0], lines: min(len(x)/lineFloats+1, 16)})
	}
}
