package evaluate

import (
	"math"
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/sensors"
	"github.com/gymkhana/gymkhana/trainer/internal/tasks"
)

// In unfair, half the games are won at once by team 0, and the others are long draws.
var unfair = &scenes.Definition{Name: "unfair", MaxTicks: 300, New: func(w *scenes.World) scenes.Scene {
	for _, team := range []int{0, 0, 1} {
		w.AddAgent(tasks.Choose("B", 2), team, sensors.Values("x", new(float64)))
	}
	var quick bool
	return tasks.Funcs{OnReset: func() { quick = w.Rand.Int(2) == 0 }, OnTick: func() {
		if quick {
			w.AddGroupReward(0, 1)
			w.Win(0)
		}
	}}
}}

func TestLongDrawsCountAndSidesAlternate(t *testing.T) {
	r, err := Job{Scene: unfair, Player: agents.Player{}, Episodes: 1000, Seed: 1}.Play()
	if err != nil {
		t.Fatal(err)
	}
	if r.Draws < 450 || r.Draws > 550 || r.Wins < 210 || r.Losses < 210 || r.MeanReward != r.Score() {
		t.Errorf("%+v %+v", r, r.Record)
	}
}

func TestRatingsRecoverKnownStrengths(t *testing.T) {
	truth, random := []float64{1000, 1150, 1450}, geom.Rand(1)
	covered := 0
	for round := range uint64(20) {
		table := newTable(3)
		for i := range truth {
			for j := range i {
				for range 150 {
					if random.Float() < 1/(1+math.Pow(10, (truth[j]-truth[i])/400)) {
						table[i][j].Wins++
					} else {
						table[i][j].Losses++
					}
				}
				table[j][i] = Record{Wins: table[i][j].Losses, Losses: table[i][j].Wins}
			}
		}
		for i, interval := range ratingIntervals(table, round) {
			if interval[1]-interval[0] > 120 {
				t.Fatalf("the interval %v is too wide", interval)
			} else if interval[0] < truth[i] && truth[i] < interval[1] {
				covered++
			}
		}
	}
	if covered < 52 {
		t.Errorf("only %d of 60 intervals hold the true rating", covered)
	}
	table := [][]Record{{{}, {Wins: 49}}, {{Losses: 49}, {}}}
	sweep, interval := Ratings(table), ratingIntervals(table, 1)[0]
	if math.Abs(sweep[0]-sweep[1]-400*math.Log10(99)) > 1e-6 || interval[0] > sweep[0]-50 || interval[1] < sweep[0]+50 {
		t.Errorf("a clean sweep gives %v, within %v", sweep, interval)
	}
}

func TestEachRoleIsScoredAndRatedApart(t *testing.T) {
	r, err := Job{Scene: tasks.Lopsided, Episodes: 2000, Seed: 1}.Play()
	if err != nil {
		t.Fatal(err)
	}
	chaser, runner := r.Sides[0], r.Sides[1]
	if math.Abs(chaser.MeanReward-0.8) > 0.04 || math.Abs(runner.WinShare()-0.2) > 0.04 || chaser.Wins+runner.Wins != r.Wins {
		t.Errorf("%+v", r.Sides)
	}
	if text := r.String(); !strings.Contains(text, "As Chaser against random") || strings.Contains(text, "Against") {
		t.Error(text)
	}
	players := []agents.Player{{Name: "random"}, {Name: "hide", Script: "hide"}}
	tournament, err := RoundRobin{Scene: tasks.Lopsided, Players: players, Episodes: 500}.Play(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	first := tournament.Standings[0]
	if len(tournament.Standings) != 3 || first.Name() != "random as Chaser" || math.Abs(first.WinShare()-0.8) > 0.04 {
		t.Errorf("%+v", tournament.Standings)
	}
}

func TestAnIntervalStaysWithinWhatWasSeen(t *testing.T) {
	r, err := Job{Scene: unfair, Episodes: 6, Seed: 1, Teams: []int{0}}.Play()
	if err != nil || r.Range != [2]float64{0, 1} || r.Interval[0] < 0 || r.Interval[1] > 1 || r.TimeOuts != r.Draws {
		t.Errorf("%+v, %v", r, err)
	}
}
