package nn

import "github.com/gymkhana/gymkhana/internal/kernel"

// allocator allocates a Pass's buffers, or only counts them.
type allocator struct {
	training bool
	counting bool
	bytes    int64
}

// take counts rows × cols four-byte values, and reports whether to allocate them.
func (a *allocator) take(rows, cols int) bool {
	a.bytes += 4 * int64(rows) * int64(cols)
	return !a.counting
}

// matrix returns a matrix with padded rows.
func (a *allocator) matrix(rows, cols int) kernel.Matrix {
	if !a.take(rows, kernel.PaddedStride(cols)) {
		return kernel.Matrix{}
	}
	return kernel.NewMatrix(rows, cols)
}

// dense returns a matrix with no gaps.
func (a *allocator) dense(rows, cols int) kernel.Matrix {
	if !a.take(rows, cols) {
		return kernel.Matrix{}
	}
	return kernel.Dense(kernel.NewVector(rows*cols), rows, cols)
}

// forTraining returns what alloc does, or the zero matrix in a pass for inference.
func (a *allocator) forTraining(alloc func(rows, cols int) kernel.Matrix, rows, cols int) kernel.Matrix {
	if !a.training {
		return kernel.Matrix{}
	}
	return alloc(rows, cols)
}

// stage is the values between two layers.
type stage struct {
	value kernel.Matrix
	slope kernel.Matrix // of the activation that gave value, if there was one
	grad  kernel.Matrix // of the sums before that activation
	relu  bool          // the activation was a ReLU, whose value stands in for its slope
}

// activated returns a stage for the output of a layer with an activation.
func (a *allocator) activated(alloc func(rows, cols int) kernel.Matrix, rows, cols int) stage {
	s := a.linear(alloc, rows, cols)
	s.slope = a.forTraining(alloc, rows, cols)
	return s
}

// after returns a stage for the output of a layer of the body.
func (a *allocator) after(d *dense, rows int) stage {
	if d.activation != kernel.ReLU {
		return a.activated(a.matrix, rows, d.out)
	}
	s := a.linear(a.matrix, rows, d.out)
	s.relu = true
	return s
}

// linear returns a stage without a slope.
func (a *allocator) linear(alloc func(rows, cols int) kernel.Matrix, rows, cols int) stage {
	return stage{value: alloc(rows, cols), grad: a.forTraining(alloc, rows, cols)}
}

func (s *stage) slice(first, count int) stage {
	return stage{s.value.Slice(first, count), s.slope.Slice(first, count), s.grad.Slice(first, count), s.relu}
}

// resize sets the number of rows in use.
func (s *stage) resize(rows int) { s.value.Rows, s.slope.Rows, s.grad.Rows = rows, rows, rows }
