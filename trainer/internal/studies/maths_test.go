package studies

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/trainer/evaluate"
)

func TestIntervalsMatchTheTables(t *testing.T) {
	half := &evaluate.Result{Episodes: 50, MeanReward: 1, Interval: [2]float64{-2, 4}, Range: [2]float64{-9, 9}, Record: &evaluate.Record{Wins: 25}}
	most := &evaluate.Result{Episodes: 50, MeanReward: 3, Interval: [2]float64{-1, 7}, Range: [2]float64{-9, 9}, Record: &evaluate.Record{Wins: 45}}
	for got, want := range map[Score][3]float64{
		meanOf([]float64{1, 2, 3}):                      {2, -0.4841, 4.4841},  // t is 4.3027 for 2 degrees of freedom
		scoreOf(wins, []*evaluate.Result{half, most}):   {0.7, 0.6042, 0.7811}, // Wilson's for 70 of 100
		scoreOf(reward, []*evaluate.Result{half, most}): {2, -0.5, 4.5},
	} {
		if max(math.Abs(got.Mean-want[0]), math.Abs(got.Interval[0]-want[1]), math.Abs(got.Interval[1]-want[2])) > 1e-4 {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestALeagueMeetsThoseWhoBeatItMostOften(t *testing.T) {
	var met [3]float64
	for seed := range geom.Rand(1000) {
		for _, i := range drawByLosses([]evaluate.Record{{Wins: 9}, {Wins: 3, Draws: 3, Losses: 3}, {Losses: 9}}, seed) {
			met[i] += 1.0 / (1000 * opponentDraws)
		}
	}
	for i, weight := range []float64{0.0225, 0.27, 0.9225} { // 0.05, 0.5 and 0.95 squared, plus 0.02
		if want := weight / 1.215; math.Abs(met[i]-want) > 0.01 {
			t.Errorf("opponent %d has %.3f of the seats, not %.3f", i, met[i], want)
		}
	}
}

func TestTPEClosesInOnAPeak(t *testing.T) {
	axes := []axis{{Min: 0, Max: 1}, {Choices: []string{"a", "b", "c", "d"}}}
	var distance, right float64
	for random := range geom.Rand(20) {
		var entries []*entry
		for i := range 40 {
			point := propose(axes, ranked(entries), &random)
			chosen := 0.0
			if axes[1].value(point[1]) == "b" {
				chosen = 1
			}
			score := 0.3*chosen - math.Abs(point[0]-0.8)
			entries = append(entries, &entry{Point: point, Trials: []*trial{{result: result{Model: "m", Score: Score{Mean: score}}}}})
			if i >= 30 {
				distance += math.Abs(point[0]-0.8) / 200
				right += chosen / 200
			}
		}
	}
	// Chance would be 0.34 away, and right a quarter of the time.
	if distance > 0.15 || right < 0.5 {
		t.Errorf("%.3f away, right %.2f of the time", distance, right)
	}
}

func TestValuesStayInTheirRange(t *testing.T) {
	random := geom.Rand(1)
	for range 2000 {
		a := axis{Min: geom.Pow(10, random.Range(-9, 6)), Log: random.Int(2) == 0}
		a.Max = a.Min * (1 + geom.Pow(10, random.Range(-3, 4)))
		place := nudge([]axis{a}, []float64{float64(random.Int(3)) / 2}, &random)[0]
		if x, err := strconv.ParseFloat(a.value(place), 64); err != nil || x < a.Min || x > a.Max || place < 0 || place > 1 {
			t.Fatalf("%+v at %v is %s", a, place, a.value(place))
		}
	}
	if got := (axis{Min: 1e-4, Max: 1e-2, Log: true}).value(0.5) + " " + (axis{Min: 2, Max: 10, Whole: true}).value(0.3); got != "0.001 4" {
		t.Error(got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("scene: a\nseeds: [1]\nset: {a: &x {b: [1]}, c: *x}\ngrid: {preset: [a], b: [1, null]}")
	f.Add("scene: a\nchain: [{name: a, score: {measure: wins}}]")
	f.Add("scene: a\nleague: {anchors: [a], vary: {a: {min: 1, max: 2, log: yes}, b: [1]}}")
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "config") || strings.Contains(text, "level") { // which name files to read
			return
		}
		if s, err := parse("a.yaml", []byte(text)); err == nil && !plainID.MatchString((&Study{spec: s}).ID()) {
			t.Error(s.Name)
		}
	})
}
