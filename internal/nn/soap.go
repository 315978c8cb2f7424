package nn

import (
	"math"

	"github.com/gymkhana/gymkhana/internal/kernel"
)

// Adam scales each weight's step by itself, so inputs that rise and fall together, such as
// neighbouring rays or hidden units, move a layer far along their sum and hardly at all along their differences.
// SOAP (Vyas et al., 2024, arXiv 2409.11321) runs Adam along the principal axes of the gradients instead.
// This is its one-sided form, which turns a layer's inputs alone. Turning the outputs too learnt no sooner.

const (
	// A layer with more inputs than mostWholeRows is turned in blocks of blockRows, so that the cost stays linear in them.
	mostWholeRows, blockRows = 256, 128
	// After the first turnEvery steps, one gradient in measureEvery is measured, and the axes follow once in turnEvery.
	measureEvery, turnEvery = 4, 64
	// spreadKept is the share of the spread that outlasts a turn.
	spreadKept = 0.5
	// inertia, as a share of the whole spread, keeps the axes that no gradient has touched where they were.
	inertia = 1e-5
	// negligible is a share that is rounded to zero, before it decays to a denormal.
	negligible = 1e-12
)

// basis is the axes of some rows of a layer's parameters.
type basis struct {
	spread kernel.Matrix // the decaying sum of G·Gᵀ
	axes   kernel.Matrix // its eigenvectors, one to a row

	turned       kernel.Matrix // shaped like the gradient
	next, change kernel.Matrix // shaped like the axes
	overlaps     []float32
}

// basisSize is how many floats of state a basis of n rows has.
func basisSize(n int) int { return 2 * n * n }

// newBasis returns the unturned basis of a block of parameters, which keeps its state in the floats given.
func newBasis(state []float32, rows, cols int) *basis {
	b := &basis{
		spread: kernel.Dense(state, rows, rows), axes: kernel.Dense(state[rows*rows:], rows, rows),
		turned: kernel.Dense(kernel.NewVector(rows*cols), rows, cols),
		next:   kernel.NewMatrix(rows, rows), change: kernel.NewMatrix(rows, rows), overlaps: make([]float32, rows),
	}
	for i := range rows {
		b.axes.Row(i)[i] = 1
	}
	return b
}

// block returns the basis's rows of some parameters, gradients or moments.
func (b *basis) block(values []float32, offset int) kernel.Matrix {
	return kernel.Dense(values[offset:], b.turned.Rows, b.turned.Cols)
}

// applyTurned steps the block of parameters at an offset. It overwrites that part of the first gradient.
func (a *Adam) applyTurned(b *basis, offset int, grads [][]float32) {
	g, m, v := b.block(grads[0], offset), b.block(a.M, offset), b.block(a.V, offset)
	for _, shard := range grads[1:] {
		kernel.Add(g, g, b.block(shard, offset))
	}
	early := a.Steps < turnEvery
	if early || a.Steps%measureEvery == 0 {
		b.measure(g)
	}
	if early && a.Steps&(a.Steps-1) == 0 || a.Steps%turnEvery == 0 {
		b.turn(m, v)
	}
	multiply(b.turned, b.axes.View(), g, false)
	step := g
	clear(step.Data)
	a.step.Apply(step.Data, m.Data, v.Data, [][]float32{b.turned.Data}, 0)
	multiply(b.block(a.weights.Params, offset), b.axes.View().T(), step, true)
}

func multiply(c kernel.Matrix, a kernel.View, b kernel.Matrix, add bool) {
	p := kernel.Product{A: a, B: b.Panels(), C: c, Add: add}
	p.Run()
}

func (b *basis) measure(g kernel.Matrix) {
	transposed := kernel.Dense(b.turned.Data, g.Cols, g.Rows)
	kernel.Transpose(transposed, g)
	multiply(b.spread, g.View(), transposed, true)
}

// turn moves the axes by one round of orthogonal iteration, and expresses Adam's moments in the new ones.
func (b *basis) turn(m, v kernel.Matrix) {
	var total float32
	for i := range b.spread.Rows {
		total += b.spread.Row(i)[i]
	}
	if total < math.SmallestNonzeroFloat32/negligible {
		return
	}
	multiply(b.next, b.axes.View(), b.spread, false)
	for i := range b.next.Rows {
		axis := b.next.Row(i)
		for j, old := range b.axes.Row(i) {
			axis[j] = axis[j]/total + inertia*old
		}
		b.orthonormalize(i)
	}
	scaleAndFlush(b.spread.Data, spreadKept, negligible*total)

	kernel.Transpose(b.change, b.axes)
	kernel.Copy(b.axes, b.next)
	multiply(b.next, b.axes.View(), b.change, false) // each new axis in terms of the old
	b.transform(m, b.next)
	kernel.Mul(b.next, b.next, b.next) // variances along the old axes are taken as independent
	b.transform(v, b.next)
}

func (b *basis) transform(x, by kernel.Matrix) {
	multiply(b.turned, by.View(), x, false)
	kernel.Copy(x, b.turned)
}

// orthonormalize is a step of Gram-Schmidt on the next axes. Float32 needs the subtraction twice.
func (b *basis) orthonormalize(i int) {
	axis, before := b.next.Slice(i, 1), b.next.Slice(0, i)
	for range min(2*i, 2) {
		overlaps := kernel.Dense(b.overlaps, i, 1)
		kernel.Dots(overlaps, before, axis, nil)
		scaleAndFlush(overlaps.Data, -1, 0)
		multiply(axis, overlaps.View().T(), before, true)
	}
	square := kernel.Dense(b.overlaps, 1, 1)
	kernel.Dots(square, axis, axis, nil)
	scaleAndFlush(axis.Row(0), float32(1/math.Sqrt(float64(square.Data[0]))), negligible)
}

// scaleAndFlush multiplies values by a factor, and zeroes those that are then smaller than least.
func scaleAndFlush(values []float32, factor, least float32) {
	for i, x := range values {
		values[i] = x * factor
		if math.Float32frombits(math.Float32bits(values[i])&math.MaxInt32) < least {
			values[i] = 0
		}
	}
}
