package sac

import (
	"math"
	"math/rand/v2"

	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/internal/kernel"
	"github.com/gymkhana/gymkhana/internal/policy"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// The entropies that the temperatures aim for are ML-Agents': a share of the
// most that a branch can have, and a fixed amount for each axis.
const (
	branchEntropyShare = 0.2
	axisEntropy        = -1
)

// noStep marks a row that gives no gradient.
const noStep = -1

// scratch is one worker's memory. Its slices have an entry, or a run of them, for each row of a chunk.
type scratch struct {
	sequences int   // the rows are the first of each sequence, then the second of each, and so on
	steps     []int // the step of the minibatch that learns from the row, or noStep
	keys      []uint64
	x         []float32
	forbidden []bool

	// What runPolicy and askCritics find.
	rand              geom.Rand
	policy            policy.Distribution
	noise, deviations []float32
	draws, axes       []float32 // each axis is the tanh of a draw, mean + deviation · noise
	tails             []float32 // exp(-2 |draw|)
	entropies         []float32 // of each branch, then -log π of the axes
	q                 [2][]float32

	actions, wanted   []float32
	joined, zeros     []float32
	gradient, surplus []float32
	dq                [2][]float32
	_                 [64]byte
}

func exp(x float32) float32 { return float32(math.Exp(float64(x))) }

func (w *scratch) clearRows() {
	w.steps = w.steps[:0]
	w.keys = w.keys[:0]
	w.x = w.x[:0]
	w.forbidden = w.forbidden[:0]
}

// addRow adds the observation of an entry. Its key and step decide the policy's draws there.
func (l *Learner) addRow(w *scratch, entry int64, step int, key uint64) {
	w.steps = append(w.steps, step)
	w.keys = append(w.keys, key)
	w.x = l.AppendInput(w.x, entry)
	w.forbidden = l.Memory.AppendMask(w.forbidden, entry)
}

// forward runs a network on the rows' observations. Each sequence starts with an empty memory.
func (w *scratch) forward(c *learn.Chunk, n *learn.Network) []float32 {
	return n.Pass(c.Worker).ForwardSequence(n.Weights, w.x, len(w.steps)/w.sequences, w.sequences, nil)
}

// runPolicy finds each row's distribution and entropies, and draws its axes.
func (l *Learner) runPolicy(c *learn.Chunk, w *scratch) {
	w.policy.Set(l.space, w.forward(c, l.actor), l.space.PolicySize(), w.forbidden)
	l.drawAxes(w)
	w.entropies = w.entropies[:0]
	for i := range w.steps {
		probs, logs := w.policy.Choices(i)
		for _, n := range l.space.Branches {
			w.entropies = append(w.entropies, policy.Entropy(probs[:n], logs))
			probs, logs = probs[n:], logs[n:]
		}
		w.entropies = append(w.entropies, -w.logDensity(i, l.space.Axes))
	}
}

// drawAxes draws every row's axes. Each function is taken of all rows at once, in vectors.
func (l *Learner) drawAxes(w *scratch) {
	w.noise = w.noise[:0]
	w.deviations = w.deviations[:0]
	w.draws = w.draws[:0]
	normal := rand.New(&w.rand) // its ziggurat needs no logarithm
	for i, step := range w.steps {
		w.rand = geom.Rand(geom.Mix(l.seed, w.keys[i], uint64(step)))
		means, outputs := w.policy.Axes(i)
		w.draws = append(w.draws, means...)
		for _, output := range outputs {
			w.noise = append(w.noise, float32(normal.NormFloat64()))
			w.deviations = append(w.deviations, policy.SquashedHead.LogDeviation(output))
		}
	}
	kernel.Exp(w.deviations, w.deviations)
	kernel.MulAdd(row(w.draws), row(w.deviations), row(w.noise))
	w.axes = append(w.axes[:0], w.draws...)
	squash(w.axes)
	w.tails = w.tails[:0]
	for _, draw := range w.draws {
		w.tails = append(w.tails, -2*max(draw, -draw))
	}
	kernel.Exp(w.tails, w.tails)
}

func row(values []float32) kernel.Matrix { return kernel.Dense(values, 1, len(values)) }

func squash(draws []float32) { kernel.Activate(kernel.Tanh, row(draws), kernel.Matrix{}) }

// logDensity returns that of a row's axes, which tanh raises by  -log(1 - tanh² x) = 2 (|x| - log 2 + log(1 + exp(-2|x|))).
func (w *scratch) logDensity(i, axes int) (sum float32) {
	_, outputs := w.policy.Axes(i)
	product := 1.0 // saves a logarithm for each axis
	for a, output := range outputs {
		at := i*axes + a
		sum += policy.NormalLogProb(w.noise[at], policy.SquashedHead.LogDeviation(output))
		sum += 2 * (max(w.draws[at], -w.draws[at]) - math.Ln2)
		product *= 1 + float64(w.tails[at])
		if a == axes-1 || product > math.MaxFloat32 {
			sum += 2 * float32(math.Log(product))
			product = 1
		}
	}
	return sum
}

// askCritics finds what each critic, given its input, says of the drawn axes and every discrete action.
func (l *Learner) askCritics(c *learn.Chunk, w *scratch, critics [2]*learn.Network, inputs [2][]float32) {
	for k, critic := range critics {
		w.q[k] = critic.Forward(c, w.criticInput(inputs[k]), len(w.steps))
	}
}

// criticInput joins each row of x and its axes.
func (w *scratch) criticInput(x []float32) []float32 {
	if len(w.axes) == 0 {
		return x
	}
	rows := len(w.steps)
	width, axes := len(x)/rows, len(w.axes)/rows
	w.joined = w.joined[:0]
	for i := range rows {
		w.joined = append(w.joined, buffer.Row(x, i, width)...)
		w.joined = append(w.joined, buffer.Row(w.axes, i, axes)...)
	}
	return w.joined
}

// share returns how much a row's output j of the critics counts toward its value.
func (l *Learner) share(w *scratch, i, j int) float32 {
	branches := len(l.space.Branches)
	if branches == 0 {
		return 1
	}
	probs, _ := w.policy.Choices(i)
	return probs[j] / float32(branches)
}

// softValue returns V for a row that the critics were asked about. Discrete actions are summed over, not drawn.
func (l *Learner) softValue(w *scratch, i int) (value float32) {
	width := l.critics[0].Net.OutputSize()
	for j := range width {
		value += l.share(w, i, j) * min(w.q[0][i*width+j], w.q[1][i*width+j])
	}
	for part, entropy := range buffer.Row(w.entropies, i, len(l.alphas)) {
		value += l.alphas[part] * entropy
	}
	return value
}

// wanted returns a step's  y = r + γ V(s'),  given the V(s') of the target critics, which trail the others.
func (l *Learner) wanted(step int, next float32) float32 {
	s := l.steps[step]
	return l.strength*s.Reward + s.Bonus + s.Discount*next
}

// readActions finds the action that was taken at each row, and puts its axes in place of the drawn ones.
func (l *Learner) readActions(w *scratch) {
	w.actions = w.actions[:0]
	w.axes = w.axes[:0]
	for _, step := range w.steps {
		if step == noStep {
			w.actions = append(w.actions, make([]float32, l.space.ActionSize())...)
		} else {
			w.actions = l.Memory.AppendAction(w.actions, l.steps[step].From)
		}
		w.axes = append(w.axes, w.actions[len(w.actions)-l.space.Axes:]...)
	}
	squash(w.axes)
}

// criticGradient returns that of  weight · (Q(s, a) - y)² / 2  against the outputs of critic k.
func (l *Learner) criticGradient(w *scratch, k int, outputs []float32, weight float32) []float32 {
	width, branches := l.critics[k].Net.OutputSize(), l.space.Branches
	w.gradient = buffer.Zeros(w.gradient, len(outputs))
	for i, step := range w.steps {
		if step == noStep {
			continue
		}
		q, out := buffer.Row(outputs, i, width), buffer.Row(w.gradient, i, width)
		action := buffer.Row(w.actions, i, l.space.ActionSize())
		miss := q[0] - w.wanted[i]
		if len(branches) == 0 {
			out[0] = weight * miss
		} else {
			miss = l.space.ValueOf(q, action) - w.wanted[i]
		}
		for b, n := range branches {
			out[int(action[b])] = weight * miss / float32(len(branches))
			out = out[n:]
		}
		l.figures.misses[k][step] = miss
	}
	return w.gradient
}

// trainActor adds the gradient of  -weight · V(s),  and that of each temperature's  weight · log α · (entropy - its target).
func (l *Learner) trainActor(c *learn.Chunk, w *scratch, weight float32) {
	rows := len(w.steps)
	w.gradient = buffer.Zeros(w.gradient, rows*l.space.PolicySize())
	w.surplus = buffer.Zeros(w.surplus, len(w.entropies))
	for i, step := range w.steps {
		if step == noStep {
			continue
		}
		var total float32
		for _, entropy := range buffer.Row(w.entropies, i, len(l.alphas)) {
			total += entropy
		}
		l.figures.entropies[step] = total
		l.figures.values[step] = l.softValue(w, i)
		l.branchGradient(w, i, weight)
	}
	if l.space.Axes > 0 {
		l.axisGradient(c, w, weight)
	}
	l.actor.Backward(c, w.gradient)
	w.zeros = buffer.Zeros(w.zeros, rows)
	l.temperature.Forward(c, w.zeros, rows)
	l.temperature.Backward(c, w.surplus)
}

// branchGradient is that of  Σ π(a) (α log π(a) - Q(a))  against a row's logits.
func (l *Learner) branchGradient(w *scratch, i int, weight float32) {
	probs, logs := w.policy.Choices(i)
	out := buffer.Row(w.gradient, i, l.space.PolicySize())
	at := 0
	for b, n := range l.space.Branches {
		var mean, allowed float32
		for j := at; j < at+n; j++ {
			cell := i*len(probs) + j
			out[j] = l.alphas[b]*logs[j] - min(w.q[0][cell], w.q[1][cell])/float32(len(l.space.Branches))
			mean += probs[j] * out[j]
			if !w.forbidden[cell] {
				allowed++
			}
		}
		for j := at; j < at+n; j++ {
			out[j] = weight * probs[j] * (out[j] - mean)
		}
		part := i*len(l.alphas) + b
		w.surplus[part] = weight * (w.entropies[part] - branchEntropyShare*float32(math.Log(float64(allowed))))
		at += n
	}
}

// axisGradient follows the drawn axes back through the lower critic and the tanh, to their means and deviations.
func (l *Learner) axisGradient(c *learn.Chunk, w *scratch, weight float32) {
	axes, alpha := l.space.Axes, l.alphas[len(l.space.Branches)]
	slopes := l.criticSlopes(c, w)
	for i, step := range w.steps {
		if step == noStep {
			continue
		}
		out := buffer.Row(w.gradient, i, l.space.PolicySize())[l.space.Choices:]
		_, outputs := w.policy.Axes(i)
		for a, axis := range buffer.Row(w.axes, i, axes) {
			byDraw := 2*alpha*axis - (slopes[0].Row(i)[a]+slopes[1].Row(i)[a])*(1-axis*axis)
			logDeviation := policy.SquashedHead.LogDeviation(outputs[a])
			byDeviation := byDraw*w.deviations[i*axes+a]*w.noise[i*axes+a] - alpha
			if (outputs[a]-logDeviation)*byDeviation < 0 { // out of range, and heading further out
				byDeviation = 0
			}
			out[a] = weight * byDraw
			out[axes+a] = weight * byDeviation
		}
		part := (i+1)*len(l.alphas) - 1
		w.surplus[part] = weight * (w.entropies[part] - float32(axisEntropy*axes))
	}
}

// criticSlopes returns each critic's part in the slope of a row's expected min(Q₁, Q₂) against its axes.
func (l *Learner) criticSlopes(c *learn.Chunk, w *scratch) (slopes [2]kernel.Matrix) {
	width := l.critics[0].Net.OutputSize()
	w.dq[0] = buffer.Zeros(w.dq[0], len(w.q[0]))
	w.dq[1] = buffer.Zeros(w.dq[1], len(w.q[1]))
	for cell := range w.q[0] {
		lower := 0
		if w.q[1][cell] < w.q[0][cell] {
			lower = 1
		}
		w.dq[lower][cell] = l.share(w, cell/width, cell%width)
	}
	for k, critic := range l.critics {
		slopes[k] = critic.Pass(c.Worker).FeatureGradient(critic.Weights, w.dq[k], l.space.Axes)
	}
	return slopes
}
