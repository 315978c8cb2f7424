package evaluate

import (
	"cmp"
	"math"
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/parallel"
	"github.com/gymkhana/gymkhana/scenes"
)

const (
	meanRating = 1200
	resamples  = 400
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
func (r Record) games() int      { return r.Wins + r.Losses + r.Draws }

// Ratings fits the Bradley-Terry model to a table, by Zermelo's iteration. A draw
// is half a win, and each pair is given one more, so that a clean sweep has a finite rating.
func Ratings(table [][]Record) []float64 {
	strengths := slices.Repeat([]float64{1}, len(table))
	for range 1000 {
		moved := 0.0
		for i, row := range table {
			var gained, lost float64 // Newman's form, which converges in a few sweeps
			for j, r := range row {
				if j != i {
					half := float64(r.Draws+1) / 2
					gained += (float64(r.Wins) + half) * strengths[j] / (strengths[i] + strengths[j])
					lost += (float64(r.Losses) + half) / (strengths[i] + strengths[j])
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

// ratingIntervals rates many tables whose games are drawn again from the real one's.
func ratingIntervals(table [][]Record, seed uint64) [][2]float64 {
	random, drawn := geom.Rand(seed), newTable(len(table))
	samples := make([][]float64, len(table))
	for range resamples {
		for i := range table {
			for j := range i {
				drawn[i][j] = table[i][j].resample(&random)
				drawn[j][i] = drawn[i][j].flipped()
			}
		}
		for i, rating := range Ratings(drawn) {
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

func (r Record) resample(random *geom.Rand) (drawn Record) {
	for range r.games() {
		switch game := random.Int(r.games() + 1); { // the last is the added draw
		case game < r.Wins:
			drawn.Wins++
		case game < r.Wins+r.Losses:
			drawn.Losses++
		default:
			drawn.Draws++
		}
	}
	return drawn
}
