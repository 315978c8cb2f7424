package kernel

// Activation is a function applied to each element.
type Activation int

// The activations. LeakyReLU has a slope of 0.01 below zero.
const (
	Identity Activation = iota
	Swish
	Tanh
	Sigmoid
	ReLU
	LeakyReLU
)

// operation names an elementwise kernel. Its operands are a, b, c and d, in
// order, and its scalars s and t.
type operation int

const (
	opSwish        operation = iota // a = swish(a)
	opSwishSlope                    // and b = its derivative
	opTanh                          // a = tanh(a)
	opTanhSlope                     // and b = its derivative
	opSigmoid                       // a = sigmoid(a)
	opSigmoidSlope                  // and b = its derivative
	opLeaky                         // a = max(a, s*a)
	opLeakySlope                    // and b = its derivative
	opCopy                          // a = b
	opExp                           // a = exp(b)
	opAdd                           // a = b + c
	opAdd3                          // a = b + c + d
	opMul                           // a = b * c
	opMax3                          // a = max(b, c, d)
	opMaxBackward                   // where c = d, moves b into a
	opMulAdd                        // a += b * c
	opBlend                         // a = s*a + t*b
	opNormalize                     // a = clip((b-c) * d)
	opAdam                          // steps a, with moments b and c, gradient d, rate s and epsilon t
	opLayerNorm                     // see layernorm.go
	opLayerNormBackward
)

// apply runs op over matrices of one shape.
func apply(op operation, s, t float32, operands ...Matrix) {
	rows, cols := operands[0].Rows, operands[0].Cols
	if rows == 0 || cols == 0 {
		return
	}
	for i := range operands {
		operands[i].check(rows, cols)
	}
	if active.assembly {
		applyAssembly(op, s, t, operands)
		return
	}
	var row [4][]float32
	for i := range rows {
		for n := range operands {
			row[n] = operands[n].Row(i)
		}
		applyPortable(op, s, t, row[0], row[1], row[2], row[3])
	}
}

func vector(data []float32) Matrix { return Matrix{data, 1, len(data), 0} }

// Activate applies f to x in place. Unless slope is zero, it receives f's derivative.
func Activate(f Activation, x, slope Matrix) {
	var op operation
	var leak float32
	switch f {
	case Swish:
		op = opSwish
	case Tanh:
		op = opTanh
	case Sigmoid:
		op = opSigmoid
	case ReLU:
		op = opLeaky
	case LeakyReLU:
		op, leak = opLeaky, 0.01
	default:
		return
	}
	if slope.Data == nil {
		apply(op, leak, 0, x)
	} else {
		apply(op+1, leak, 0, x, slope)
	}
}

// Copy sets dst to src.
func Copy(dst, src Matrix) { apply(opCopy, 0, 0, dst, src) }

// Add sets dst to a + b. Rows are taken in order, so those of dst may overlap.
func Add(dst, a, b Matrix) { apply(opAdd, 0, 0, dst, a, b) }

// Mul sets dst to a ⊙ b.
func Mul(dst, a, b Matrix) { apply(opMul, 0, 0, dst, a, b) }

// MulAdd adds a ⊙ b to dst, whose rows may overlap too.
func MulAdd(dst, a, b Matrix) { apply(opMulAdd, 0, 0, dst, a, b) }

// Max3 sets dst to the largest of a, b and c.
func Max3(dst, a, b, c Matrix) { apply(opMax3, 0, 0, dst, a, b, c) }

// MaxBackward takes the gradient of a maximum back to x, one of its candidates. Where x is
// the maximum, it adds dMax to dx and clears dMax, so that the first of equals gets it all.
func MaxBackward(dx, dMax, x, maximum Matrix) { apply(opMaxBackward, 0, 0, dx, dMax, x, maximum) }

// Blend moves dst a share of the way to src.
func Blend(dst, src []float32, share float32) {
	apply(opBlend, 1-share, share, vector(dst), vector(src))
}

// Exp sets dst[i] to e^src[i]; dst may be src. The result is 0 below about -87,
// so that it is never denormal, and stops growing at 88.
func Exp(dst, src []float32) { apply(opExp, 0, 0, vector(dst[:len(src)]), vector(src)) }

// Normalize sets each row of len(mean) floats in dst to (src - mean) * scale,
// clipped to [-5, 5]. dst may be src.
func Normalize(dst, src, mean, scale []float32) {
	if len(src) == 0 {
		return
	}
	cols := len(mean)
	rows := ceilDiv(len(src), cols)
	apply(opNormalize, 0, 0, Matrix{dst, rows, cols, cols}, Matrix{src, rows, cols, cols},
		Matrix{mean, rows, cols, 0}, Matrix{scale, rows, cols, 0})
}

// byteValues holds each byte over 255.
var byteValues = func() (all [256]float32) {
	for i := range all {
		all[i] = float32(i) / 255
	}
	return all
}()

// BytesToFloats sets dst[i] to src[i] / 255, with the same bits in every family.
func BytesToFloats(dst []float32, src []byte) {
	dst = dst[:len(src)]
	done := 0
	if active.assembly {
		done = bytesAssembly(dst, src)
	}
	for i := done; i < len(src); i++ {
		dst[i] = byteValues[src[i]]
	}
}

// Finite reports whether x is free of NaNs and infinities.
func Finite(x []float32) bool {
	// Zero times a float is zero unless the float is not finite.
	if active.assembly && len(x) > 8 {
		return finiteAssembly(x) == 0
	}
	var sum float32
	for _, v := range x {
		sum += v * 0
	}
	return sum == 0
}
