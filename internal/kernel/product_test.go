package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
)

func general(m Matrix) blas32.General {
	return blas32.General{Rows: m.Rows, Cols: m.Cols, Stride: m.Stride, Data: m.Data}
}

func offsets(n, stride int) []int32 {
	list := make([]int32, n)
	for i := range list {
		list[i] = int32(i * stride)
	}
	return list
}

// checkProduct tries one shape, with its options drawn at random.
func checkProduct(t *testing.T, r *rand.Rand, rows, depth, cols int) {
	t.Helper()
	a, b, c := newGuarded(r, rows, depth), newGuarded(r, depth, cols), newGuarded(r, rows, cols)
	p, transA := Product{A: a.View(), B: b.Panels(), C: c.Matrix}, blas.NoTrans
	switch r.IntN(3) {
	case 0:
		a, transA = newGuarded(r, depth, rows), blas.Trans
		p.A = a.View().T()
	case 1:
		p.A = Gather(a.Data, offsets(rows, a.Stride), offsets(depth, 1))
	}
	split := r.IntN(cols)
	switch r.IntN(3) {
	case 0:
		p.B = NewPanels(depth, cols)
		p.B.Pack(b.Matrix, 0)
	case 1:
		turned := NewMatrix(cols, depth)
		Transpose(turned, b.Matrix)
		p.B = NewPanels(depth, cols)
		p.B.PackTransposed(turned.Slice(0, split), 0)
		p.B.PackTransposed(turned.Slice(split, cols-split), split)
	}
	want, keep := c.clone(), float32(1)
	switch r.IntN(3) {
	case 0:
		p.Add = true
	case 1:
		p.Bias = newGuarded(r, 1, cols).Data
		for i := range rows {
			copy(want.Row(i), p.Bias)
		}
	default:
		keep = 0
	}
	blas32.Gemm(transA, blas.NoTrans, 1, general(a.Matrix), general(b.Matrix), keep, general(want))
	other, tolerance := newGuarded(r, rows, cols), 1e-6*float64(depth+1)
	switch r.IntN(5) {
	case 3:
		p.Activation = ReLU
		p.Run()
		c.expect(t, tolerance, func(i, j int) float64 { return max(want.at(i, j), 0) })
	case 4:
		Activate(ReLU, other.Matrix, Matrix{})
		p.Scale, p.ScaleIsReLU = other.Matrix, true
		p.Run()
		c.expect(t, tolerance, func(i, j int) float64 { return want.at(i, j) * math.Ceil(other.at(i, j)) })
	case 0:
		p.Scale = other.Matrix
		p.Run()
		c.expect(t, tolerance, func(i, j int) float64 { return want.at(i, j) * other.at(i, j) })
	case 1:
		p.Activation, p.Slope = Swish, other.Matrix
		p.Run()
		c.expect(t, tolerance, func(i, j int) float64 { return curves[Swish](want.at(i, j)) })
		other.expect(t, tolerance, func(i, j int) float64 { return derivative(Swish, want.at(i, j)) })
	default:
		p.Run()
		c.expect(t, tolerance, want.at)
	}
}

func TestProductMatchesGonum(t *testing.T) {
	eachFamily(t, func(t *testing.T, r *rand.Rand) {
		for rows := 1; rows <= 17; rows++ {
			for cols := 1; cols <= 66; cols++ {
				checkProduct(t, r, rows, 1+r.IntN(9), cols)
			}
			for n := range 48 {
				checkProduct(t, r, rows, 1+r.IntN(9), active.lanes*(1+n%4))
			}
		}
		for range 12 {
			checkProduct(t, r, 1+r.IntN(20), 1+r.IntN(700), 1+r.IntN(150))
			checkProduct(t, r, 1+r.IntN(600), 1+r.IntN(20), 1+r.IntN(150))
		}
	})
}

func TestDotsMatchGonum(t *testing.T) {
	eachFamily(t, func(t *testing.T, r *rand.Rand) {
		for depth := 1; depth < 140; depth++ {
			rows, cols := 1+r.IntN(14), 1+r.IntN(7)
			a, b, c, bias := newGuarded(r, rows, depth), newGuarded(r, cols, depth), newGuarded(r, rows, cols), newGuarded(r, 1, cols)
			want := c.clone()
			blas32.Gemm(blas.NoTrans, blas.Trans, 1, general(a.Matrix), general(b.Matrix), 0, general(want))
			Dots(c.Matrix, a.Matrix, b.Matrix, bias.Data)
			c.expect(t, 1e-5, func(i, j int) float64 { return want.at(i, j) + bias.at(0, j) })
		}
	})
}

func TestTransposeAndSumRows(t *testing.T) {
	eachFamily(t, func(t *testing.T, r *rand.Rand) {
		for range 100 {
			rows, cols := 1+r.IntN(50), 1+r.IntN(50)
			src, dst, sums := newGuarded(r, rows, cols), newGuarded(r, cols, rows), newGuarded(r, 1, cols)
			Transpose(dst.Matrix, src.Matrix)
			dst.expect(t, 0, func(i, j int) float64 { return src.at(j, i) })
			SumRows(sums.Data, src.Matrix, false)
			SumRows(sums.Data, src.Matrix, true)
			sums.expect(t, 1e-5, func(_, j int) (sum float64) {
				for i := range rows {
					sum += 2 * src.at(i, j)
				}
				return sum
			})
		}
	})
}

func TestARowIgnoresItsBatchAndAddress(t *testing.T) {
	eachFamily(t, func(t *testing.T, r *rand.Rand) {
		const rows, depth, cols = 23, 301, 77
		a, b, narrow := newGuarded(r, rows, depth), newGuarded(r, depth, cols), newGuarded(r, 3, depth)
		run := func(a Matrix) Matrix {
			c := newGuarded(r, a.Rows, cols+3)
			p := Product{A: a.View(), B: b.Panels(), C: c.Columns(0, cols), Bias: b.Row(0), Activation: Swish}
			p.Run()
			Dots(c.Columns(cols, 3), a, narrow.Matrix, b.Row(0)[:3])
			return c.Matrix
		}
		together := run(a.Matrix)
		for i := range rows {
			if alone := run(a.clone().Slice(i, 1)); !slices.Equal(alone.Row(0), together.Row(i)) {
				t.Fatalf("row %d differs on its own", i)
			}
		}
	})
}

func TestShapesThatDoNotFitPanic(t *testing.T) {
	m, short := NewMatrix(4, 4), Matrix{make([]float32, 15), 4, 4, 4}
	for name, p := range map[string]Product{
		"short A":     {A: short.View(), B: m.Panels(), C: m},
		"short B":     {A: m.View(), B: short.Panels(), C: m},
		"short C":     {A: m.View(), B: m.Panels(), C: short},
		"short scale": {A: m.View(), B: m.Panels(), C: m, Scale: short},
		"short slope": {A: m.View(), B: m.Panels(), C: m, Activation: ReLU, Slope: short},
		"short bias":  {A: m.View(), B: m.Panels(), C: m, Bias: one},
		"depth":       {A: m.View(), B: NewPanels(5, 4), C: m},
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			p.Run()
		})
	}
}

func BenchmarkProduct(b *testing.B) {
	eachFamily(b, func(b *testing.B, r *rand.Rand) {
		for _, n := range []int{32, 100, 128, 512} {
			b.Run(fmt.Sprint(n), func(b *testing.B) {
				const rows = 128
				a := NewMatrix(rows, n)
				Copy(a, newGuarded(r, rows, n).Matrix)
				p := Product{A: a.View(), B: NewPanels(n, n), C: NewMatrix(rows, n)}
				p.B.Pack(newGuarded(r, n, n).Matrix, 0)
				for b.Loop() {
					p.Run()
				}
				b.ReportMetric(float64(2*rows*n*n)*float64(b.N)/float64(b.Elapsed()), "GFLOP/s")
			})
		}
	})
}
