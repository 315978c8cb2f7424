package studies

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gymkhana/gymkhana/trainer/evaluate"
)

// Score is a mean, and an interval that holds it with 95% confidence.
type Score struct {
	Mean     float64    `json:"mean"`
	Interval [2]float64 `json:"interval"`
}

func (s Score) String() string {
	return fmt.Sprintf("%.4g (%.4g to %.4g)", s.Mean, s.Interval[0], s.Interval[1])
}

func around(mean, margin float64) Score { return Score{mean, [2]float64{mean - margin, mean + margin}} }

// meanOf gives Student's interval for two or more values.
func meanOf(values []float64) Score {
	var mean, squares float64
	for _, v := range values {
		mean += v
	}
	n := float64(len(values))
	mean /= n
	for _, v := range values {
		squares += (v - mean) * (v - mean)
	}
	return around(mean, distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975)*math.Sqrt(squares/(n-1)/n))
}

// scoreOf pools evaluations of equal length. A share of wins gets Wilson's interval.
func scoreOf(measure string, results []*evaluate.Result) Score {
	var won, episodes, rewards, squares float64
	for _, r := range results {
		if r.Record != nil {
			won += float64(r.Wins)
		}
		margin := r.Interval[1] - r.MeanReward
		episodes, rewards, squares = episodes+float64(r.Episodes), rewards+r.MeanReward, squares+margin*margin
	}
	if n := float64(len(results)); measure == reward {
		return around(rewards/n, math.Sqrt(squares)/n)
	}
	const z = 1.959964
	margin := z * math.Sqrt(won*(episodes-won)/episodes+z*z/4) / (episodes + z*z)
	centre := (won + z*z/2) / (episodes + z*z)
	return Score{won / episodes, [2]float64{max(centre-margin, 0), min(centre+margin, 1)}}
}
