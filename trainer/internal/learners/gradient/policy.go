// Package gradient holds the plain policy-gradient methods: the cross-entropy
// method and REINFORCE (episodic.go), and advantage actor-critic (a2c.go).
//
// Each takes steps down the loss
//
//	-weight · log π(a|s) - β · entropy
//
// and they differ only in the weight that they give an action.
package gradient

import (
	"math"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/policy"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// leastLogDeviation is where an axis's deviation stops being pushed down, since its gradient grows as it shrinks.
const leastLogDeviation = -3

// scratch is one worker's memory.
type scratch struct {
	x, gradient, action []float32
	forbidden           []bool
	policy              policy.Distribution
	_                   [64]byte
}

// terms are the parts of one step's loss.
type terms struct{ policy, entropy float32 }

// headGain starts a policy near uniform, and its values near 0.
const headGain = 0.1

// policyGradient sets out to scale times the loss's gradient, for one row of w.policy and the action taken there.
func (w *scratch) policyGradient(layout *agents.Layout, row int, out, action []float32, weight, beta, scale float32) (t terms) {
	probs, logs := w.policy.Choices(row)
	for b, branch := range layout.Branches {
		n, chosen := len(branch), int(action[b])
		t.entropy += policy.ChoiceGradient(out, probs[:n], logs, chosen, weight, beta, scale)
		t.policy -= weight * logs[chosen]
		probs, logs, out = probs[n:], logs[n:], out[n:]
	}
	means, logDeviations := w.policy.Axes(row)
	for a, mean := range means {
		precision := float32(math.Exp(-float64(logDeviations[a])))
		z := (action[len(layout.Branches)+a] - mean) * precision
		out[a], out[len(means)+a] = policy.AxisGradient(z, precision, weight, beta, scale)
		if logDeviations[a] < leastLogDeviation {
			out[len(means)+a] = min(out[len(means)+a], 0)
		}
		t.policy -= weight * policy.NormalLogProb(z, logDeviations[a])
		t.entropy -= policy.NormalLogProb(1, logDeviations[a])
	}
	return t
}

// report adds the terms of a step's minibatch to stats.
func report(stats learn.Stats, all []terms, rate float64) {
	var loss, entropy float64
	for _, t := range all {
		loss += float64(t.policy)
		entropy += float64(t.entropy)
	}
	stats.Add("Losses/Policy Loss", math.Abs(loss), len(all))
	stats.Add("Policy/Entropy", entropy, len(all))
	stats.Add("Policy/Learning Rate", rate, 1)
}
