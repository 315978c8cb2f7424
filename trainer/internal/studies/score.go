package studies

import (
	"fmt"
	"math"

	"github.com/gymkhana/gymkhana/internal/stats"
	"github.com/gymkhana/gymkhana/trainer/evaluate"
)

// Score is a mean, and an interval that holds it with 95% confidence.
type Score struct {
	Mean     float64    `json:"mean"`
	Interval [2]float64 `json:"interval"`
	// Range is what the interval is cut to: 0 to 1 for a share of wins, and otherwise the lowest and the
	// highest reward of any episode that was scored. Scores from the first release have none.
	Range [2]float64 `json:"range,omitzero"`
}

func (s Score) String() string {
	return fmt.Sprintf("%.4g (%.4g to %.4g)", s.Mean, s.Interval[0], s.Interval[1])
}

func around(mean, margin float64) Score {
	return Score{Mean: mean, Interval: [2]float64{mean - margin, mean + margin}}
}

// meanOf gives Student's interval for two or more values.
func meanOf(values []float64) Score { return around(stats.Student(values)) }

var shares = [2]float64{0, 1}

// within cuts the interval to a range, unless there is none.
func (s Score) within(limits [2]float64) Score {
	if limits != [2]float64{} {
		s.Range = span(limits, [2]float64{s.Mean, s.Mean})
		s.Interval = [2]float64{max(s.Interval[0], s.Range[0]), min(s.Interval[1], s.Range[1])}
	}
	return s
}

func span(a, b [2]float64) [2]float64 { return [2]float64{min(a[0], b[0]), max(a[1], b[1])} }

// scoreOf pools evaluations of equal length. A share of wins gets Wilson's interval.
func scoreOf(measure string, results []*evaluate.Result) Score {
	var won, episodes, rewards, squares float64
	seen := results[0].Range
	for _, r := range results {
		if r.Record != nil {
			won += float64(r.Wins)
		}
		episodes += float64(r.Episodes)
		rewards += r.MeanReward
		margin := max(r.Interval[1]-r.MeanReward, r.MeanReward-r.Interval[0]) // the other end may be cut
		squares += margin * margin
		seen = span(seen, r.Range)
	}
	if measure == reward {
		n := float64(len(results))
		return around(rewards/n, math.Sqrt(squares)/n).within(seen)
	}
	const z = 1.959964
	margin := z * math.Sqrt(won*(episodes-won)/episodes+z*z/4) / (episodes + z*z)
	centre := (won + z*z/2) / (episodes + z*z)
	return Score{Mean: won / episodes, Interval: [2]float64{centre - margin, centre + margin}}.within(shares)
}

// Played describes the episodes behind a score.
type Played struct {
	// Task names the scene, with its level and parameters.
	Task     string `json:"task"`
	Episodes int    `json:"episodes"`
	TimeOuts int    `json:"time_outs"`
	// Sides has each team's figures, in a contest against one player.
	Sides []evaluate.Side `json:"sides,omitempty"`
}

func playedIn(results []*evaluate.Result) *Played {
	played := &Played{Task: results[0].Task.String()}
	if len(results) == 1 {
		played.Sides = results[0].Sides
	}
	for _, r := range results {
		played.Episodes += r.Episodes
		played.TimeOuts += r.TimeOuts
	}
	return played
}

// ranges returns, for each recipe, the range of the scores of all trials that were scored as its own are.
// A few seeds often give an interval far wider than anything that can happen.
func (r *Runner) ranges(st *state) [][2]float64 {
	ranges := make([][2]float64, len(r.Recipes))
	for i, own := range r.Recipes {
		if own.Score.Measure == wins {
			ranges[i] = shares
			continue
		}
		var seen [][2]float64
		known := false
		for _, e := range append([]*entry{st.Retrained}, st.Entries...) {
			if e == nil || r.Recipes[e.Recipe].Scene != own.Scene || r.Recipes[e.Recipe].Score.Measure != reward {
				continue
			}
			for _, t := range e.Trials {
				if t.scored() {
					known = known || t.Score.Range != [2]float64{}
					seen = append(seen, t.Score.seen())
				}
			}
		}
		if known {
			ranges[i] = seen[0]
			for _, more := range seen {
				ranges[i] = span(ranges[i], more)
			}
		}
	}
	return ranges
}

// seen is the Range or, without one, the mean alone.
func (s Score) seen() [2]float64 {
	if s.Range == [2]float64{} {
		return [2]float64{s.Mean, s.Mean}
	}
	return s.Range
}
