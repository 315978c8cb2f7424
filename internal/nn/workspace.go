package nn

import "github.com/gymkhana/gymkhana/internal/kernel"

// workspace is what layers work with during one call of a Pass.
type workspace struct {
	*Weights
	// left and right hold the sides of a product as pairs. They grow on first use.
	left, right []float32
	// padded holds images with a border of zeros.
	padded []float32
}

// scratchMatrix returns a matrix with padded rows in *buffer.
func scratchMatrix(buffer *[]float32, rows, cols int) kernel.Matrix {
	return stridedScratch(buffer, rows, cols, kernel.PaddedStride(cols))
}

// stridedScratch returns a matrix in *buffer, which grows to hold it.
func stridedScratch(buffer *[]float32, rows, cols, stride int) kernel.Matrix {
	if len(*buffer) < rows*stride {
		*buffer = kernel.NewVector(max(rows*stride, 2*len(*buffer)))
	}
	return kernel.Matrix{Data: (*buffer)[:rows*stride], Rows: rows, Cols: cols, Stride: stride}
}

func pairColumns(buffer *[]float32, m kernel.Matrix) kernel.Matrix {
	pairs := scratchMatrix(buffer, m.Rows, kernel.Pairs(m.Cols))
	kernel.PairColumns(pairs, m)
	return pairs
}

func pairRows(buffer *[]float32, m kernel.Matrix) kernel.Matrix {
	pairs := scratchMatrix(buffer, kernel.Pairs(m.Rows), m.Cols)
	kernel.PairRows(pairs, m)
	return pairs
}

// operand returns x as the left side of a product with d's weights, or with their transpose.
func (w *workspace) operand(d *dense, x kernel.Matrix) kernel.View {
	if w.paired(d) {
		return pairColumns(&w.left, x).View()
	}
	return x.View()
}
