package stats_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gymkhana/gymkhana/internal/stats"
)

func TestStudentAgreesWithGonum(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{2, 3, 30, 100_000} {
		values := make([]float64, n)
		for i := range values {
			values[i] = random.ExpFloat64()
		}
		want := distuv.StudentsT{Sigma: 1, Nu: float64(n - 1)}.Quantile(0.975) * stat.StdDev(values, nil) / math.Sqrt(float64(n))
		mean, margin := stats.Student(values)
		if math.Abs(mean-stat.Mean(values, nil)) > 1e-9 || math.Abs(margin/want-1) > 1e-7 {
			t.Errorf("%d values have the margin %v, want %v", n, margin, want)
		}
	}
}

func TestGammaHasGonumsDistribution(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, shape := range []float64{0.5, 1, 3.5, 1000} {
		draws := make([]float64, 10_000)
		for i := range draws {
			draws[i] = stats.Gamma(shape, random)
		}
		slices.Sort(draws)
		for i := 100; i < len(draws); i += 100 {
			share := distuv.Gamma{Alpha: shape, Beta: 1}.CDF(draws[i])
			if math.Abs(share-float64(i)/10_000) > 0.02 {
				t.Fatalf("with shape %v, draw %d of 10,000 is above %v of all", shape, i, share)
			}
		}
	}
}
