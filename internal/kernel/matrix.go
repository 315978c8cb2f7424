package kernel

import "unsafe"

// lineFloats is the length of a cache line, and of the widest vector.
const lineFloats = 16

// Matrix is a row-major window on Data: element (i, j) is Data[i*Stride+j].
// A Stride of 0 repeats one row.
type Matrix struct {
	Data               []float32
	Rows, Cols, Stride int
}

// Dense returns data as a matrix with no gaps between its rows.
func Dense(data []float32, rows, cols int) Matrix {
	return Matrix{data[:rows*cols], rows, cols, cols}
}

// NewMatrix allocates a matrix whose rows start on cache lines.
func NewMatrix(rows, cols int) Matrix {
	stride := PaddedStride(cols)
	return Matrix{NewVector(rows * stride), rows, cols, stride}
}

// PaddedStride is the Stride that NewMatrix gives to rows of cols floats. It is
// an odd number of cache lines, so that a column spreads over every cache set.
func PaddedStride(cols int) int { return (ceilDiv(cols, lineFloats) | 1) * lineFloats }

// NewVector allocates n floats that start on a cache line. Kernels accept any
// slice, and run faster on these.
func NewVector(n int) []float32 {
	data := make([]float32, n+lineFloats)
	skip := int(-uintptr(unsafe.Pointer(&data[0])) / 4 % lineFloats)
	return data[skip : skip+n : skip+n]
}

// Row returns row i.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.Stride:][:m.Cols] }

// Slice returns count rows, starting at first. The zero Matrix stays zero.
func (m Matrix) Slice(first, count int) Matrix {
	if m.Data == nil {
		return m
	}
	return Matrix{m.Data[first*m.Stride:], count, m.Cols, m.Stride}
}

// Columns returns count columns, starting at first. The zero Matrix stays zero.
func (m Matrix) Columns(first, count int) Matrix {
	if m.Data == nil {
		return m
	}
	return Matrix{m.Data[first:], m.Rows, count, m.Stride}
}

// View returns m as the left side of a product.
func (m Matrix) View() View {
	return View{Data: m.Data, Rows: m.Rows, Cols: m.Cols, rowStride: m.Stride, colStride: 1}
}

// Panels returns m as the right side of a product, without a copy.
func (m Matrix) Panels() Panels {
	return Panels{data: m.Data, rows: m.Rows, cols: m.Cols, stride: m.Stride, panelStride: active.width}
}

// check panics unless m has this shape and lies inside its Data.
func (m *Matrix) check(rows, cols int) {
	if m.Rows != rows || m.Cols != cols || m.Stride < 0 || (rows-1)*m.Stride+cols > len(m.Data) {
		panic("kernel: a matrix has the wrong shape")
	}
}

// View is the left side of a product. Its elements are read one at a time, so
// they may lie anywhere: transposed, or scattered like the patches of an image.
type View struct {
	Data                 []float32
	Rows, Cols           int
	rowStride, colStride int
	rowIndex, colIndex   []int32
}

// Gather returns the view whose element (i, j) is data[rows[i]+cols[j]].
// No offset may be negative, and the last of each list must be its largest.
func Gather(data []float32, rows, cols []int32) View {
	return View{Data: data, Rows: len(rows), Cols: len(cols), rowIndex: rows, colIndex: cols}
}

// T returns the transpose of v.
func (v View) T() View {
	v.Rows, v.Cols = v.Cols, v.Rows
	v.rowStride, v.colStride = v.colStride, v.rowStride
	v.rowIndex, v.colIndex = v.colIndex, v.rowIndex
	return v
}

func (v *View) rowOffset(i int) int {
	if v.rowIndex != nil {
		return int(v.rowIndex[i])
	}
	return i * v.rowStride
}

func (v *View) colOffset(j int) int {
	if v.colIndex != nil {
		return int(v.colIndex[j])
	}
	return j * v.colStride
}

// Panels is the right side of a product: a matrix cut into strips as wide as a
// tile. When packed, each strip is contiguous and so is read front to back.
type Panels struct {
	data                []float32
	rows, cols          int
	stride, panelStride int
}

// NewPanels allocates a packed matrix, for Pack or PackTransposed to fill.
func NewPanels(rows, cols int) Panels {
	stride := min(active.width, ceilDiv(cols, active.lanes)*active.lanes)
	data := NewVector(ceilDiv(cols, active.width) * rows * stride)
	return Panels{data: data, rows: rows, cols: cols, stride: stride, panelStride: rows * stride}
}

// Slice returns count rows, starting at first.
func (p Panels) Slice(first, count int) Panels {
	p.data = p.data[first*p.stride:]
	p.rows = count
	return p
}

// window returns columns from j to the end of j's panel, at most cols of them.
func (p *Panels) window(i, j, rows, cols int) Matrix {
	panel, lane := j/active.width, j%active.width
	return Matrix{p.data[panel*p.panelStride+i*p.stride+lane:], rows, min(cols, active.width-lane), p.stride}
}

// Pack copies src into the rows of p that start at first.
func (p *Panels) Pack(src Matrix, first int) {
	for j := 0; j < src.Cols; j += active.width {
		dst := p.window(first, j, src.Rows, src.Cols-j)
		Copy(dst, src.Columns(j, dst.Cols))
	}
}

// PackTransposed copies the rows of src into the columns of p that start at first.
func (p *Panels) PackTransposed(src Matrix, first int) { p.packTransposed(src, 0, first) }

func (p *Panels) packTransposed(src Matrix, row, first int) {
	for i := 0; i < src.Rows; {
		dst := p.window(row, first+i, src.Cols, src.Rows-i)
		Transpose(dst, src.Slice(i, dst.Cols))
		i += dst.Cols
	}
}

// Transpose sets dst to the transpose of src.
func Transpose(dst, src Matrix) {
	src.check(dst.Cols, dst.Rows)
	dst.check(src.Cols, src.Rows)
	rows, cols := 0, 0
	if active.assembly {
		rows, cols = transposeAssembly(&dst, &src)
	}
	transposePortable(&dst, &src, 0, rows, cols)
	transposePortable(&dst, &src, rows, src.Rows, 0)
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
