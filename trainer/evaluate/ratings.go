package evaluate

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/stats"
)

const (
	meanRating = 1200
	resamples  = 1000
	// priorScore is added to each side of each pair, so that a clean sweep has a finite rating.
	priorScore = 0.5
)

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
			moved = max(moved, math.Abs(gained/lost/strengths[i]-1))
			strengths[i] = gained / lost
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
	random := rand.New(new(geom.Rand(seed)))
	draw := func(games int, prior float64) float64 {
		weight := float64(games) + prior
		if weight > 0 {
			return stats.Gamma(weight, random)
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
