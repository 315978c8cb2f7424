package selfplay_test

import (
	"math"
	"testing"

	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/parallel"
	"github.com/gymkhana/gymkhana/scenes/arena"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/selfplay"
	"github.com/gymkhana/gymkhana/trainer/internal/tasks"
)

func selfPlay(t *testing.T, latestRatio float64) (*selfplay.Opponents, brains.Brain, *collect.Group) {
	game, _ := arena.Flag.Env()
	learning := []brains.Brain{tasks.Blank(game.Behaviors[0])}
	c, err := collect.New(collect.Setup{Env: game, Copies: 1, Brains: learning, Teams: []int{0}}, parallel.New(1))
	if err != nil {
		t.Fatal(err)
	}
	settings := &config.SelfPlay{SaveSteps: 10, SwapSteps: 1, Window: 3, InitialElo: 1200, PlayAgainstLatestModelRatio: latestRatio}
	return selfplay.New(learning, []*config.SelfPlay{settings}, c.Groups, 1), learning[0], c.Groups[0]
}

func TestRatingFollowsResults(t *testing.T) {
	if got := selfplay.Expected(1400, 1200); math.Abs(got-0.7597469) > 1e-7 {
		t.Errorf("200 points ahead expects %v", got)
	}
	l, _, g := selfPlay(t, 0)
	g.Winners = []int{0, env.Nobody} // a win, then a draw against a snapshot that is now 1 behind
	if l.Update(); math.Abs(l.Rating(0)-(1200.5+0.5-selfplay.Expected(1, 0))) > 1e-9 {
		t.Errorf("the rating is %v", l.Rating(0))
	}
	l, _, g = selfPlay(t, 1)
	g.Winners = []int{0, 0}
	if l.Update(); l.Rating(0) != 1200 {
		t.Errorf("beating itself gave the rating %v", l.Rating(0))
	}
}

func TestOpponentsComeFromTheWindowOrAreTheLatest(t *testing.T) {
	l, brain, g := selfPlay(t, 0.25)
	for brain.Steps < 55 {
		brain.Steps += 5
		brain.Actor.Params[0] = float32(brain.Steps)
		l.Update()
	}
	met := map[float32]int{}
	for g.OpponentSteps = 1; len(met) == 0 || met[30]+met[40]+met[50]+met[55] < 2000; {
		l.Update()
		met[g.Snapshots[0].Networks.Actor.Params[0]]++
	}
	for age, times := range met {
		if len(met) != 4 || times < 420 || times > 580 {
			t.Errorf("the brain of step %v was met %d times in 2000", age, times)
		}
	}
}
