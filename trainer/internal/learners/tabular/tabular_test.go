package tabular

import (
	"math"
	"testing"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn/learntest"
	"github.com/gymkhana/gymkhana/trainer/internal/tasks"
)

var layout = tasks.Layout(4, tasks.Choose("Task", 3))

func take(action int) []float32 { return []float32{float32(action)} }

func newTemporal(method learn.Method, layout *agents.Layout, rate string, seed uint64) *temporal {
	setup := learntest.Setup(layout, 0)
	setup.Seed = seed
	return learntest.Learner[*temporal](method, setup, "learning_rate_schedule: constant, exploration_initial_eps: 0, learning_rate: "+rate)
}

func TestTemporalUpdatesByHand(t *testing.T) {
	for _, c := range []struct {
		method learn.Method
		ending agents.Ending
		forbid []int
		want   float32
	}{
		{QLearning, agents.NotEnded, nil, 2 + 0.25*(1+0.5*16-2)},
		{QLearning, agents.NotEnded, []int{1}, 2 + 0.25*(1+0.5*8-2)},
		{QLearning, agents.TimedOut, nil, 2 + 0.25*(1+0.5*16-2)},
		{QLearning, agents.Terminated, nil, 2 + 0.25*(1-2)},
		{SARSA, agents.NotEnded, nil, 2 + 0.25*(1+0.5*4-2)},
		{SARSA, agents.TimedOut, nil, 2 + 0.25*(1+0.5*16-2)},
		{SARSA, agents.Terminated, nil, 2 + 0.25*(1-2)},
		{DoubleQ, agents.NotEnded, nil, 2 + 0.25*(1+0.5*16-2)/2},
	} {
		l := newTemporal(c.method, layout, "0.25", 1)
		copy(l.brain.Actor.Params, []float32{0, 0, 2, 4, 16, 8})
		path := []tasks.Move{{Action: take(2), Reward: 1, Ending: c.ending}, {State: 1, Action: take(0), Forbid: c.forbid}}
		if err := l.Update(tasks.Rollout(layout, path), 0, learn.Stats{}); err != nil {
			t.Fatal(err)
		}
		if got := tasks.Outputs(l.brain.Actor, 0)[2]; got != float64(c.want) {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

// State 1 has ten actions that each pay 0 on average, with noise, so state 0 is truly worth 0.
func TestDoubleQIsLessFooledByNoise(t *testing.T) {
	wide := tasks.Layout(3, tasks.Choose("Task", 10))
	estimate := func(method learn.Method) (mean float64) {
		const runs = 40
		for seed := range runs {
			l, r := newTemporal(method, wide, "0.1", uint64(seed)), geom.Rand(1000+seed)
			for range 500 {
				path := []tasks.Move{{}, {State: 1, Action: take(r.Int(10)), Reward: float32(r.Normal()), Ending: agents.Terminated}, {State: 2}}
				if err := l.Update(tasks.Rollout(wide, path), 0, learn.Stats{}); err != nil {
					t.Fatal(err)
				}
			}
			mean += tasks.Outputs(l.brain.Actor, 0)[0] / runs
		}
		return mean
	}
	// Each estimate has the deviation √(0.1/1.9), the highest of ten lies 1.54 of those up, and γ halves that: 0.177.
	if single, double := estimate(QLearning), estimate(DoubleQ); math.Abs(single-0.177) > 0.03 || math.Abs(double) > 0.04 {
		t.Errorf("Q-learning estimates %.3f and double Q-learning %.3f; want 0.177 and 0", single, double)
	}
}

func TestImportanceWeightsByHand(t *testing.T) {
	l := learntest.Learner[*monteCarlo](MonteCarlo, learntest.Setup(layout, 0), "")
	play := func(second int, chance float64, reward float32, ending agents.Ending) {
		path := []tasks.Move{
			{Action: take(1), Reward: 1},
			{State: 1, Action: take(second), LogProb: float32(math.Log(chance)), Reward: reward, Ending: ending}, {State: 0},
		}
		if err := l.Update(tasks.Rollout(layout, path), 0, learn.Stats{}); err != nil {
			t.Fatal(err)
		}
	}
	check := func(what string, state, action int, want float64) {
		t.Helper()
		if got := tasks.Outputs(l.brain.Actor, state)[action]; math.Abs(got-want) > 1e-5 {
			t.Errorf("%s: got %v, want %v", what, got, want)
		}
	}
	play(2, 0.5, 4, agents.Terminated)
	play(2, 0.125, 12, agents.Terminated)
	check("the last step's returns weigh alike", 1, 2, 8)
	check("the first step's weigh 2 and 8", 0, 1, (2*3+8*7)/10.0)
	play(0, 0.25, 6, agents.Terminated)
	check("an action that is not greedy is learnt", 1, 0, 6)
	check("but tells nothing of the step before", 0, 1, 6.2)
	play(1, 0.25, 1, agents.TimedOut)
	check("a time-out adds the value of where it stopped", 1, 1, 1+0.5*6.2)
}
