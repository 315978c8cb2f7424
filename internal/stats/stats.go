// Package stats says how sure a measured score is. It does without gonum's package stat,
// whose linear algebra would add a tenth to the time that a user's trainer takes to compile.
package stats

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mathext"
)

// Student returns the mean of values, and the margin on either side of it that
// holds the true mean with 95% confidence. One value has a margin of 0.
func Student(values []float64) (mean, margin float64) {
	n := float64(len(values))
	for _, v := range values {
		mean += v
	}
	mean /= n
	if n < 2 {
		return mean, 0
	}
	var squares float64
	for _, v := range values {
		squares += (v - mean) * (v - mean)
	}
	// The chance that |T| passes t is the incomplete beta function at freedom/(freedom+t²).
	freedom := n - 1
	x := mathext.InvRegIncBeta(freedom/2, 0.5, 0.05)
	t := math.Sqrt(freedom * (1 - x) / x)
	return mean, t * math.Sqrt(squares/freedom/n)
}

// Gamma draws from the gamma distribution of a shape above 0 and the scale 1, by Marsaglia and Tsang's method.
func Gamma(shape float64, random *rand.Rand) float64 {
	if shape < 1 {
		return Gamma(shape+1, random) * math.Pow(random.Float64(), 1/shape)
	}
	d := shape - 1.0/3
	for {
		x := random.NormFloat64()
		root := 1 + x/math.Sqrt(9*d)
		v := root * root * root
		if v > 0 && math.Log(random.Float64()) < x*x/2+d*(1-v+math.Log(v)) {
			return d * v
		}
	}
}

// Running sums up values that are too many to keep.
type Running struct{ Count, Sum, Squares float64 }

// Add takes one more value.
func (r *Running) Add(x float64) {
	r.Count++
	r.Sum += x
	r.Squares += float64(x * x)
}

// Mean returns the mean of two or more values, and two standard errors of it.
func (r Running) Mean() (mean, margin float64) {
	mean = r.Sum / r.Count
	variance := max(r.Squares-float64(mean*r.Sum), 0) / (r.Count - 1)
	return mean, 2 * math.Sqrt(variance/r.Count)
}
