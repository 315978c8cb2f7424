package curriculum

import (
	"slices"
	"testing"

	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/trainer/config"
)

func TestWhenALessonEnds(t *testing.T) {
	type check struct {
		returns, wins []float64
		standing      Standing
		lesson        int // after the check
	}
	for name, c := range map[string]struct {
		criteria config.Criteria
		checks   []check
	}{
		"reward needs enough episodes, and forgets them for the next lesson": {config.Criteria{Measure: config.MeasureReward, Threshold: 0.5, MinLessonLength: 3}, []check{
			{returns: []float64{1, 1}}, {returns: []float64{-1}}, {returns: []float64{1, 1}}, {returns: []float64{1}, lesson: 1},
			{returns: []float64{1, 1}, lesson: 1}, {returns: []float64{1}, lesson: 2}, {returns: []float64{1, 1, 1}, lesson: 2},
		}},
		"all episodes of one update count": {config.Criteria{Measure: config.MeasureReward, Threshold: 0.5, MinLessonLength: 2}, []check{
			{returns: []float64{0, 0, 0, 1, 1}},
		}},
		"smoothing lags": {config.Criteria{Measure: config.MeasureReward, Threshold: 0.9, SignalSmoothing: true}, []check{
			{returns: []float64{1}}, {lesson: 1}, // 0.75, then 0.9375
		}},
		"progress": {config.Criteria{Measure: config.MeasureProgress, Threshold: 0.5}, []check{
			{standing: Standing{Progress: 0.5}}, {standing: Standing{Progress: 0.6}, lesson: 1},
		}},
		"rating": {config.Criteria{Measure: config.MeasureRating, Threshold: 1300}, []check{
			{standing: Standing{Rating: 1299}}, {standing: Standing{Rating: 1301}, lesson: 1},
		}},
		"win rate ignores reward": {config.Criteria{Measure: config.MeasureWinRate, Threshold: 0.6, MinLessonLength: 4}, []check{
			{returns: []float64{9, 9, 9, 9}, wins: []float64{0, 0, 1, 1}}, {wins: []float64{1}, lesson: 1},
		}},
	} {
		c.criteria.Behavior = "B"
		lessons := []config.Lesson{{Criteria: &c.criteria}, {Value: config.Sampler{Value: 1}, Criteria: &c.criteria}, {Value: config.Sampler{Value: 2}}}
		course := New([]env.Param{{Name: "p"}}, []config.Parameter{{Name: "p", Lessons: lessons}})
		for i, check := range c.checks {
			course.Record("B", slices.Clone(check.returns), check.wins)
			course.Advance(nil, func(string) Standing { return check.standing })
			if got := course.Lessons["p"]; got != check.lesson || course.values[0].Value != float64(got) {
				t.Errorf("%s: lesson %d after check %d, want %d", name, got, i, check.lesson)
			}
		}
	}
}
