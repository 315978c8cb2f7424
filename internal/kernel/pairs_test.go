package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
)

// rounded returns the nearest bfloat16 to x, or the even one of two.
func rounded(x float64) float64 {
	fraction, exponent := math.Frexp(x)
	return math.Ldexp(math.RoundToEven(fraction*256)/256, exponent)
}

func TestProductsOfPairsAreThoseOfRoundedValues(t *testing.T) {
	eachFamily(t, func(t *testing.T, r *rand.Rand) {
		for n := 0; HasPairs() && n < 1500; n++ {
			rows, depth, cols := 1+r.IntN(18), 1+r.IntN(70), 1+r.IntN(70)
			if n%50 == 0 {
				depth = 250 + r.IntN(400)
			}
			a, b, c := newGuarded(r, rows, depth), newGuarded(r, depth, cols), newGuarded(r, rows, cols)
			left, right := newGuarded(r, rows, Pairs(depth)), newGuarded(r, Pairs(depth), cols)
			PairColumns(left.Matrix, a.Matrix)
			PairRows(right.Matrix, b.Matrix)
			p := Product{A: left.View(), B: NewPanels(Pairs(depth), cols), C: c.Matrix, Paired: true}
			switch r.IntN(3) {
			case 0:
				p.B = right.Panels()
			case 1:
				split := r.IntN(depth) &^ 1
				p.B.PackPairs(b.Slice(split, depth-split), split)
				if split > 0 {
					p.B.PackPairs(b.Slice(0, split), 0)
				}
			default:
				turned, split := NewMatrix(cols, depth), r.IntN(cols)
				Transpose(turned, b.Matrix)
				p.B.PackPairsTransposed(turned.Slice(0, split), 0)
				p.B.PackPairsTransposed(turned.Slice(split, cols-split), split)
			}
			p.Run()
			c.expect(t, 1e-6*float64(depth), func(i, j int) (sum float64) {
				for k := range depth {
					sum += rounded(a.at(i, k)) * rounded(b.at(k, j))
				}
				return sum
			})
			left.expect(t, 0, left.at) // the sentinels are intact
			right.expect(t, 0, right.at)
		}
	})
}
