package kernel

import "math"

// LayerNormEpsilon is added to a row's variance. It is PyTorch's default.
const LayerNormEpsilon = 1e-5

// Standardized is what LayerNorm keeps for LayerNormBackward.
type Standardized struct {
	// Values has each row less its mean, over its deviation.
	Values Matrix
	// Inverse is a column: one over each row's deviation.
	Inverse Matrix
}

// LayerNorm gives each row of x a mean of 0 and a variance of 1, then multiplies
// it by gain and adds shift. If no backward pass follows, kept.Values may be x.
func LayerNorm(x Matrix, kept Standardized, gain, shift []float32) {
	if x.Rows == 0 {
		return
	}
	kept.check(&x)
	gains, shifts := repeated(gain, &x), repeated(shift, &x)
	if active.assembly {
		applyAssembly(opLayerNorm, 1/float32(x.Cols), LayerNormEpsilon, []Matrix{x, kept.Values, kept.Inverse, gains, shifts})
		return
	}
	for i := range x.Rows {
		kept.Inverse.Row(i)[0] = layerNormPortable(x.Row(i), kept.Values.Row(i), gain, shift)
	}
}

// LayerNormBackward turns grad, the gradient of LayerNorm's output, into that of its input.
func LayerNormBackward(grad Matrix, kept Standardized, gain []float32) {
	if grad.Rows == 0 {
		return
	}
	kept.check(&grad)
	gains := repeated(gain, &grad)
	if active.assembly {
		applyAssembly(opLayerNormBackward, -1/float32(grad.Cols), 0, []Matrix{grad, kept.Values, kept.Inverse, gains})
		return
	}
	for i := range grad.Rows {
		layerNormBackwardPortable(grad.Row(i), kept.Values.Row(i), gain, kept.Inverse.Row(i)[0])
	}
}

func (s *Standardized) check(x *Matrix) {
	x.check(x.Rows, x.Cols)
	s.Values.check(x.Rows, x.Cols)
	s.Inverse.check(x.Rows, 1)
}

// repeated returns a matrix of the same shape as like, with row as every row.
func repeated(row []float32, like *Matrix) Matrix {
	return Matrix{Data: row[:like.Cols], Rows: like.Rows, Cols: like.Cols}
}

func layerNormPortable(x, standard, gain, shift []float32) (inverse float32) {
	var mean, variance float32
	for _, z := range x {
		mean += z
	}
	mean /= float32(len(x))
	for _, z := range x {
		variance += (z - mean) * (z - mean)
	}
	variance /= float32(len(x))
	inverse = 1 / float32(math.Sqrt(float64(variance+LayerNormEpsilon)))
	for i, z := range x {
		standard[i] = (z - mean) * inverse
		x[i] = standard[i]*gain[i] + shift[i]
	}
	return inverse
}

func layerNormBackwardPortable(grad, standard, gain []float32, inverse float32) {
	var mean, meanProduct float32
	for i := range grad {
		grad[i] *= gain[i]
		mean += grad[i]
		meanProduct += grad[i] * standard[i]
	}
	mean /= float32(len(grad))
	meanProduct /= float32(len(grad))
	for i, g := range grad {
		grad[i] = (g - mean - standard[i]*meanProduct) * inverse
	}
}
