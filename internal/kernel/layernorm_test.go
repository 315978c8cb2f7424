package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
)

// meanOf averages f over the columns.
func meanOf(cols int, f func(j int) float64) (mean float64) {
	for j := range cols {
		mean += f(j) / float64(cols)
	}
	return mean
}

func TestLayerNormFollowsThePaper(t *testing.T) {
	eachFamily(t, func(t *testing.T, r *rand.Rand) {
		const rows = 3
		for cols := 1; cols < 135; cols++ {
			x, values, inverse := newGuarded(r, rows, cols), newGuarded(r, rows, cols), newGuarded(r, rows, 1)
			gain, shift := newGuarded(r, 1, cols), newGuarded(r, 1, cols)
			for j := range cols {
				x.Row(1)[j] += 30 // a mean far from zero must not spoil the variance
				x.Row(2)[j] *= 1000
			}
			z, alone := x.clone(), x.clone()
			var mean, scale [rows]float64
			for i := range rows {
				mean[i] = meanOf(cols, func(j int) float64 { return z.at(i, j) })
				variance := meanOf(cols, func(j int) float64 { return math.Pow(z.at(i, j)-mean[i], 2) })
				scale[i] = 1 / math.Sqrt(variance+1e-5)
			}
			standard := func(i, j int) float64 { return (z.at(i, j) - mean[i]) * scale[i] }
			kept := Standardized{Values: values.Matrix, Inverse: inverse.Matrix}
			LayerNorm(x.Matrix, kept, gain.Data, shift.Data)
			values.expect(t, 1e-4, standard)
			inverse.expect(t, 1e-5, func(i, _ int) float64 { return scale[i] })
			x.expect(t, 1e-4, func(i, j int) float64 { return standard(i, j)*gain.at(0, j) + shift.at(0, j) })
			LayerNorm(alone, Standardized{Values: alone, Inverse: NewMatrix(rows, 1)}, gain.Data, shift.Data)
			x.expect(t, 0, alone.at)

			grad := newGuarded(r, rows, cols)
			dy := grad.clone()
			LayerNormBackward(grad.Matrix, kept, gain.Data)
			grad.expect(t, 1e-4, func(i, j int) float64 {
				// The Jacobian is scale × (identity - 1/cols - standard standardᵀ/cols).
				shared := meanOf(cols, func(k int) float64 { return dy.at(i, k) * gain.at(0, k) * (1 + standard(i, k)*standard(i, j)) })
				return scale[i] * (dy.at(i, j)*gain.at(0, j) - shared)
			})
		}
	})
}
