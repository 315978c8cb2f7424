package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

var curves = map[Activation]func(float64) float64{
	Swish:     func(z float64) float64 { return z / (1 + math.Exp(-z)) },
	Tanh:      math.Tanh,
	Sigmoid:   func(z float64) float64 { return 1 / (1 + math.Exp(-z)) },
	ReLU:      func(z float64) float64 { return max(z, 0) },
	LeakyReLU: func(z float64) float64 { return max(z, z/100) },
}

func derivative(f Activation, z float64) float64 {
	const h = 1e-7
	return (curves[f](z+h) - curves[f](z-h)) / (2 * h)
}

func denormal(x float32) bool { return x != 0 && math.Abs(float64(x)) < 0x1p-126 }

func TestActivations(t *testing.T) {
	eachFamily(t, func(t *testing.T, r *rand.Rand) {
		for f, curve := range curves {
			for cols := 1; cols < 135; cols++ {
				x, slope := newGuarded(r, 2, cols), newGuarded(r, 2, cols)
				for j := range cols {
					x.Row(0)[j] *= 5
					x.Row(1)[j] *= 200
				}
				z, plain := x.clone(), x.clone()
				Activate(f, x.Matrix, slope.Matrix)
				Activate(f, plain, Matrix{})
				x.expect(t, 1e-6, func(i, j int) float64 { return curve(z.at(i, j)) })
				x.expect(t, 0, plain.at)
				slope.expect(t, 3e-6, func(i, j int) float64 { return derivative(f, z.at(i, j)) })
				if slices.ContainsFunc(x.Row(1), denormal) || slices.ContainsFunc(slope.Row(1), denormal) {
					t.Fatalf("activation %d gave a denormal", f)
				}
			}
			x := []float32{float32(math.NaN()), -1e30, 1e30}
			if Activate(f, vector(x), Matrix{}); Finite(x[:1]) || !Finite(x[1:]) {
				t.Errorf("activation %d of NaN, -1e30 and 1e30 is %v", f, x)
			}
		}
	})
}

func TestExp(t *testing.T) {
	eachFamily(t, func(t *testing.T, _ *rand.Rand) {
		var src []float32
		for x := float32(-100); x < 88; x += 0.013 {
			src = append(src, x)
		}
		dst := make([]float32, len(src))
		Exp(dst, src)
		for i, x := range src {
			if want := math.Exp(float64(x)); math.Abs(float64(dst[i])-want) > 4e-7*want+2e-38 || denormal(dst[i]) {
				t.Fatalf("exp(%v) is %v, want %v", x, dst[i], want)
			}
		}
		x := []float32{0, -1e8, float32(math.Inf(-1)), float32(math.NaN())}
		if Exp(x, x); x[0] != 1 || x[1] != 0 || x[2] != 0 || Finite(x[3:]) {
			t.Errorf("exp of 0, -1e8, -Inf and NaN is %v", x)
		}
		Exp(nil, nil)
	})
}

func TestArithmetic(t *testing.T) {
	eachFamily(t, func(t *testing.T, r *rand.Rand) {
		for cols := 1; cols < 135; cols++ {
			dst, a, b := newGuarded(r, 3, cols), newGuarded(r, 3, cols), newGuarded(r, 3, cols)
			Add(dst.Matrix, a.Matrix, b.Matrix)
			dst.expect(t, 1e-7, func(i, j int) float64 { return a.at(i, j) + b.at(i, j) })
			Mul(dst.Matrix, a.Matrix, b.Matrix)
			dst.expect(t, 1e-7, func(i, j int) float64 { return a.at(i, j) * b.at(i, j) })
			Copy(dst.Matrix, a.Matrix)
			MulAdd(dst.Matrix, a.Matrix, b.Matrix)
			dst.expect(t, 2e-7, func(i, j int) float64 { return a.at(i, j) * (1 + b.at(i, j)) })
			mixed := newGuarded(r, 1, cols)
			copy(mixed.Data, a.Row(0))
			Blend(mixed.Data, b.Row(0), 0.25)
			mixed.expect(t, 2e-7, func(_, j int) float64 { return 0.75*a.at(0, j) + 0.25*b.at(0, j) })

			x, scale := newGuarded(r, 1, 3*cols), b.Row(0)
			for j := range scale {
				scale[j] *= 10
			}
			before := x.clone()
			Normalize(x.Data, x.Data, a.Row(0), scale)
			x.expect(t, 1e-6, func(_, j int) float64 {
				return min(max((before.at(0, j)-a.at(0, j%cols))*b.at(0, j%cols), -5), 5)
			})
		}
	})
}

func TestTheFirstOfEqualMaximaGetsTheGradient(t *testing.T) {
	eachFamily(t, func(t *testing.T, r *rand.Rand) {
		for cols := 1; cols < 135; cols++ {
			x, most, dMax := newGuarded(r, 3, cols), newGuarded(r, 1, cols), newGuarded(r, 1, cols)
			for j := range cols {
				x.Row(r.IntN(3))[j] = x.Row(r.IntN(3))[j]
			}
			column := func(j int) []float64 { return []float64{x.at(0, j), x.at(1, j), x.at(2, j)} }
			Max3(most.Matrix, x.Slice(0, 1), x.Slice(1, 1), x.Slice(2, 1))
			most.expect(t, 0, func(_, j int) float64 { return slices.Max(column(j)) })

			dx := newGuarded(r, 3, cols)
			before, grad := dx.clone(), dMax.clone()
			for i := range 3 {
				MaxBackward(dx.Slice(i, 1), dMax.Matrix, x.Slice(i, 1), most.Matrix)
			}
			dMax.expect(t, 0, func(_, _ int) float64 { return 0 })
			dx.expect(t, 1e-7, func(i, j int) float64 {
				if i == slices.Index(column(j), most.at(0, j)) {
					return before.at(i, j) + grad.at(0, j)
				}
				return before.at(i, j)
			})
		}
	})
}

func TestFinite(t *testing.T) {
	eachFamily(t, func(t *testing.T, r *rand.Rand) {
		x := newGuarded(r, 1, 150).Data
		for i := range x {
			for _, value := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), -math.MaxFloat32} {
				x[i] = float32(value)
				if Finite(x) != (value == -math.MaxFloat32) || !Finite(x[:i]) {
					t.Fatalf("wrong with %v at %d", value, i)
				}
			}
		}
	})
}

func TestAdamFollowsThePaper(t *testing.T) {
	eachFamily(t, func(t *testing.T, r *rand.Rand) {
		const size, offset, rate = 2100 + 3, 5, 0.01
		params := newGuarded(r, 1, size)
		m, v := make([]float32, size), make([]float32, size)
		var want, mean, variance [size]float64
		for i := range want {
			want[i] = params.at(0, i)
		}
		for step := 1.0; step <= 9; step++ {
			grads := make([][]float32, 1+int(step)%5)
			var sum [size]float64
			for shard := range grads {
				grads[shard] = newGuarded(r, 1, offset+size).Data
				for i := range sum {
					grads[shard][offset+i] *= float32(math.Pow(10, -float64(i%10))) // down to where epsilon matters
					sum[i] += float64(grads[shard][offset+i])
				}
			}
			AdamStep(rate, int64(step)).Apply(params.Data, m, v, grads, offset)
			for i, g := range sum {
				mean[i], variance[i] = 0.9*mean[i]+0.1*g, 0.999*variance[i]+0.001*g*g
				want[i] -= rate * mean[i] / (1 - math.Pow(0.9, step)) / (math.Sqrt(variance[i]/(1-math.Pow(0.999, step))) + 1e-8)
			}
			params.expect(t, 1e-6, func(_, i int) float64 { return want[i] })
		}
	})
}

func TestADeadUnitsMomentsNeverTurnDenormal(t *testing.T) {
	eachFamily(t, func(t *testing.T, _ *rand.Rand) {
		params, m, v, grads := []float32{1, 1}, []float32{1, -1}, []float32{1e-29, 1e-37}, [][]float32{{0, 0}}
		for step := range int64(20000) {
			AdamStep(1e-10, 1+step).Apply(params, m, v, grads, 0)
			if slices.ContainsFunc(m, denormal) || slices.ContainsFunc(v, denormal) {
				t.Fatalf("at step %d the moments are %v and %v", step, m, v)
			}
		}
	})
}

func BenchmarkSwish(b *testing.B) {
	eachFamily(b, func(b *testing.B, r *rand.Rand) {
		z, x, slope := newGuarded(r, 32, 64), NewMatrix(32, 64), NewMatrix(32, 64)
		for b.Loop() {
			Copy(x, z.Matrix)
			Activate(Swish, x, slope)
		}
		b.ReportMetric(float64(b.Elapsed())/float64(b.N)/(32*64), "ns/float")
	})
}

func TestBytesBecomeExactFloats(t *testing.T) {
	eachFamily(t, func(t *testing.T, r *rand.Rand) {
		for _, n := range []int{1, 15, 16, 300} {
			src, dst := make([]byte, n), newGuarded(r, 1, n)
			for i := range src {
				src[i] = byte(i)
			}
			BytesToFloats(dst.Data, src)
			dst.expect(t, 0, func(_, j int) float64 { return float64(float32(src[j]) / 255) })
		}
	})
}
