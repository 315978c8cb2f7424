package geom_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/gymkhana/gymkhana/geom"
)

func TestFunctionsMatchPackageMath(t *testing.T) {
	r := geom.Rand(1)
	check := func(name string, x, got, want, tolerance float64) {
		t.Helper()
		if !(math.Abs(got-want) <= tolerance) {
			t.Fatalf("%s(%v) = %v, want %v", name, x, got, want)
		}
	}
	for range 100_000 {
		x, y := r.Range(-20, 20), r.Range(-20, 20)
		far := x * 5e4
		check("Sin", far, geom.Sin(far), math.Sin(far), 1e-15)
		check("Cos", x, geom.Cos(x), math.Cos(x), 1e-15)
		check("Atan2", y, geom.Atan2(y, x), math.Atan2(y, x), 2e-15)
		check("Exp", x, geom.Exp(x)/math.Exp(x), 1, 1e-15)
		check("Log", x, geom.Log(math.Exp(x)), x, 1e-14)
		check("Pow", x, geom.Pow(math.Abs(x), y)/math.Pow(math.Abs(x), y), 1, 1e-13)
	}
}

func TestFunctionsAtTheirEdges(t *testing.T) {
	for i, c := range [][2]float64{
		{geom.Exp(-1e9), 0}, {geom.Exp(1e9), math.Inf(1)}, {geom.Log(0), math.Inf(-1)}, {geom.Log(1), 0},
		{geom.Pow(0, 2), 0}, {geom.Pow(0, 0), 1}, {geom.Atan2(0, -1), math.Pi}, {geom.Atan2(0, 0), 0},
	} {
		if c[0] != c[1] {
			t.Errorf("case %d: got %v, want %v", i, c[0], c[1])
		}
	}
}

func TestRandMatchesSplitMix64(t *testing.T) {
	r := geom.Rand(0)
	got := r.Uint64()
	if got != 0xe220a8397b1dcdaf {
		t.Errorf("first draw from seed 0 is %#x", got)
	}
}

func TestNormalHasUnitVariance(t *testing.T) {
	const n = 100_000
	r := geom.Rand(2)
	var sum, squares float64
	for range n {
		x := r.Normal()
		sum, squares = sum+x, squares+x*x
	}
	if math.Abs(sum/n) > 0.02 || math.Abs(squares/n-1) > 0.02 {
		t.Errorf("mean %v, variance %v", sum/n, squares/n)
	}
}

func ExampleVec_Unrotate() {
	// Something 3 to the north, as seen by a player who faces north, is 3 ahead.
	seen := geom.V(0, 3).Unrotate(geom.Heading(90 * geom.Degree))
	fmt.Printf("%.0f ahead, %.0f aside\n", seen.X, math.Abs(seen.Y))
	// Output: 3 ahead, 0 aside
}
