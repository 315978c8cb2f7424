package kernel

import "math"

// blockPortable works in tiles of 2 rows by 4 columns, which fit the 16 float
// registers of the smallest target. An odd last row is computed twice.
func blockPortable(a *View, b *block) {
	var offsets [2 * blockDepth]int32
	cols := offsets[:b.depth]
	for k := range cols {
		cols[k] = int32(a.colOffset(b.k + k))
	}
	for i := 0; i < b.rows; i += 2 {
		rows := [2]int{i, min(i+1, b.rows-1)}
		a0, a1 := a.Data[a.rowOffset(b.row+rows[0]):], a.Data[a.rowOffset(b.row+rows[1]):]
		for j := 0; j < b.c.Cols; j += 4 {
			n := min(4, b.c.Cols-j)
			var sums [2][4]float32
			if b.start.Data != nil {
				copy(sums[0][:n], b.start.Row(rows[0])[j:])
				copy(sums[1][:n], b.start.Row(rows[1])[j:])
			}
			if n == 4 {
				tilePortable(&sums, a0, a1, cols, b.b.Data[j:], b.b.Stride)
			} else {
				edgePortable(&sums, a0, a1, cols, b.b.Columns(j, n))
			}
			copy(b.c.Row(rows[0])[j:], sums[0][:n])
			copy(b.c.Row(rows[1])[j:], sums[1][:n])
		}
	}
	if b.scale.Data != nil {
		Mul(b.c, b.c, b.scale)
	}
}

func tilePortable(sums *[2][4]float32, a0, a1 []float32, cols []int32, b []float32, stride int) {
	s00, s01, s02, s03 := sums[0][0], sums[0][1], sums[0][2], sums[0][3]
	s10, s11, s12, s13 := sums[1][0], sums[1][1], sums[1][2], sums[1][3]
	at := 0
	for _, col := range cols {
		x, y, w := a0[col], a1[col], b[at:at+4:at+4]
		at += stride
		s00, s10 = s00+x*w[0], s10+y*w[0]
		s01, s11 = s01+x*w[1], s11+y*w[1]
		s02, s12 = s02+x*w[2], s12+y*w[2]
		s03, s13 = s03+x*w[3], s13+y*w[3]
	}
	*sums = [2][4]float32{{s00, s01, s02, s03}, {s10, s11, s12, s13}}
}

func edgePortable(sums *[2][4]float32, a0, a1 []float32, cols []int32, b Matrix) {
	for k, col := range cols {
		for j, w := range b.Row(k) {
			sums[0][j] += a0[col] * w
			sums[1][j] += a1[col] * w
		}
	}
}

func dotsPortable(c, a, b *Matrix, bias []float32) {
	for i := range c.Rows {
		x := a.Row(i)
		for j := range c.Cols {
			w := b.Row(j)[:len(x)]
			var even, odd float32
			k := 0
			for ; k+1 < len(x); k += 2 {
				even, odd = even+x[k]*w[k], odd+x[k+1]*w[k+1]
			}
			if k < len(x) {
				even += x[k] * w[k]
			}
			c.Data[i*c.Stride+j] = even + odd + bias[j]
		}
	}
}

// transposePortable transposes rows [from, to) of src, from column col on.
func transposePortable(dst, src *Matrix, from, to, col int) {
	for j := col; j < src.Cols && from < to; j++ {
		at := from*src.Stride + j
		row := dst.Row(j)[from:to]
		for i := range row {
			row[i] = src.Data[at]
			at += src.Stride
		}
	}
}

func applyPortable(op operation, s, t float32, a, b, c, d []float32) {
	switch op {
	case opCopy:
		copy(a, b)
	case opExp:
		for i, x := range b {
			a[i] = exp(x)
		}
	case opAdd:
		for i := range a {
			a[i] = b[i] + c[i]
		}
	case opMul:
		for i := range a {
			a[i] = b[i] * c[i]
		}
	case opMulAdd:
		for i := range a {
			a[i] += b[i] * c[i]
		}
	case opNormalize:
		for i := range a {
			a[i] = min(max((b[i]-c[i])*d[i], -5), 5)
		}
	case opAdam:
		for i, g := range d {
			b[i] = float32(beta1*b[i]+(1-beta1)*g+meanQuantum) - meanQuantum
			c[i] = max(beta2*c[i]+(1-beta2)*g*g, minVariance)
			a[i] += s * (b[i] / (float32(math.Sqrt(float64(c[i]))) + t))
		}
	default:
		activatePortable(op, s, a, b)
	}
}

func activatePortable(op operation, leak float32, x, slopes []float32) {
	for i, z := range x {
		var slope float32
		switch op {
		case opSwish, opSwishSlope:
			s := sigmoid(z)
			x[i] = max(z, -saturation) * s
			slope = s + x[i]*(1-s)
		case opTanh, opTanhSlope:
			x[i] = 2*sigmoid(2*z) - 1
			slope = 1 - x[i]*x[i]
		case opSigmoid, opSigmoidSlope:
			x[i] = sigmoid(z)
			slope = x[i] * (1 - x[i])
		default:
			x[i], slope = max(z, leak*z), leak
			if z > 0 {
				slope = 1
			}
		}
		if slopes != nil {
			slopes[i] = slope
		}
	}
}

// saturation bounds a sigmoid's argument, to keep gradients clear of denormals.
const saturation = 30

func sigmoid(z float32) float32 {
	if z < -saturation {
		z = -saturation
	}
	return 1 / (1 + exp(-z))
}

// exp splits e^x into 2^n, built in the exponent's bits, and a series in the rest.
func exp(x float32) float32 {
	const (
		shift           = 3 << 22 // adding it leaves the nearest integer in the low bits
		ln2High, ln2Low = 0.693359375, math.Ln2 - 0.693359375
	)
	if x < -87.3 {
		return 0
	}
	if x > 88 {
		x = 88
	}
	shifted := float32(x*math.Log2E + shift)
	n := shifted - shift
	r := x - n*ln2High - n*ln2Low
	series := 1 + r*(1+r*(1./2+r*(1./6+r*(1./24+r*(1./120+r*(1./720))))))
	return series * math.Float32frombits((math.Float32bits(shifted)+127)<<23)
}
