package selfplay_test

import (
	"math"
	"testing"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/nn"
	"github.com/gymkhana/gymkhana/internal/parallel"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/scenes/arena"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/selfplay"
)

func league(t *testing.T, latestRatio float64) (*selfplay.League, *agents.Brain, *collect.Group) {
	w, _ := scenes.NewWorld(arena.Flag)
	layout := w.Seats()[0].Layout
	net, _ := nn.New(nn.Spec{Inputs: []nn.Input{{Kind: nn.Vector, Shape: []int{layout.ObservationSize()}}}, Activation: nn.Swish, Outputs: layout.PolicySize()})
	brains := []*agents.Brain{{Behavior: "FlagCapture", Layout: layout, Actor: net.Bind(make([]float32, net.Size()))}}
	c, err := collect.New(collect.Setup{Scene: arena.Flag, Copies: 1, Brains: brains, Teams: []int{0}, SetParams: func(*scenes.World, *geom.Rand) {}}, parallel.New(1))
	if err != nil {
		t.Fatal(err)
	}
	settings := &config.SelfPlay{SaveSteps: 10, SwapSteps: 1, Window: 3, InitialElo: 1200, PlayAgainstLatestModelRatio: latestRatio}
	return selfplay.New(brains, []*config.SelfPlay{settings}, c.Groups, 1), brains[0], c.Groups[0]
}

func TestRatingFollowsResults(t *testing.T) {
	if got := selfplay.Expected(1400, 1200); math.Abs(got-0.7597469) > 1e-7 {
		t.Errorf("200 points ahead expects %v", got)
	}
	l, _, g := league(t, 0)
	g.Games = []collect.Game{{Won: true}, {}} // a win, then a draw against a snapshot that is now 1 behind
	if l.Update(); math.Abs(l.Rating(0)-(1200.5+0.5-selfplay.Expected(1, 0))) > 1e-9 {
		t.Errorf("the rating is %v", l.Rating(0))
	}
	l, _, g = league(t, 1)
	g.Games = []collect.Game{{Won: true}, {Won: true}}
	if l.Update(); l.Rating(0) != 1200 {
		t.Errorf("beating itself gave the rating %v", l.Rating(0))
	}
}

func TestOpponentsComeFromTheWindowOrAreTheLatest(t *testing.T) {
	l, brain, g := league(t, 0.25)
	for brain.Steps < 55 {
		brain.Steps += 5
		brain.Actor.Params[0] = float32(brain.Steps)
		l.Update()
	}
	met := map[float32]int{}
	for g.OpponentSteps = 1; len(met) == 0 || met[30]+met[40]+met[50]+met[55] < 2000; {
		l.Update()
		met[g.Ghosts[0].Brain.Actor.Params[0]]++
	}
	for age, times := range met {
		if len(met) != 4 || times < 420 || times > 580 {
			t.Errorf("the brain of step %v was met %d times in 2000", age, times)
		}
	}
}
