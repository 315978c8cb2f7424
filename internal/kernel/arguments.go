//go:build amd64 || arm64 || js

package kernel

// The generated kernels read their arguments from the structs in this file, at the offsets
// that Go gives them. Strides are in bytes, except those of a tile's A. A tail is the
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

	// The same tiles of morePanels panels follow. These are added to their namesakes before each.
	morePanels                                                         int
	aNext, rowIndexNext, bNext, cNext, startNext, scaleNext, tilesNext int
}

// dotsArgs asks for groups of four rows of C.
type dotsArgs struct {
	a, b, c, bias             *float32
	aStride, bStride, cStride int
	groups, outputs           int
	vectors, tail             int
}

// transposeArgs asks for one vector's worth of rows, by quads of four columns.
type transposeArgs struct {
	dst, src             *float32
	dstStride, srcStride int
	quads                int
}

type applyArgs struct {
	data             [5]*float32
	stride           [5]int
	rows, cols, tail int
	s, t             float32
}

type bytesArgs struct {
	dst     *float32
	src     *byte
	vectors int
}

type finiteArgs struct {
	src   *float32
	count int
	sums  [4]float32
}

type prefetchArgs struct {
	src   *float32
	lines int
}
