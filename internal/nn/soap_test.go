package nn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/gymkhana/gymkhana/internal/kernel"
)

func asDense(m kernel.Matrix) *mat.Dense {
	d := mat.NewDense(m.Rows, m.Cols, nil)
	d.Apply(func(i, j int, _ float64) float64 { return float64(m.Row(i)[j]) }, d)
	return d
}

func TestTheAxesBecomeTheEigenvectorsOfTheSpread(t *testing.T) {
	const n, cols, dead = 21, 40, 3
	r := rand.New(rand.NewPCG(1, 2))
	g, m, v := kernel.NewMatrix(n, cols), kernel.NewMatrix(n, cols), kernel.NewMatrix(n, cols)
	for i := dead; i < n; i++ {
		for j := range cols {
			g.Row(i)[j] = float32(r.NormFloat64()) + g.Row(i - 1)[j]
			m.Row(i)[j] = float32(r.NormFloat64())
		}
	}
	mean := asDense(m)
	b := newBasis(make([]float32, basisSize(n)), n, cols)
	for range 300 {
		b.measure(g)
		b.turn(m, v)
	}
	var spread mat.SymDense
	var eigen mat.EigenSym
	spread.SymOuterK(1, asDense(g))
	eigen.Factorize(&spread, false)
	want, axes := eigen.Values(nil), asDense(b.axes)

	var turned, square, unturned mat.Dense
	turned.Product(axes, &spread, axes.T())
	square.Mul(axes, axes.T())
	unturned.Mul(axes.T(), asDense(m))
	var got []float64
	for i := range n {
		got = append(got, turned.At(i, i))
		square.Set(i, i, square.At(i, i)-1)
	}
	slices.Sort(got)
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 0.01*(1+b) }) {
		t.Errorf("the spread along the axes is %.2f, and the eigenvalues are %.2f", got, want)
	}
	if mat.Norm(&square, 1) > 1e-5 || !mat.EqualApprox(&unturned, mean, 1e-3) {
		t.Error("the axes are not orthonormal, or Adam's mean did not turn with them")
	}
}

func TestSOAPFitsCorrelatedInputsFarSoonerThanAdam(t *testing.T) {
	const inputs, rows = 32, 128
	r := rand.New(rand.NewPCG(3, 4))
	x, y := make([]float32, rows*inputs), make([]float32, rows)
	for i := range rows {
		common := r.NormFloat64()
		for j := range inputs {
			x[i*inputs+j] = float32(common + 0.02*r.NormFloat64())
		}
		y[i] = 10 * (x[i*inputs] - x[i*inputs+1])
	}
	lossAfter := func(newOptimizer func(*Weights) *Adam) (loss float32) {
		net, err := New(Spec{Inputs: vectors(inputs), Hidden: 16, Layers: 1, Outputs: 1})
		if err != nil {
			t.Fatal(err)
		}
		params, grad, dOut := make([]float32, net.Size()), make([]float32, net.Size()), make([]float32, rows)
		net.Init(params, rand.New(rand.NewPCG(5, 6)).NormFloat64, nil)
		w, pass := net.Bind(params), net.NewPass(rows, true)
		opt := newOptimizer(w)
		for range 300 {
			loss = 0
			for i, out := range pass.Forward(w, x, rows) {
				dOut[i] = (out - y[i]) / rows
				loss += dOut[i] * (out - y[i])
			}
			pass.Backward(w, dOut, grad, false)
			opt.stepAll(0.01, [][]float32{grad})
		}
		return loss
	}
	if adam, soap := lossAfter(NewAdam), lossAfter(NewSOAP); !(soap < adam/10) {
		t.Errorf("the loss is %v with SOAP, and %v with Adam", soap, adam)
	}
}

func TestSOAPStepsEveryLayerAndItsCopies(t *testing.T) {
	eachSpec(t, 2, 2, func(t *testing.T, f *fixture) {
		grad, before := make([]float32, f.Size()), slices.Clone(f.w.Params)
		run := func() []float32 {
			out := f.forward()
			f.pass.Backward(f.w, f.dOut, grad, false)
			return slices.Concat(out, grad)
		}
		NewSOAP(f.w).stepAll(0.01, [][]float32{slices.Repeat([]float32{1}, f.Size())})
		for i, p := range f.w.Params {
			if p == before[i] || !kernel.Finite(f.w.Params[i:i+1]) {
				t.Fatalf("parameter %d went from %v to %v", i, before[i], p)
			}
		}
		stepped := run()
		f.w = f.bind(f.w.Params, f.w.bfloat16)
		if !slices.Equal(stepped, run()) {
			t.Error("the copies are stale")
		}
	})
}
