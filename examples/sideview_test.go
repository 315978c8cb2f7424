package examples_test

import (
	"os"
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/examples/platformer"
	"github.com/gymkhana/gymkhana/examples/walker"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer/evaluate"
	"github.com/gymkhana/gymkhana/trainer/matchup"
)

func TestThePlatformerFinishesUnseenLevels(t *testing.T) {
	unseen := must(matchup.WithLevels(platformer.Definition, "platformer/unseen"))
	job := evaluate.Job{Scene: unseen, Player: must(matchup.Own(platformer.Definition, "best")), Episodes: 300, Seed: 7}
	result := must(job.Play())
	if result.Stats["finished"] < 0.95 || result.Stats["coins"] < 5 {
		t.Errorf("got %v", result.Stats)
	}
}

func TestThePlatformersRulesAreShort(t *testing.T) {
	lines := strings.Count(string(must(os.ReadFile("platformer/platformer.go"))), "\n")
	if lines >= 200 {
		t.Errorf("they take %d lines", lines)
	}
}

func TestTheWalkerRunsWithoutFalling(t *testing.T) {
	job := evaluate.Job{Scene: walker.Definition, Player: must(matchup.Own(walker.Definition, "best")), Episodes: 50, Seed: 7}
	result := must(job.Play())
	if result.Stats["falls"] > 0.04 || result.Stats["metres"] < 50 {
		t.Errorf("got %v", result.Stats)
	}
}

func TestTheWalkersJointsKeepToTheirLimits(t *testing.T) {
	for _, player := range []string{"random", "best"} {
		match := must(scenes.NewMatch(walker.Definition, 7, must(matchup.Own(walker.Definition, player))))
		worst := 0.0
		for range 50_000 {
			if err := match.Tick(); err != nil {
				t.Fatal(err)
			}
			for _, joint := range match.World.Physics.Joints() {
				upper, lower := joint.Bodies()
				angle := lower.Angle() - upper.Angle()
				if joint.Strict {
					worst = max(worst, joint.Min-angle, angle-joint.Max)
				}
			}
		}
		t.Logf("%s: a joint passed its limit by %.4f", player, worst)
		if worst >= 0.05 {
			t.Fail()
		}
	}
}
