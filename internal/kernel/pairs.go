package kernel

// A bfloat16 is the upper half of a float32, rounded to 8 significant bits. Two
// of them, neighbours along a product's shared dimension, take the place of one
// float. So a product of pairs is half as deep and twice as fast, and all else
// treats a pair as a float. Its sums are still float32.

// PairOfOnes has the bits 0x3f803f80.
const PairOfOnes = 1 + 0x3f80p-23

// HasPairs reports whether the family in use multiplies pairs. Nothing else in this file works without it.
func HasPairs() bool { return active.pairs }

// Pairs returns how many pairs hold n values.
func Pairs(n int) int { return (n + 1) / 2 }

// pairArgs asks for rows of pairs. Two vectors of floats make each vector of them.
type pairArgs struct {
	dst, src             *float32
	order                *[32]uint16 // where each half comes from, among the two vectors' lanes
	dstStride, srcStride int
	high, step           int // the bytes from a first vector to its second, and to the next first
	rows, vectors        int
	// The lanes of the last vector of dst, of its two sources, and of every other second vector.
	masks [4]uint16
}

var inOrder, interleaved = func() (a, b [32]uint16) {
	for i := range uint16(len(a)) {
		a[i], b[i] = i, i/2+i%2*lineFloats
	}
	return a, b
}()

func firstLanes(n int) uint16 { return 1<<min(max(n, 0), lineFloats) - 1 }

// PairColumns sets column j of dst to columns 2j and 2j+1 of src. An odd last one is paired with zero.
func PairColumns(dst, src Matrix) {
	if src.Rows == 0 {
		return
	}
	dst.check(src.Rows, Pairs(src.Cols))
	src.check(dst.Rows, src.Cols)
	rest := src.Cols % (2 * lineFloats)
	pairKernel(&pairArgs{
		dst:       &dst.Data[0],
		src:       &src.Data[0],
		order:     &inOrder,
		dstStride: 4 * dst.Stride,
		srcStride: 4 * src.Stride,
		high:      4 * lineFloats,
		step:      8 * lineFloats,
		rows:      src.Rows,
		vectors:   src.Cols / (2 * lineFloats),
		masks:     [4]uint16{firstLanes(Pairs(rest)), firstLanes(rest), firstLanes(rest - lineFloats), firstLanes(lineFloats)},
	})
}

// PairRows sets row i of dst to rows 2i and 2i+1 of src. An odd last one is paired with zero.
func PairRows(dst, src Matrix) {
	if src.Rows == 0 {
		return
	}
	dst.check(Pairs(src.Rows), src.Cols)
	src.check(src.Rows, dst.Cols)
	rest := firstLanes(src.Cols % lineFloats)
	args := pairArgs{
		dst:       &dst.Data[0],
		src:       &src.Data[0],
		order:     &interleaved,
		dstStride: 4 * dst.Stride,
		srcStride: 8 * src.Stride,
		high:      4 * src.Stride,
		step:      4 * lineFloats,
		rows:      src.Rows / 2,
		vectors:   src.Cols / lineFloats,
		masks:     [4]uint16{rest, rest, rest, firstLanes(lineFloats)},
	}
	if args.rows > 0 {
		pairKernel(&args)
	}
	if src.Rows%2 == 1 {
		args.dst = &dst.Row(dst.Rows - 1)[0]
		args.src = &src.Row(src.Rows - 1)[0]
		args.rows = 1
		args.high = 0
		args.masks[2], args.masks[3] = 0, 0 // the second row reads as zeros
		pairKernel(&args)
	}
}

// PackPairs is Pack for a p that holds pairs of rows. first must be even.
func (p *Panels) PackPairs(src Matrix, first int) {
	for j := 0; j < src.Cols; j += active.width {
		dst := p.window(first/2, j, Pairs(src.Rows), src.Cols-j)
		PairRows(dst, src.Columns(j, dst.Cols))
	}
}

// PackPairsTransposed is PackTransposed for a p that holds pairs of rows.
func (p *Panels) PackPairsTransposed(src Matrix, first int) {
	const rows, cols = lineFloats, 128
	var buffer [rows * cols]float32
	for i := 0; i < src.Rows; i += rows {
		for j := 0; j < src.Cols; j += 2 * cols {
			piece := src.Slice(i, min(rows, src.Rows-i)).Columns(j, min(2*cols, src.Cols-j))
			pairs := Matrix{buffer[:], piece.Rows, Pairs(piece.Cols), cols}
			PairColumns(pairs, piece)
			p.packTransposed(pairs, j/2, first+i)
		}
	}
}
