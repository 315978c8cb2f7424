package gradient

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn/learntest"
	"github.com/gymkhana/gymkhana/trainer/internal/tasks"
)

func episodeOf(ending agents.Ending, rewards ...float32) (path []tasks.Move) {
	for _, reward := range rewards {
		path = append(path, tasks.Move{Reward: reward})
	}
	path[len(path)-1].Ending = ending
	return append(path, tasks.Move{})
}

func TestNStepReturnsAcrossEndingsAndTimeOuts(t *testing.T) {
	r := tasks.Rollout(tasks.Layout(1, tasks.Choose("Task", 2)),
		episodeOf(agents.Terminated, 1, 2, 4), episodeOf(agents.TimedOut, 1, 2), episodeOf(agents.NotEnded, 1))[0]
	values := []float32{0, 0, 40, 99, 0, 0, 80, 0, 16}
	for row, want := range map[int]float32{0: 1 + 1 + 10, 1: 2 + 2, 2: 4, 4: 1 + 1 + 20, 5: 2 + 40, 7: 1 + 8} {
		if got := nStepReturn(r.Rows, values, row, 2, 0.5, 1); got != want {
			t.Errorf("row %d has the return %v, want %v", row, got, want)
		}
	}
}

func TestEpisodicWeightsByHand(t *testing.T) {
	layout := tasks.Layout(1, tasks.Choose("Task", 2))
	// The returns are 2 and 2 at entries 0 and 1, then 0 at 3, and 8 at 5: their mean is 3 and their deviation 3.
	for _, c := range []struct {
		method         learn.Method
		settings, want string
	}{
		{Reinforce, "", "[{1 -0.333} {0 -0.333} {3 -1.000} {5 1.667}]"},
		{CrossEntropy, "elite_fraction: 0.3", "[{5 1.000}]"},
		{CrossEntropy, "elite_fraction: 0.99", "[{5 1.000} {1 1.000} {0 1.000}]"},
	} {
		l := learntest.Learner[*episodic](c.method, learntest.Setup(layout, 2), "episodes_per_update: 3, "+c.settings)
		for _, episode := range [][]tasks.Move{episodeOf(agents.Terminated, 1, 2), episodeOf(agents.TimedOut, 0), episodeOf(agents.Terminated, 8)} {
			if err := l.Update(tasks.Rollout(layout, episode), 0, learn.Stats{}); err != nil {
				t.Fatal(err)
			}
		}
		var got []string
		for _, s := range l.chosen {
			got = append(got, fmt.Sprintf("{%d %.3f}", s.entry, s.weight))
		}
		if fmt.Sprint(got) != c.want || l.Updates() != 1 {
			t.Errorf("%s: %d updates, with the weights %v; want %s", c.method.Name, l.Updates(), got, c.want)
		}
	}
}

func TestA2CGradientIsTheLossesSlope(t *testing.T) {
	behavior := tasks.Choose("Task", 3)
	behavior.Axes = []agents.Axis{{}}
	layout := tasks.Layout(2, behavior)
	l := learntest.Learner[*actorCritic](A2C, learntest.Setup(layout, 2), "shared_critic: true, learning_rate: 0, beta: 0.3")
	for i := range l.actor.Params {
		l.actor.Params[i] = float32(l.Rand.Normal() / 2)
	}
	l.actor.Refresh()
	before := slices.Clone(l.actor.Params)
	path := []tasks.Move{{Action: []float32{1, 0.7}, Reward: 2, Forbid: []int{2}}, {State: 1}}
	if err := l.Update(tasks.Rollout(layout, path), 0, learn.Stats{}); err != nil || !slices.Equal(before, l.actor.Params) {
		t.Fatal("a learning rate of 0 moved the weights:", err)
	}
	target := 2 + 0.5*tasks.Outputs(l.actor.Weights, 1)[5]
	advantage := target - tasks.Outputs(l.actor.Weights, 0)[5]
	if err := tasks.CheckGradient(l.actor.Weights, l.actor.Gradient(0), func() float64 {
		o := tasks.Outputs(l.actor.Weights, 0)
		p, z := tasks.Softmax(o[:2]), (0.7-o[3])/math.Exp(o[4])
		logProb, entropy := math.Log(p[1])-z*z/2-o[4], o[4]-p[0]*math.Log(p[0])-p[1]*math.Log(p[1])
		return -advantage*logProb - 0.3*entropy + (o[5]-target)*(o[5]-target)/2
	}); err != nil {
		t.Error(err)
	}
}
