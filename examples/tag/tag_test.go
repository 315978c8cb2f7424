package tag_test

import (
	"testing"

	"github.com/gymkhana/gymkhana/examples/tag"
	"github.com/gymkhana/gymkhana/trainer/evaluate"
	"github.com/gymkhana/gymkhana/trainer/matchup"
)

func TestTheShippedModelBeatsTheScriptInBothRoles(t *testing.T) {
	rival, err := matchup.Own(tag.Definition, "direct")
	if err != nil {
		t.Fatal(err)
	}
	sides := func(name string) []evaluate.Side {
		player, err := matchup.Own(tag.Definition, name)
		if err != nil {
			t.Fatal(err)
		}
		result, err := evaluate.Job{Scene: tag.Definition, Player: player, Rival: rival, Episodes: 600, Seed: 7, AllRoles: true}.Play()
		if err != nil {
			t.Fatal(err)
		}
		return result.Sides
	}
	model, script := sides("best"), sides("direct")
	for role := range 2 {
		if model[role].Wins < script[role].Wins+20 {
			t.Errorf("the model has %+v, and the script %+v", model[role], script[role])
		}
	}
}
