package ppo

import (
	"math"
	"slices"
	"testing"

	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn/learntest"
	"github.com/gymkhana/gymkhana/trainer/internal/tasks"
)

// played returns a small learner, and the rollouts of its first 40 steps or so.
func played(t *testing.T, scene *scenes.Definition, setUp func(*learn.Setup), prepare func(*Learner), hyperparameters string) (*Learner, []*collect.Rollout) {
	t.Helper()
	game, _ := scene.Env()
	setup := learntest.Setup(game.Behaviors[0].Layout, 2)
	setup.Gamma = 0.9
	setUp(&setup)
	l := learntest.Learner[*Learner](Method, setup, "batch_size: 128, "+hyperparameters)
	prepare(l)
	collector, err := collect.New(collect.Setup{
		Env: game, Copies: 2, Brains: []brains.Brain{l.brain}, Teams: []int{collect.Everyone},
	}, l.Pool)
	if err != nil || collector.Collect([]int{40}) != nil {
		t.Fatal(err)
	}
	l.schedule(0, learn.Stats{})
	l.estimateAll(collector.Rollouts(0), learn.Stats{})
	return l, collector.Rollouts(0)
}

func TestAdvantagesWithAConstantCritic(t *testing.T) {
	const gamma, lambda, value = 0.9, 0.8, 3.0
	constant := func(l *Learner) {
		clear(l.critic.Params)
		l.critic.Params[len(l.critic.Params)-1] = value
		l.critic.Refresh()
	}
	for _, c := range []struct {
		terminate bool
		horizon   int
		ends      []int // the steps of an episode, from 1, at which a trajectory ends
	}{{false, 64, []int{10}}, {true, 64, []int{10}}, {true, 4, []int{4, 8, 10}}} {
		l, _ := played(t, tasks.Endless(c.terminate), func(s *learn.Setup) { s.TimeHorizon = c.horizon }, constant, "lambd: 0.8")
		for step := 1; step <= 10; step++ {
			end, want := c.ends[slices.IndexFunc(c.ends, func(end int) bool { return end >= step })], 0.0
			for later := step; later <= end; later++ {
				surprise := 1 + gamma*value - value
				if later == 10 && c.terminate {
					surprise = 1 - value
				}
				want += math.Pow(gamma*lambda, float64(later-step)) * surprise
			}
			if got := l.estimates[0].advantages[2*(step-1)]; math.Abs(float64(got)-want) > 1e-5 { // the two copies' rows alternate
				t.Errorf("%+v, step %d: the advantage is %v, want %v", c, step, got, want)
			}
		}
	}
}

// definedLoss is the loss as the paper and ML-Agents state it, one step at a time.
func definedLoss(l *Learner, r *collect.Rollout) (loss float64) {
	e, layout := &l.estimates[0], l.brain.Layout
	objective := func(logProb float64, old, advantage float32) float64 {
		ratio, a := math.Exp(logProb-float64(old)), float64((advantage-l.mean)*l.scale)
		return min(ratio*a, min(max(ratio, 0.8), 1.2)*a) / float64(layout.ActionSize())
	}
	actor, critic := l.actor.Net.NewPass(1, false), l.critic.Net.NewPass(1, false)
	for _, sample := range e.samples {
		var actorState, criticState []float32
		if r.Shape.Memory > 0 {
			actorState, criticState = slices.Clone(learn.MemoryOf(l.brain, l.actor, r, sample.Row)), slices.Clone(learn.MemoryOf(l.brain, l.critic, r, sample.Row))
		}
		for row, left := sample.Row, sample.Length; left > 0; row, left = r.Rows[row].Next, left-1 {
			x, mask := r.AppendObservation(nil, row), r.Mask(row)
			miss := critic.ForwardSequence(l.critic.Weights, x, 1, 1, criticState)[l.valuesAt] - e.target(int(row))
			loss += float64(miss*miss) / 2
			out := actor.ForwardSequence(l.actor.Weights, x, 1, 1, actorState)
			for b, branch := range layout.Branches {
				weights, sum := make([]float64, len(branch)), 0.0
				for j := range weights {
					if !mask[j] {
						weights[j] = math.Exp(float64(out[j]))
						sum += weights[j]
					}
				}
				for _, w := range weights {
					if w > 0 {
						loss += float64(l.beta) * w / sum * math.Log(w/sum)
					}
				}
				loss -= objective(math.Log(weights[int(r.Action(row)[b])]/sum), r.LogProb(row)[b], e.advantages[row])
				out, mask = out[len(branch):], mask[len(branch):]
			}
			if part := len(layout.Branches); len(layout.Axes) == 1 {
				variance, distance := math.Exp(2*float64(out[1])), float64(r.Action(row)[part]-out[0])
				loss -= objective(-distance*distance/2/variance-math.Log(2*math.Pi*variance)/2, r.LogProb(row)[part], e.advantages[row])
				loss -= float64(l.beta) * math.Log(2*math.Pi*math.E*variance) / 2
			}
		}
	}
	return loss / float64(r.Steps)
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	plain := func(*learn.Setup) {}
	memory := func(s *learn.Setup) { s.Network.Body.Memory, s.Network.SequenceLength = 4, 4 }
	for name, c := range map[string]struct {
		scene *scenes.Definition
		setUp func(*learn.Setup)
		more  string
	}{
		"branches, masks and an axis": {tasks.Echo, plain, ""},
		"a shared critic":             {tasks.Echo, plain, "shared_critic: true"},
		"padded sequences":            {tasks.Recall, memory, ""},
	} {
		l, rollouts := played(t, c.scene, c.setUp, func(*Learner) {}, "beta: 0.3, "+c.more)
		for i := range l.actor.Params { // moves the policy, so that some ratios are clipped
			l.actor.Params[i] += float32(0.15 * l.Rand.Normal())
		}
		l.actor.Refresh()
		l.Descent.Gradients(rollouts, l.samples)
		if l.sums[0].clipped == 0 && c.scene == tasks.Echo {
			t.Errorf("%s: no ratio is clipped", name)
		}
		for _, n := range []*learn.Network{l.actor, l.critic} {
			for i, param := range n.Params {
				if in := i - l.head.Offset; n == l.actor && c.scene == tasks.Echo && in >= 0 && in/l.head.Shape[1] < l.head.Shape[0] && in%l.head.Shape[1] == 7 {
					continue // the deviation's weights are held at zero
				}
				at := func(offset float32) float64 {
					n.Params[i] = param + offset
					n.Refresh()
					return definedLoss(l, rollouts[0])
				}
				want := (at(1e-3) - at(-1e-3)) / 2e-3
				at(0)
				if got := float64(n.Gradient(0)[i] + n.Gradient(1)[i]); math.Abs(got-want) > 2e-4+0.01*math.Abs(want) {
					t.Errorf("%s: parameter %d has the gradient %v, want %v", name, i, got, want)
				}
			}
		}
	}
}
