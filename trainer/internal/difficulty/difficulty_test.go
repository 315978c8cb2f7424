package difficulty

import (
	"math"
	"testing"

	"github.com/gymkhana/gymkhana/trainer/evaluate"
)

// tableOf has players of the given Elo ratings play 1,000 games a pair, each ending as expected.
func tableOf(ratings ...float64) [][]evaluate.Record {
	table := make([][]evaluate.Record, len(ratings))
	for i, own := range ratings {
		table[i] = make([]evaluate.Record, len(ratings))
		for j, other := range ratings {
			if i != j {
				wins := int(math.Round(1000 / (1 + math.Pow(10, (other-own)/400))))
				table[i][j] = evaluate.Record{Wins: wins, Losses: 1000 - wins}
			}
		}
	}
	return table
}

// A lead of 147 takes 70% of the games.
func TestTheLadderStartsGentlyAndEndsAtTheTop(t *testing.T) {
	if got := choose(tableOf(0, 10, 100, 200, 380, 550, 700, 900, 850)); got != [3]int{3, 5, 7} {
		t.Error("it picks", got)
	}
	if got := choose(tableOf(0, 100, 20, 200, 290, 300)); got != [3]int{1, 3, 5} {
		t.Error("where no ladder is wide enough, it picks", got)
	}
}

func TestAFewLuckyGamesMakeNoRung(t *testing.T) {
	table := tableOf(0, 0, 300, 600, 900)
	table[1][random] = evaluate.Record{Wins: 2, Draws: 998}
	table[random][1] = evaluate.Record{Losses: 2, Draws: 998}
	if got := choose(table); got != [3]int{2, 3, 4} {
		t.Error("it picks", got)
	}
}
