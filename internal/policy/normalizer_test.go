package policy

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/gymkhana/gymkhana/geom"
)

func TestNormalizerMatchesGonum(t *testing.T) {
	random, n := geom.Rand(3), NewNormalizer(2)
	var all []float64
	for range 20 {
		var rows []float32
		for range random.Int(50) {
			x := float32(1e6 + 10*random.Normal())
			rows, all = append(rows, x, 7), append(all, float64(x))
		}
		var m Moments
		m.Set(rows, 2)
		n.Add(&m)
	}
	mean, deviation := stat.PopMeanStdDev(all, nil)
	got := []float32{float32(mean + 2*deviation), 7}
	if n.Apply(got, got); math.Abs(float64(got[0])-2) > 0.02 || got[1] != 0 {
		t.Errorf("two deviations up and a constant became %v", got)
	}
}
