package dqn

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/nn"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/replay"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn/learntest"
	"github.com/gymkhana/gymkhana/trainer/internal/tasks"
)

func newLearner(layout *agents.Layout, layers int, switches string) *Learner {
	return learntest.Learner[*Learner](Method, learntest.Setup(layout, layers), "batch_size: 2, buffer_size: 20, buffer_init_steps: 0, "+switches)
}

func set(n *learn.Network, params ...float32) {
	copy(n.Params, params)
	n.Refresh()
}

func TestTargetsByHand(t *testing.T) {
	layout := tasks.Layout(2, tasks.Choose("Task", 3))
	for _, c := range []struct {
		switches       string
		online, target []float32 // the outputs for state 0
		forbid         []int
		want           float32
	}{
		{"", []float32{9, 0, 0}, []float32{2, 8, 4}, nil, 1 + 0.5*8},
		{"", []float32{9, 0, 0}, []float32{2, 8, 4}, []int{1}, 1 + 0.5*4},
		{"double: true", []float32{9, 0, 1}, []float32{2, 8, 4}, nil, 1 + 0.5*2},
		{"double: true", []float32{9, 0, 1}, []float32{2, 8, 4}, []int{0}, 1 + 0.5*4},
		{"dueling: true", []float32{9, 0, 0, 0}, []float32{1, 8, 3, 10}, nil, 1 + 0.5*(10+8-4)},
		{"dueling: true, double: true", []float32{9, 0, 0, 0}, []float32{1, 8, 3, 10}, nil, 1 + 0.5*(10+1-4)},
	} {
		l := newLearner(layout, 0, c.switches)
		set(l.online, c.online...)
		set(l.target, c.target...)
		l.Memory.Add(tasks.Rollout(layout,
			[]tasks.Move{{State: 1, Reward: 1, Ending: agents.TimedOut}, {Forbid: c.forbid}},
			[]tasks.Move{{State: 1, Reward: 3, Ending: agents.Terminated}, {}}))
		l.steps = []replay.Step{l.Memory.Follow(0, 1, 0.5), l.Memory.Follow(2, 1, 0.5)}
		if l.Descent.Gradients(nil, l.Descent.Numbered(2)); !slices.Equal(l.targets, []float32{c.want, 3}) {
			t.Errorf("%+v: got %v", c, l.targets)
		}
	}
}

func TestGradientIsTheLossesSlope(t *testing.T) {
	layout := tasks.Layout(3, tasks.Choose("Task", 3, 2))
	l := newLearner(layout, 2, "dueling: true, noisy: true")
	l.Memory.Add(tasks.Rollout(layout, []tasks.Move{{Action: []float32{2, 0}, Reward: 1}, {State: 1, Action: []float32{1, 1}, Reward: -2}, {State: 2}}))
	l.steps = []replay.Step{l.Memory.Follow(0, 1, 0.5), l.Memory.Follow(1, 1, 0.5)}
	l.steps[1].Weight = 0.25
	l.Descent.Gradients(nil, l.Descent.Numbered(2))
	l.noise.passGradientOn(1)
	loss := func() float64 {
		l.noise.draw()
		miss := func(state, first, second int) float64 {
			o := tasks.Outputs(l.Brain().Exploration.Weights, state)
			return o[5] + (o[first]-(o[0]+o[1]+o[2])/3+o[3+second]-(o[3]+o[4])/2)/2 - float64(l.targets[state])
		}
		return (math.Pow(miss(0, 2, 0), 2) + 0.25*math.Pow(miss(1, 1, 1), 2)) / 4
	}
	for name, n := range map[string]*learn.Network{"μ": l.online, "σ": l.noise.sigma} {
		if err := tasks.CheckGradient(n.Weights, n.Gradient(0), loss); err != nil {
			t.Error(name, err)
		}
	}
}

func TestNoiseIsFactorisedAndLeavesEncodersAlone(t *testing.T) {
	d := learn.NewBase(learntest.Setup(tasks.Layout(1, tasks.Choose("Task", 1)), 0), learn.NewSharding(1, 1))
	mu, _ := d.Networks.Add(nn.Spec{Inputs: []nn.Input{{Kind: nn.Image, Shape: []int{1, 20, 20}}}, Hidden: 8, Outputs: 2000}, 1, nil)
	n, err := newNoise(d, mu)
	if err != nil {
		t.Fatal(err)
	}
	n.draw()
	start := len(mu.Params) - 9*2000
	if !slices.Equal(n.noisy.Params[:start], mu.Params[:start]) {
		t.Error("the encoder is noisy")
	}
	epsilon := func(in, out int) float64 {
		return float64(n.noisy.Params[start+2000*in+out]-mu.Params[start+2000*in+out]) / (0.5 / math.Sqrt(8))
	}
	var mean, square float64
	for out := range 2000 {
		mean, square = mean+epsilon(8, out)/2000, square+math.Pow(epsilon(8, out), 2)/2000
		if math.Abs(epsilon(7, out)*epsilon(8, 0)-epsilon(7, 0)*epsilon(8, out)) > 1e-4 {
			t.Fatal("the noise is not an outer product")
		}
	}
	// f(x)² is |x|, whose mean is √(2/π).
	if math.Abs(mean) > 0.06 || math.Abs(square-math.Sqrt(2/math.Pi)) > 0.05 {
		t.Errorf("the biases' noise has the mean %v and the mean square %v", mean, square)
	}
}

func TestPrioritiesFollowTheMisses(t *testing.T) {
	layout := tasks.Layout(2, tasks.Choose("Task", 1))
	l := newLearner(layout, 0, "prioritized: true, priority_alpha: 0.5, steps_per_update: 1, learning_rate: 0, learning_rate_schedule: constant")
	set(l.online, 0, 0)
	step := func(state int, reward float32) []tasks.Move {
		return []tasks.Move{{State: state, Reward: reward, Ending: agents.Terminated}, {}}
	}
	if err := l.Update(tasks.Rollout(layout, step(0, 4), step(1, -9)), 0, learn.Stats{}); err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprintf("%.3f", l.Memory.State().Priorities); got != "[2.000 0.000 3.000 0.000]" {
		t.Errorf("misses of 4 and 9 give the priorities %s", got)
	}
}
