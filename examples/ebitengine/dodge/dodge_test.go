package dodge_test

import (
	"testing"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/examples/ebitengine/dodge"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/scenes/scenetest"
)

func TestTheSceneIsSound(t *testing.T) { scenetest.Check(t, dodge.Definition) }

func TestTheGamesOwnControlsSteer(t *testing.T) {
	right := agents.Player{Control: func(d agents.Decision) { d.Action[0] = 2 }}
	match, err := scenes.NewMatch(dodge.Definition, 1, right)
	for tick := 0; tick < 10 && err == nil; tick++ {
		err = match.Tick()
	}
	if err != nil {
		t.Fatal(err)
	}
	if x := match.World.Scene().(*dodge.Scene).ShipX; x != dodge.Width/2+30 {
		t.Errorf("the ship is at %g", x)
	}
}
