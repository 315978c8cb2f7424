package kernel

// Product describes C = Activation(Bias + A·B) ⊙ Scale. Each element of A·B is
// summed in the order of the shared dimension, however the work is blocked.
type Product struct {
	A View
	B Panels
	C Matrix
	// Paired says that A comes from PairColumns and B from PairRows.
	Paired bool
	// Bias is the row that every sum starts from; nil is zero.
	Bias []float32
	// Add starts the sums from C instead.
	Add bool
	// Activation is applied to each block of C while it is still in cache.
	Activation Activation
	// Slope, unless zero, receives the derivative of Activation.
	Slope Matrix
	// Scale, unless zero, multiplies the sums. Backward passes give a Slope here,
	// and no Activation.
	Scale Matrix
	// ScaleIsReLU says that Scale holds the outputs of a ReLU, which tell its slope: 1 where they are positive.
	ScaleIsReLU bool
}

const (
	// blockDepth rows of a panel stay in the first-level cache.
	blockDepth = 128
	// blockRows rows of A stay in the second-level cache. The native tiles' heights divide it.
	blockRows = 264
)

// block is the part of a product that some whole panels, or the last one, contribute over a range of depth.
type block struct {
	row, rows, k, depth int
	b, c, start, scale  Matrix
	panelStride         int // of b
	paired              bool
	relu                bool // scale holds the outputs of a ReLU
	rectify             bool // apply ReLU before the sums leave their registers
}

// Run computes the product.
func (p *Product) Run() {
	rows, depth, cols := p.A.Rows, p.A.Cols, p.B.cols
	if rows == 0 || cols == 0 {
		return
	}
	p.check()
	step := ceilDiv(depth, max(1, depth/blockDepth))
	b := block{panelStride: p.B.panelStride, paired: p.Paired, relu: p.ScaleIsReLU}
	for b.row = 0; b.row < rows; b.row += blockRows {
		b.rows = min(blockRows, rows-b.row)
		for b.k = 0; b.k < depth; b.k += step {
			b.depth = min(step, depth-b.k)
			for j := 0; j < cols; j += b.c.Cols {
				p.runBlock(&b, j)
			}
		}
	}
}

func (p *Product) runBlock(b *block, j int) {
	panel := p.B.window(b.k, j, b.depth, p.B.cols-j)
	cols := min(p.B.cols-j, active.blockCols)
	if cols > active.width {
		cols &^= active.width - 1
	}
	b.b.setTo(&panel, 0, 0, b.depth, cols)
	b.c.setTo(&p.C, b.row, j, b.rows, cols)
	b.start.Data, b.scale.Data = nil, nil
	if p.Add || b.k > 0 {
		b.start.setTo(&p.C, b.row, j, b.rows, cols)
	} else if p.Bias != nil {
		b.start.setTo(&Matrix{Data: p.Bias}, 0, j, b.rows, cols)
	}
	last := b.k+b.depth == p.A.Cols
	if last {
		b.scale.setTo(&p.Scale, b.row, j, b.rows, cols)
	}
	b.rectify = last && active.assembly && p.Activation == ReLU && p.Slope.Data == nil
	if active.assembly {
		blockAssembly(&p.A, b)
	} else {
		blockPortable(&p.A, b)
	}
	if last && p.Activation != Identity && !b.rectify {
		var slope Matrix
		slope.setTo(&p.Slope, b.row, j, b.rows, cols)
		Activate(p.Activation, b.c, slope)
	}
}

// setTo makes m a part of whole. Copying the result of Slice and Columns would stall the CPU on every block.
func (m *Matrix) setTo(whole *Matrix, row, col, rows, cols int) {
	m.Data = nil
	m.Rows, m.Cols = rows, cols
	m.Stride = whole.Stride
	if whole.Data != nil {
		m.Data = whole.Data[row*whole.Stride+col:]
	}
}

func (p *Product) check() {
	a, b := &p.A, &p.B
	if a.Cols < 1 || a.Cols != b.rows || p.Bias != nil && len(p.Bias) != b.cols {
		panic("kernel: the sides of a product do not fit")
	}
	lastOfA := a.rowOffset(a.Rows-1) + a.colOffset(a.Cols-1)
	lastOfB := b.window(b.rows-1, b.cols-1, 1, 1)
	if lastOfA >= len(a.Data) || len(lastOfB.Data) == 0 {
		panic("kernel: a side of a product reaches past its data")
	}
	p.C.check(a.Rows, b.cols)
	if p.Scale.Data != nil {
		p.Scale.check(a.Rows, b.cols)
	}
}

// Dots sets c to bias + a·bᵀ. It is the fast form for a c of a few columns,
// which would leave most lanes of a Product idle. A nil bias is up to 64 zeros.
func Dots(c, a, b Matrix, bias []float32) {
	if a.Rows == 0 {
		return
	}
	a.check(c.Rows, b.Cols)
	b.check(c.Cols, a.Cols)
	c.check(a.Rows, b.Rows)
	if bias == nil {
		bias = zeros[:]
	}
	bias = bias[:c.Cols]
	if active.assembly {
		dotsAssembly(&c, &a, &b, bias)
	} else {
		dotsPortable(&c, &a, &b, bias)
	}
}

var (
	one   = []float32{1}
	zeros [64]float32
)

// SumRows sets dst to the sum of the rows of m, or adds that sum to it.
func SumRows(dst []float32, m Matrix, add bool) {
	p := Product{A: View{Data: one, Rows: 1, Cols: m.Rows}, B: m.Panels(), C: Dense(dst, 1, m.Cols), Add: add}
	p.Run()
}
