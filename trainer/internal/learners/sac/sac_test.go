package sac

import (
	"math"
	"slices"
	"testing"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/replay"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn/learntest"
	"github.com/gymkhana/gymkhana/trainer/internal/tasks"
)

// The test's behaviour has one axis, and a branch of three actions or none.
func TestGradientsAreTheLossesSlopes(t *testing.T) {
	for _, branches := range [][]int{nil, {3}} {
		behavior := tasks.Choose("Task", branches...)
		behavior.Axes = []agents.Axis{{}}
		layout := tasks.Layout(2, behavior)
		l := learntest.Learner[*Learner](Method, learntest.Setup(layout, 2), "batch_size: 1, init_entcoef: 0.3")
		for _, n := range []*learn.Network{l.actor, l.critics[0], l.critics[1], l.targets[0], l.targets[1]} {
			for i := range n.Params {
				n.Params[i] = float32(l.Rand.Normal() / 2)
			}
			n.Refresh()
		}
		choices, action := layout.Choices(), []float32{2, 0.7}[1-len(branches):]
		l.Memory.Add(tasks.Rollout(layout, []tasks.Move{{Action: action, Reward: 1}, {State: 1}}))
		l.draw()
		l.steps = []replay.Step{l.Memory.Follow(0, 1, 0.5)}
		l.Descent.Gradients(nil, l.Descent.Numbered(1))

		// soft is V as the paper has it, with the learner's own draw of noise.
		soft := func(state int, critics [2]*learn.Network) (value, entropy, logDensity float64) {
			c := l.Descent.Chunk(0, nil)
			l.runPolicy(c, l.readSteps(c, state == 1))
			noise, o := float64(l.workers[0].noise[0]), tasks.Outputs(l.actor.Weights, state)
			axis := math.Tanh(o[choices] + math.Exp(o[choices+1])*noise)
			logDensity = -noise*noise/2 - o[choices+1] - math.Log(2*math.Pi)/2 - math.Log(1-axis*axis)
			q0, q1 := tasks.Outputs(critics[0].Weights, state, float32(axis)), tasks.Outputs(critics[1].Weights, state, float32(axis))
			for j, p := range tasks.Softmax(o[:len(q0)]) {
				value, entropy = value+p*min(q0[j], q1[j]), entropy-p*math.Log(p)
			}
			return value + 0.3*(entropy-logDensity), entropy, logDensity
		}
		next, _, _ := soft(1, l.targets)
		for k, critic := range l.critics {
			if err := tasks.CheckGradient(critic.Weights, critic.Gradient(0), func() float64 {
				q := tasks.Outputs(critic.Weights, 0, float32(math.Tanh(0.7)))
				miss := q[len(q)-1] - (1 + 0.5*next)
				return miss * miss / 2
			}); err != nil {
				t.Errorf("branches %v, critic %d: %v", branches, k, err)
			}
		}
		if err := tasks.CheckGradient(l.actor.Weights, l.actor.Gradient(0), func() float64 {
			value, _, _ := soft(0, l.critics)
			return -value
		}); err != nil {
			t.Errorf("branches %v, actor: %v", branches, err)
		}
		_, entropy, logDensity := soft(0, l.critics)
		want, got := []float64{entropy - 0.2*math.Log(3), -logDensity + 1}[1-len(branches):], l.temperature.Gradient(0)[len(l.alphas):]
		if !slices.EqualFunc(got, want, func(a float32, b float64) bool { return math.Abs(float64(a)-b) < 1e-4 }) {
			t.Errorf("branches %v: the temperatures' gradient is %v, want %v", branches, got, want)
		}
	}
}

// One episode of three steps is drawn whole, so the losses can be written out step by step.
func TestGradientsThroughMemory(t *testing.T) {
	behavior := tasks.Choose("Task", 2)
	behavior.Axes = []agents.Axis{{}}
	layout := tasks.Layout(3, behavior)
	setup := learntest.Setup(layout, 1)
	setup.Network.Body.Memory, setup.Network.SequenceLength = 6, 16
	l := learntest.Learner[*Learner](Method, setup, "batch_size: 3, init_entcoef: 0.3")
	for _, n := range slices.Concat([]*learn.Network{l.actor}, l.critics[:], l.targets[:], l.trunks[:], l.targetTrunks[:]) {
		for i := range n.Params {
			n.Params[i] = float32(l.Rand.Normal() * 0.7)
		}
		n.Refresh()
	}
	path := []tasks.Move{
		{State: 1, Action: []float32{1, 0.7}, Reward: 1}, {Action: []float32{0, -0.2}},
		{Action: []float32{1, 0.1}, Reward: -2, Ending: agents.TimedOut}, {State: 2},
	}
	l.Memory.Add(tasks.Rollout(layout, path))
	l.Descent.Gradients(nil, l.draw())
	noise := slices.Clone(l.workers[0].noise)

	// after returns a network's outputs once it has seen the path up to a step.
	after := func(n *learn.Network, step int) (outputs []float32) {
		pass, memory := n.Net.NewPass(1, false), make([]float32, 6)
		for _, move := range path[:step+1] {
			x := make([]float32, 3)
			x[move.State] = 1
			outputs = pass.ForwardSequence(n.Weights, x, 1, 1, memory)
		}
		return outputs
	}
	q := func(trunk, critic *learn.Network, step, choice int, axis float64) float64 {
		x := append(slices.Clone(after(trunk, step)), float32(axis))
		return float64(critic.Net.NewPass(1, false).Forward(critic.Weights, x, 1)[choice])
	}
	soft := func(trunks, critics [2]*learn.Network, step int) (value float64) {
		o, z := after(l.actor, step), float64(noise[step])
		axis := math.Tanh(float64(o[2]) + math.Exp(float64(o[3]))*z)
		for j, p := range tasks.Softmax([]float64{float64(o[0]), float64(o[1])}) {
			value += p * (min(q(trunks[0], critics[0], step, j, axis), q(trunks[1], critics[1], step, j, axis)) - 0.3*math.Log(p))
		}
		return value - 0.3*(-z*z/2-float64(o[3])-math.Log(2*math.Pi)/2-math.Log(1-axis*axis))
	}
	criticLoss := func() (loss float64) {
		for step, move := range path[:3] {
			wanted := float64(move.Reward) + 0.5*soft(l.targetTrunks, l.targets, step+1)
			miss := q(l.trunks[1], l.critics[1], step, int(move.Action[0]), math.Tanh(float64(move.Action[1]))) - wanted
			loss += miss * miss / 6
		}
		return loss
	}
	actorLoss := func() float64 {
		return -(soft(l.trunks, l.critics, 0) + soft(l.trunks, l.critics, 1) + soft(l.trunks, l.critics, 2)) / 3
	}
	for n, loss := range map[*learn.Network]func() float64{l.actor: actorLoss, l.trunks[1]: criticLoss, l.critics[1]: criticLoss} {
		if err := tasks.CheckGradient(n.Weights, n.Gradient(0), loss); err != nil {
			t.Errorf("%+v: %v", n.Net.Spec(), err)
		}
	}
}
