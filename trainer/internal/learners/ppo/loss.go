package ppo

import (
	"math"

	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/internal/policy"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// The loss is  policy + value/2 - beta*entropy,  each a mean over the minibatch.
// The functions here give its gradient with respect to the networks' outputs.

// scratch is one worker's memory.
type scratch struct {
	x, state, gradient []float32
	forbidden          []bool
	rows               []learn.Sample
	policy             policy.Distribution
	_                  [64]byte
}

// lossSums adds up the loss's terms over the steps of one shard.
type lossSums struct {
	policy, entropy, divergence, clipped float64
	steps                                int
	_                                    [64]byte // the critic's loss runs on another core
	value, baseline                      float64
	_                                    [64]byte
}

// forward runs a network on a chunk, and returns its outputs and room for their gradient.
func (l *Learner) forward(n *learn.Network, c *learn.Chunk) (outputs, gradient []float32) {
	w := &l.workers[c.Worker]
	w.x = c.AppendObservations(w.x[:0], l.brain.Normalizer, false)
	if n.Net.MemorySize() == 0 {
		outputs = n.Forward(c, w.x, len(c.Steps))
	} else {
		w.state = w.state[:0]
		for _, s := range c.Steps[:c.Sequences] {
			w.state = append(w.state, learn.MemoryOf(l.brain, n, c.Rollouts[s.Rollout], s.Row)...)
		}
		outputs = n.Pass(c.Worker).ForwardSequence(n.Weights, w.x, len(c.Steps)/c.Sequences, c.Sequences, w.state)
	}
	w.gradient = buffer.Zeros(w.gradient, len(outputs))
	return outputs, w.gradient
}

func (l *Learner) criticLoss(c *learn.Chunk) {
	outputs, gradient := l.forward(l.critic, c)
	l.valueGradient(c, outputs, gradient)
	l.critic.Backward(c, gradient)
}

func (l *Learner) actorLoss(c *learn.Chunk) {
	outputs, gradient := l.forward(l.actor, c)
	l.policyGradient(c, outputs, gradient)
	if l.valuesAt > 0 {
		l.valueGradient(c, outputs, gradient)
	}
	l.actor.Backward(c, gradient)
	l.holdDeviationWeights(l.actor.Gradient(c.Shard))
}

// valueGradient is that of (V - target)² / 2. ML-Agents also holds V within epsilon
// of its old value, which leaves the critic far behind whenever returns are well above 1.
func (l *Learner) valueGradient(c *learn.Chunk, outputs, gradient []float32) {
	count, width := len(l.signals), l.critic.Net.OutputSize()
	weight := c.Weight / float32(count)
	var loss float32
	for i, step := range c.Steps {
		if step.Padding() {
			continue
		}
		e := &l.estimates[step.Rollout]
		for k := range count {
			at := i*width + l.valuesAt + k
			row := int(step.Row)*count + k
			miss := outputs[at] - e.target(row)
			gradient[at] = weight * miss
			loss += miss * miss
		}
	}
	l.sums[c.Shard].value += float64(loss) / float64(count)
}

// policyGradient is that of the clipped objective and the entropy. As in
// ML-Agents, each branch and axis has a ratio of its own.
func (l *Learner) policyGradient(c *learn.Chunk, outputs, gradient []float32) {
	w := &l.workers[c.Worker]
	layout := l.brain.Layout
	width := l.actor.Net.OutputSize()
	w.forbidden = c.AppendMasks(w.forbidden[:0])
	w.policy.Set(l.brain.Space, outputs, width, w.forbidden)
	sums := &l.sums[c.Shard]
	share := 1 / float32(layout.ActionSize())
	for i, step := range c.Steps {
		if step.Padding() {
			continue
		}
		sums.steps++
		r, out := c.Rollouts[step.Rollout], gradient[i*width:]
		action, old := r.Action(step.Row), r.LogProb(step.Row)
		advantage := (l.estimates[step.Rollout].advantages[step.Row] - l.mean) * l.scale

		probs, logs := w.policy.Choices(i)
		for b, branch := range layout.Branches {
			n, chosen := len(branch), int(action[b])
			slope := l.surrogate(logs[chosen]-old[b], advantage, share, sums)
			entropy := policy.ChoiceGradient(out, probs[:n], logs, chosen, slope, l.beta, c.Weight)
			sums.entropy += float64(entropy)
			probs, logs, out = probs[n:], logs[n:], out[n:]
		}

		means, logDeviations := w.policy.Axes(i)
		for a, mean := range means {
			part, axes := len(layout.Branches)+a, float32(len(means))
			precision := float32(math.Exp(-float64(logDeviations[a])))
			z := (action[part] - mean) * precision
			slope := l.surrogate(policy.NormalLogProb(z, logDeviations[a])-old[part], advantage, share, sums)
			out[a], out[len(means)+a] = policy.AxisGradient(z, precision, slope, l.beta/axes, c.Weight)
			sums.entropy += float64(-policy.NormalLogProb(1, logDeviations[a]) / axes)
		}
	}
}

// surrogate returns the slope of share * min(ratio*A, clip(ratio)*A) against the log probability.
func (l *Learner) surrogate(logRatio, advantage, share float32, sums *lossSums) float32 {
	ratio := float32(math.Exp(float64(min(logRatio, 20))))
	held := min(max(ratio, 1-l.epsilon), 1+l.epsilon)
	sums.policy -= float64(share * min(ratio*advantage, held*advantage))
	sums.divergence += float64(ratio - 1 - logRatio)
	if held != ratio {
		sums.clipped += float64(share)
	}
	if ratio*advantage > held*advantage {
		return 0
	}
	return share * ratio * advantage
}

// holdDeviationWeights keeps each axis's deviation independent of the
// observation: its weights in the head stay zero, and only its bias learns.
func (l *Learner) holdDeviationWeights(gradient []float32) {
	space := l.brain.Space
	if space.Axes == 0 {
		return
	}
	for row := range l.head.Shape[0] {
		weights := buffer.Row(gradient[l.head.Offset:], row, l.head.Shape[1])
		clear(weights[space.Choices+space.Axes : space.PolicySize()])
	}
}
