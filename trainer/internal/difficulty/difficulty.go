// Package difficulty picks an easy, a medium and a hard opponent from many models, by a tournament.
package difficulty

import (
	"context"
	"math"
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/trainer/evaluate"
)

// Names are those of the rungs, from the bottom.
var Names = [...]string{"easy", "medium", "hard"}

// Margin is the share of the decided games that each rung should take from the one below, and the first from random.
const Margin = 0.7

// Recheck is how many times as many games each rung plays afterwards as a pair does in the tournament.
const Recheck = 10

// Rung is one of the three.
type Rung struct {
	Name string `json:"name"`
	// Player is the model that was picked, and Record how it did against the rung below, on seeds that did not pick it.
	Player agents.Player `json:"-"`
	Below  string        `json:"below"`
	evaluate.Record
}

// Clears reports whether the rung beat the one below by the Margin.
func (r Rung) Clears() bool { return r.WinShare() >= Margin }

// Pick has the round robin's players, three or more with different names, meet each other and random, and returns the rungs from the bottom.
func Pick(ctx context.Context, round evaluate.RoundRobin) ([]Rung, error) {
	round.Players = slices.Insert(slices.Clone(round.Players), random, agents.Player{Name: "random"})
	tournament, err := round.Play(ctx)
	if err != nil {
		return nil, err
	}
	var rungs []Rung
	below := round.Players[random]
	for i, place := range choose(byPlayer(tournament, round.Players)) {
		job := evaluate.Job{
			Scene:    round.Scene,
			Player:   round.Players[place],
			Rival:    below,
			Episodes: Recheck * round.Episodes,
			Seed:     geom.Mix(round.Seed, uint64(i)),
			Threads:  round.Threads,
		}
		result, err := job.PlayContext(ctx)
		if err != nil {
			return nil, err
		}
		rungs = append(rungs, Rung{Name: Names[i], Player: job.Player, Below: below.Name, Record: *result.Record})
		below = job.Player
		below.Name = Names[i]
	}
	return rungs, nil
}

// random is the place of that player.
const random = 0

// byPlayer returns the table in the order of the players, each with all of its roles together.
func byPlayer(t *evaluate.Tournament, players []agents.Player) [][]evaluate.Record {
	table := make([][]evaluate.Record, len(players))
	for i := range table {
		table[i] = make([]evaluate.Record, len(players))
	}
	place := func(standing int) int {
		return slices.IndexFunc(players, func(p agents.Player) bool { return p.Name == t.Standings[standing].Player })
	}
	for i, row := range t.Table {
		for j, record := range row {
			sum := &table[place(i)][place(j)]
			sum.Wins += record.Wins
			sum.Losses += record.Losses
			sum.Draws += record.Draws
		}
	}
	return table
}

// choose returns the places of easy, medium and hard. Of the ladders whose every step is surely wide enough,
// it takes the one with the strongest top, then the gentlest start, and then the most even steps.
// If there is none, it takes the one whose narrowest step is widest.
func choose(table [][]evaluate.Record) [3]int {
	ratings := evaluate.Ratings(table)
	var best [3]int
	var bestMerit []float64
	for easy := random + 1; easy < len(table); easy++ {
		for medium := random + 1; medium < len(table); medium++ {
			for hard := random + 1; hard < len(table); hard++ {
				if easy == medium || medium == hard || hard == easy {
					continue
				}
				narrowest := min(surely(table[easy][random]), surely(table[medium][easy]), surely(table[hard][medium]), surely(table[hard][easy]))
				merit := []float64{min(narrowest, Margin), ratings[hard], -ratings[easy], narrowest}
				if slices.Compare(merit, bestMerit) > 0 {
					best, bestMerit = [3]int{easy, medium, hard}, merit
				}
			}
		}
	}
	return best
}

// surely returns a share of the decided games that the true one is likely above. Among so many
// pairs some look wider than they are, most of all those that decided few games.
func surely(r evaluate.Record) float64 {
	games := float64(r.Wins+r.Losses) + 2 // with one more win and one more loss
	share := float64(r.Wins+1) / games
	return share - 1.5*math.Sqrt(share*(1-share)/games)
}
