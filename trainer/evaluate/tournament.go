package evaluate

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/parallel"
	"github.com/gymkhana/gymkhana/scenes"
)

const (
	meanRating = 1200
	resamples  = 1000
	// priorScore is added to each side of each pair, so that a clean sweep has a finite rating.
	priorScore = 0.5
)

// Tournament is the result of a round robin.
type Tournament struct {
	// Standings is in order of rating, the highest first.
	Standings []Standing `json:"standings"`
	// Table[i][j] is how the player of Standings[i] did against that of Standings[j].
	Table [][]Record `json:"table"`
}

// Standing is one player's result.
type Standing struct {
	Player string `json:"player"`
	// Rating is on Elo's scale, with a mean of 1200; Interval holds it with 95% confidence.
	Rating   float64    `json:"rating"`
	Interval [2]float64 `json:"interval"`
	Record
}

// RoundRobin has each pair of players play the given number of episodes, swapping sides.
func RoundRobin(scene *scenes.Definition, players []agents.Player, episodes int, seed uint64, pool *parallel.Pool) (*Tournament, error) {
	table := newTable(len(players))
	for i := range players {
		for j := range i {
			result, err := Play(Job{scene, players[j], players[i], episodes, geom.Mix(seed, uint64(i), uint64(j))}, pool)
			if err != nil {
				return nil, err
			}
			table[j][i], table[i][j] = *result.Record, result.flipped()
		}
	}
	ratings, intervals := Ratings(table), ratingIntervals(table, seed)
	order := make([]int, len(players))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(ratings[b], ratings[a]) })
	t := &Tournament{Table: newTable(len(players))}
	for place, i := range order {
		standing := Standing{Player: players[i].Name, Rating: ratings[i], Interval: intervals[i]}
		for otherPlace, j := range order {
			r := table[i][j]
			t.Table[place][otherPlace] = r
			standing.Record = Record{standing.Wins + r.Wins, standing.Losses + r.Losses, standing.Draws + r.Draws}
		}
		t.Standings = append(t.Standings, standing)
	}
	return t, nil
}

func newTable(players int) [][]Record {
	table := make([][]Record, players)
	for i := range table {
		table[i] = make([]Record, players)
	}
	return table
}

func (r Record) flipped() Record { return Record{r.Losses, r.Wins, r.Draws} }

// Ratings fits the Bradley-Terry model to a table. A draw is half a win.
func Ratings(table [][]Record) []float64 { return fit(scores(table)) }

// scores returns what each player scored against each other.
func scores(table [][]Record) [][]float64 {
	all := make([][]float64, len(table))
	for i, row := range table {
		for _, r := range row {
			all[i] = append(all[i], float64(r.Wins)+float64(r.Draws)/2+priorScore)
		}
	}
	return all
}

// fit is Zermelo's iteration in Newman's form, which converges in a few sweeps.
func fit(table [][]float64) []float64 {
	strengths := slices.Repeat([]float64{1}, len(table))
	for range 1000 {
		moved := 0.0
		for i, row := range table {
			var gained, lost float64
			for j, score := range row {
				if j != i {
					gained += score * strengths[j] / (strengths[i] + strengths[j])
					lost += table[j][i] / (strengths[i] + strengths[j])
				}
			}
			moved, strengths[i] = max(moved, math.Abs(gained/lost/strengths[i]-1)), gained/lost
		}
		if moved < 1e-9 {
			break
		}
	}
	ratings, mean := make([]float64, len(table)), 0.0
	for i, strength := range strengths {
		ratings[i] = 400 * math.Log10(strength)
		mean += ratings[i] / float64(len(table))
	}
	for i := range ratings {
		ratings[i] += meanRating - mean
	}
	return ratings
}

// ratingIntervals is a Bayesian bootstrap: it rates many tables in which each
// pair's scores are drawn from what its games make plausible. Unlike drawing the
// games again, that leaves a clean sweep its uncertainty.
func ratingIntervals(table [][]Record, seed uint64) [][2]float64 {
	random := geom.Rand(seed)
	draw := func(games int, prior float64) float64 {
		if weight := float64(games) + prior; weight > 0 {
			return distuv.Gamma{Alpha: weight, Beta: 1, Src: &random}.Rand()
		}
		return 0
	}
	drawn, samples := scores(table), make([][]float64, len(table))
	for range resamples {
		for i, row := range table {
			for j, r := range row[:i] {
				half := draw(r.Draws, 0) / 2
				drawn[i][j], drawn[j][i] = draw(r.Wins, priorScore)+half, draw(r.Losses, priorScore)+half
			}
		}
		for i, rating := range fit(drawn) {
			samples[i] = append(samples[i], rating)
		}
	}
	intervals := make([][2]float64, len(table))
	for i, ratings := range samples {
		slices.Sort(ratings)
		intervals[i] = [2]float64{ratings[resamples/40], ratings[resamples-1-resamples/40]}
	}
	return intervals
}
