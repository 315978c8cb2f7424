package builtin

import (
	"testing"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/scenes"
)

// Forty episodes tell a ladder from one that is upside down or flat. docs/results/play.md has the exact shares.
func TestEachContestShipsALadder(t *testing.T) {
	for _, d := range All {
		w, err := scenes.NewWorld(d)
		if err != nil {
			t.Fatal(err)
		}
		if w.Teams() == 1 {
			continue
		}
		var below agents.Player
		for _, name := range []string{"easy", "medium", "hard"} {
			model, err := d.Model(name)
			if err != nil {
				t.Fatal(err)
			}
			rung := agents.Player{Model: model}
			won, lost := duel(t, d, rung, below)
			if won <= lost {
				t.Errorf("%s/%s won %d and lost %d against the one below", d.Name, name, won, lost)
			}
			below = rung
		}
	}
}

// duel plays until one side leads by eight episodes, or forty have been played.
func duel(t *testing.T, d *scenes.Definition, first, second agents.Player) (won, lost int) {
	m, err := scenes.NewMatch(d, 9001, first, second)
	for played := 0; err == nil && played < 40 && max(won-lost, lost-won) < 8; {
		err = m.Tick()
		if !m.World.Ended() {
			continue
		}
		played++
		switch m.World.Result().Winner {
		case 0:
			won++
		case 1:
			lost++
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return won, lost
}
