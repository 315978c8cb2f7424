package geom

import "math"

// Degree is one degree in radians.
const Degree = math.Pi / 180

// π/2 and ln 2, each split so that the high part times a small integer is exact.
const (
	halfPiHigh = 0x1.921fb544p+0
	halfPiLow  = math.Pi/2 - halfPiHigh
	ln2High    = 0x1.62e42feep-1
	ln2Low     = math.Ln2 - ln2High
)

// Taylor coefficients, highest power first, each series cut below one rounding error on its reduced range.
var (
	sinSeries  = [...]float64{-1.0 / 1307674368000, 1.0 / 6227020800, -1.0 / 39916800, 1.0 / 362880, -1.0 / 5040, 1.0 / 120, -1.0 / 6}
	cosSeries  = [...]float64{1.0 / 20922789888000, -1.0 / 87178291200, 1.0 / 479001600, -1.0 / 3628800, 1.0 / 40320, -1.0 / 720, 1.0 / 24, -1.0 / 2}
	expSeries  = [...]float64{1.0 / 6227020800, 1.0 / 479001600, 1.0 / 39916800, 1.0 / 3628800, 1.0 / 362880, 1.0 / 40320, 1.0 / 5040, 1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2, 1, 1}
	oddInverse = [...]float64{1.0 / 23, 1.0 / 21, 1.0 / 19, 1.0 / 17, 1.0 / 15, 1.0 / 13, 1.0 / 11, 1.0 / 9, 1.0 / 7, 1.0 / 5, 1.0 / 3, 1}
)

func polynomial(coefficients []float64, x float64) float64 {
	sum := coefficients[0]
	for _, c := range coefficients[1:] {
		sum = float64(sum*x) + c
	}
	return sum
}

// SinCos returns the sine and cosine of x, to within 1e-15 for |x| up to a million.
func SinCos(x float64) (sin, cos float64) {
	quarters := math.Floor(float64(x*(2/math.Pi)) + 0.5)
	r := x - float64(quarters*halfPiHigh) - float64(quarters*halfPiLow)
	square := float64(r * r)
	// The two series are summed side by side, since neither waits for the other.
	sin, cos = sinSeries[0], float64(cosSeries[0]*square)+cosSeries[1]
	for i := 1; i < len(sinSeries); i++ {
		sin = float64(sin*square) + sinSeries[i]
		cos = float64(cos*square) + cosSeries[i+1]
	}
	sin = r + float64(float64(r*square)*sin)
	cos = 1 + float64(square*cos)
	switch int64(quarters) & 3 {
	case 1:
		return cos, -sin
	case 2:
		return -sin, -cos
	case 3:
		return -cos, sin
	}
	return sin, cos
}

// Sin returns the sine of x.
func Sin(x float64) float64 {
	sin, _ := SinCos(x)
	return sin
}

// Cos returns the cosine of x.
func Cos(x float64) float64 {
	_, cos := SinCos(x)
	return cos
}

// Atan2 returns the angle of the finite point (x, y), from -π to π; 0 at the origin.
func Atan2(y, x float64) float64 {
	ax, ay := math.Abs(x), math.Abs(y)
	if ax == 0 && ay == 0 {
		return 0
	}
	t := min(ax, ay) / max(ax, ay)
	for range 2 { // halve the angle, so that the series converges quickly
		t /= 1 + math.Sqrt(1+float64(t*t))
	}
	angle := float64(4 * t * polynomial(oddInverse[:], -float64(t*t)))
	if ay > ax {
		angle = math.Pi/2 - angle
	}
	if x < 0 {
		angle = math.Pi - angle
	}
	return math.Copysign(angle, y)
}

// Exp returns e to the power x.
func Exp(x float64) float64 {
	if math.IsNaN(x) {
		return x
	}
	x = min(max(x, -800), 800) // past these, Ldexp gives 0 and +Inf anyway
	doublings := math.Floor(float64(x*math.Log2E) + 0.5)
	r := x - float64(doublings*ln2High) - float64(doublings*ln2Low)
	return math.Ldexp(polynomial(expSeries[:], r), int(doublings))
}

// Log returns the natural logarithm of x.
func Log(x float64) float64 {
	if !(x > 0) || math.IsInf(x, 1) {
		return math.Log(x) // NaN or an infinity, the same everywhere
	}
	fraction, exponent := math.Frexp(x)
	if fraction < math.Sqrt2/2 {
		fraction, exponent = fraction+fraction, exponent-1
	}
	s := (fraction - 1) / (fraction + 1)
	e := float64(exponent)
	return float64(2*s*polynomial(oddInverse[:], float64(s*s))) + float64(e*ln2Low) + float64(e*ln2High)
}

// Pow returns x to the power y, for x of 0 or more.
func Pow(x, y float64) float64 {
	if y == 0 || x == 1 {
		return 1
	}
	return Exp(float64(y * Log(x)))
}
