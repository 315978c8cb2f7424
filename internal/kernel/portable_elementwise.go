package kernel

import "math"

func applyPortable(op operation, s, t float32, a, b, c, d []float32) {
	switch op {
	case opCopy:
		copy(a, b)
	case opExp:
		expPortable(a, b)
	case opAdd:
		for i := range a {
			a[i] = b[i] + c[i]
		}
	case opAdd3:
		for i := range a {
			a[i] = b[i] + c[i] + d[i]
		}
	case opMul:
		for i := range a {
			a[i] = b[i] * c[i]
		}
	case opMax3:
		for i := range a {
			a[i] = atLeast(atLeast(b[i], c[i]), d[i])
		}
	case opMaxBackward:
		for i := range a {
			if c[i] == d[i] {
				a[i] += b[i]
				b[i] = 0
			}
		}
	case opMulAdd:
		for i := range a {
			a[i] += b[i] * c[i]
		}
	case opBlend:
		for i := range a {
			a[i] = s*a[i] + t*b[i]
		}
	case opNormalize:
		for i := range a {
			a[i] = atMost(atLeast((b[i]-c[i])*d[i], -5), 5)
		}
	case opAdam:
		for i, g := range d {
			b[i] = float32(beta1*b[i]+(1-beta1)*g+meanQuantum) - meanQuantum
			c[i] = atLeast(beta2*c[i]+(1-beta2)*g*g, minVariance)
			a[i] += s * (b[i] / (float32(math.Sqrt(float64(c[i]))) + t))
		}
	case opLeaky, opLeakySlope:
		leakyPortable(s, a, b)
	default:
		logisticPortable(op, a, b)
	}
}

// The built-in min and max of floats are calls in wasm.

func atLeast(x, least float32) float32 {
	if x < least {
		return least
	}
	return x
}

func atMost(x, most float32) float32 {
	if x > most {
		return most
	}
	return x
}

func leakyPortable(leak float32, x, slopes []float32) {
	for i, z := range x {
		slope := leak
		if z > 0 {
			slope = 1
		}
		x[i] = z * slope
		if slopes != nil {
			slopes[i] = slope
		}
	}
}

// saturation bounds a sigmoid's argument, to keep gradients clear of denormals.
const saturation = 30

// logisticPortable computes the activations that derive from the sigmoid.
func logisticPortable(op operation, x, slopes []float32) {
	gain := float32(1)
	if op == opTanh || op == opTanhSlope {
		gain = 2
	}
	var buffer [portableWidth]float32
	for from := 0; from < len(x); from += len(buffer) {
		z := x[from:min(from+len(buffer), len(x))]
		e := buffer[:len(z)]
		for i := range z {
			e[i] = atMost(-gain*z[i], saturation)
		}
		expPortable(e, e)
		for i := range z {
			s := 1 / (1 + e[i])
			switch op {
			case opSwish, opSwishSlope:
				z[i] = atLeast(z[i], -saturation) * s
				e[i] = s + z[i]*(1-s)
			case opTanh, opTanhSlope:
				z[i], e[i] = 2*s-1, 4*s*(1-s)
			default:
				z[i], e[i] = s, s*(1-s)
			}
		}
		if slopes != nil {
			copy(slopes[from:], e)
		}
	}
}

// powersOfTwo holds 2^(i-126), but starts with 0 so that no result is denormal.
var powersOfTwo = func() (table [256]float32) {
	for i := 1; i < 254; i++ {
		table[i] = float32(math.Ldexp(1, i-126))
	}
	return table
}()

// expPortable splits e^x into a power of two and a series in the rest.
func expPortable(dst, src []float32) {
	const ln2High, ln2Low = 0.693359375, math.Ln2 - 0.693359375
	for i, x := range src {
		x = atMost(atLeast(x, -87.3), 88)
		biased := int32(x*math.Log2E + 126.5)
		n := float32(biased - 126)
		r := x - n*ln2High - n*ln2Low
		square := r * r
		series := 1 + (r + square*(1./2+r*(1./6)+square*(1./24+r*(1./120)+square*(1./720))))
		dst[i] = series * powersOfTwo[uint8(biased)]
	}
}
