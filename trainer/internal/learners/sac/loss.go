package sac

import (
	"math"

	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/internal/policy"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// The entropies that the temperatures aim for are ML-Agents': a share of the
// most that a branch can have, and a fixed amount for each axis.
const (
	branchEntropyShare = 0.2
	axisEntropy        = -1
)

// scratch is one worker's memory. Its slices have a row for each step of a chunk.
type scratch struct {
	x, criticX, action, wanted, zeros []float32
	forbidden                         []bool

	// What try finds.
	policy      policy.Distribution
	noise, axes []float32 // each axis is tanh(mean + deviation · noise)
	entropies   []float32 // of each branch, then -log π of the axes
	q           [2][]float32

	gradient, surplus []float32
	dq                [2][]float32
	_                 [64]byte
}

func exp(x float32) float32 { return float32(math.Exp(float64(x))) }

func row(all []float32, i, width int) []float32 { return all[i*width:][:width] }

// criticLoss is each critic's mean of  (Q(s, a) - y)² / 2,  where  y = r + γ V(s')
// comes from the target critics, which trail the others.
func (l *Learner) criticLoss(c *learn.Chunk) {
	w, layout := &l.workers[c.Worker], l.Brain().Layout
	first, steps := c.First(), l.steps[c.First():][:len(c.Steps)]
	l.try(c, l.targets, true)
	w.wanted, w.action, w.x, w.axes = w.wanted[:0], w.action[:0], w.x[:0], w.axes[:0]
	for i, s := range steps {
		w.wanted = append(w.wanted, float32(l.reward.Strength)*s.Reward+s.Discount*l.softValue(w, i))
		w.x, w.action = l.AppendInput(w.x, s.From), l.Memory.AppendAction(w.action, s.From)
		for _, draw := range w.action[len(w.action)-len(layout.Axes):] {
			w.axes = append(w.axes, policy.SquashedHead.Axis(draw))
		}
	}
	x := w.criticInput(len(steps))
	for k, critic := range l.critics {
		outputs, width := critic.Forward(c, x, len(steps)), critic.Net.OutputSize()
		w.gradient = buffer.Zeros(w.gradient, len(outputs))
		for i := range steps {
			q, out, action := row(outputs, i, width), row(w.gradient, i, width), row(w.action, i, layout.ActionSize())
			if len(layout.Branches) == 0 {
				l.misses[k][first+i] = q[0] - w.wanted[i]
				out[0] = c.Weight * l.misses[k][first+i]
				continue
			}
			l.misses[k][first+i] = l.Brain().Space.ValueOf(q, action) - w.wanted[i]
			for b, branch := range layout.Branches {
				out[int(action[b])], out = c.Weight*l.misses[k][first+i]/float32(len(layout.Branches)), out[len(branch):]
			}
		}
		critic.Backward(c, w.gradient)
	}
}

// criticInput joins each row's observation and axes.
func (w *scratch) criticInput(rows int) []float32 {
	if len(w.axes) == 0 {
		return w.x
	}
	w.criticX = w.criticX[:0]
	for i := range rows {
		w.criticX = append(append(w.criticX, row(w.x, i, len(w.x)/rows)...), row(w.axes, i, len(w.axes)/rows)...)
	}
	return w.criticX
}

// try runs the policy where each step starts or, with next, where it ends. It
// draws the axes, and asks the critics about them and every discrete action.
func (l *Learner) try(c *learn.Chunk, critics [2]*learn.Network, next bool) {
	w, layout, rows := &l.workers[c.Worker], l.Brain().Layout, len(c.Steps)
	w.x, w.forbidden = w.x[:0], w.forbidden[:0]
	for _, s := range l.steps[c.First():][:rows] {
		entry := s.From
		if next {
			entry = s.To
		}
		w.x, w.forbidden = l.AppendInput(w.x, entry), l.Memory.AppendMask(w.forbidden, entry)
	}
	w.policy.Set(l.Brain().Space, l.actor.Forward(c, w.x, rows), l.Brain().Space.PolicySize(), w.forbidden)
	w.noise, w.axes, w.entropies = w.noise[:0], w.axes[:0], w.entropies[:0]
	for i, s := range l.steps[c.First():][:rows] {
		probs, logs := w.policy.Choices(i)
		for _, branch := range layout.Branches {
			w.entropies = append(w.entropies, policy.Entropy(probs[:len(branch)], logs))
			probs, logs = probs[len(branch):], logs[len(branch):]
		}
		seed := uint64(s.From)
		if next {
			seed = ^seed
		}
		r := geom.Rand(geom.Mix(l.seed, seed, uint64(c.First()+i)))
		w.entropies = append(w.entropies, -w.drawAxes(i, &r))
	}
	x := w.criticInput(rows)
	for k, critic := range critics {
		w.q[k] = critic.Forward(c, x, rows)
	}
}

// drawAxes draws a row's axes and returns their log density, which tanh raises by -log(1 - tanh²).
func (w *scratch) drawAxes(i int, r *geom.Rand) (logDensity float32) {
	means, outputs := w.policy.Axes(i)
	for a, mean := range means {
		noise, logDeviation := float32(r.Normal()), policy.SquashedHead.LogDeviation(outputs[a])
		draw := mean + exp(logDeviation)*noise
		size := math.Abs(float64(draw))
		logSlope := 2 * (math.Ln2 - size - math.Log1p(math.Exp(-2*size)))
		logDensity += policy.NormalLogProb(noise, logDeviation) - float32(logSlope)
		w.noise, w.axes = append(w.noise, noise), append(w.axes, policy.SquashedHead.Axis(draw))
	}
	return logDensity
}

// share returns how much a row's output j of the critics counts toward its value.
func (l *Learner) share(w *scratch, i, j int) float32 {
	branches := len(l.Brain().Layout.Branches)
	if branches == 0 {
		return 1
	}
	probs, _ := w.policy.Choices(i)
	return probs[j] / float32(branches)
}

// softValue returns V for a row that try has seen. Discrete actions are summed over, not drawn.
func (l *Learner) softValue(w *scratch, i int) (value float32) {
	width := l.critics[0].Net.OutputSize()
	for j := range width {
		value += l.share(w, i, j) * min(w.q[0][i*width+j], w.q[1][i*width+j])
	}
	for part, entropy := range row(w.entropies, i, len(l.alphas)) {
		value += l.alphas[part] * entropy
	}
	return value
}

// actorLoss is the mean of -V(s). Each temperature's is  log α · (entropy - its target).
func (l *Learner) actorLoss(c *learn.Chunk) {
	w, layout, rows := &l.workers[c.Worker], l.Brain().Layout, len(c.Steps)
	l.try(c, l.critics, false)
	w.gradient, w.surplus = buffer.Zeros(w.gradient, rows*l.Brain().Space.PolicySize()), buffer.Zeros(w.surplus, len(w.entropies))
	for i := range rows {
		l.values[c.First()+i], l.entropies[c.First()+i] = l.softValue(w, i), 0
		for _, entropy := range row(w.entropies, i, len(l.alphas)) {
			l.entropies[c.First()+i] += entropy
		}
		l.branchGradient(c, i)
	}
	if len(layout.Axes) > 0 {
		l.axisGradient(c)
	}
	l.actor.Backward(c, w.gradient)
	w.zeros = buffer.Zeros(w.zeros, rows)
	l.temperature.Forward(c, w.zeros, rows)
	l.temperature.Backward(c, w.surplus)
}

// branchGradient is that of  Σ π(a) (α log π(a) - Q(a))  against a row's logits.
func (l *Learner) branchGradient(c *learn.Chunk, i int) {
	w, layout := &l.workers[c.Worker], l.Brain().Layout
	probs, logs := w.policy.Choices(i)
	out, at := row(w.gradient, i, l.Brain().Space.PolicySize()), 0
	for b, branch := range layout.Branches {
		var mean, allowed float32
		for j := at; j < at+len(branch); j++ {
			cell := i*len(probs) + j
			out[j] = l.alphas[b]*logs[j] - min(w.q[0][cell], w.q[1][cell])/float32(len(layout.Branches))
			if mean += probs[j] * out[j]; !w.forbidden[cell] {
				allowed++
			}
		}
		for j := at; j < at+len(branch); j++ {
			out[j] = c.Weight * probs[j] * (out[j] - mean)
		}
		part := i*len(l.alphas) + b
		w.surplus[part] = c.Weight * (w.entropies[part] - branchEntropyShare*float32(math.Log(float64(allowed))))
		at += len(branch)
	}
}

// axisGradient follows the drawn axes back through the lower critic and the tanh, to their means and deviations.
func (l *Learner) axisGradient(c *learn.Chunk) {
	w, layout, rows := &l.workers[c.Worker], l.Brain().Layout, len(c.Steps)
	axes, width, alpha := len(layout.Axes), l.critics[0].Net.OutputSize(), l.alphas[len(layout.Branches)]
	w.dq[0], w.dq[1] = buffer.Zeros(w.dq[0], rows*width), buffer.Zeros(w.dq[1], rows*width)
	for cell := range rows * width {
		lower := 0
		if w.q[1][cell] < w.q[0][cell] {
			lower = 1
		}
		w.dq[lower][cell] = l.share(w, cell/width, cell%width)
	}
	slopes0 := l.critics[0].Pass(c.Worker).FeatureGradient(l.critics[0].Weights, w.dq[0], axes)
	slopes1 := l.critics[1].Pass(c.Worker).FeatureGradient(l.critics[1].Weights, w.dq[1], axes)
	for i := range rows {
		out := row(w.gradient, i, l.Brain().Space.PolicySize())[layout.Choices():]
		_, outputs := w.policy.Axes(i)
		for a, axis := range row(w.axes, i, axes) {
			byDraw := 2*alpha*axis - (slopes0.Row(i)[a]+slopes1.Row(i)[a])*(1-axis*axis)
			logDeviation := policy.SquashedHead.LogDeviation(outputs[a])
			byDeviation := byDraw*exp(logDeviation)*w.noise[i*axes+a] - alpha
			if (outputs[a]-logDeviation)*byDeviation < 0 { // out of range, and heading further out
				byDeviation = 0
			}
			out[a], out[axes+a] = c.Weight*byDraw, c.Weight*byDeviation
		}
		part := (i+1)*len(l.alphas) - 1
		w.surplus[part] = c.Weight * (w.entropies[part] - float32(axisEntropy*axes))
	}
}
