package policy

import (
	"math"

	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/internal/kernel"
)

// leastLogit keeps an unlikely action's probability, and its gradient, clear of denormal numbers.
const leastLogit = -30

// Distribution reads rows of an actor's outputs as a softmax for each branch
// and a normal distribution for each axis. The zero value is ready for Set.
type Distribution struct {
	outputs              []float32
	branches             []int
	width, choices, axes int
	probs, logs          []float32
}

// Set takes outputs in rows of the given width, and each row's mask.
func (d *Distribution) Set(s *Space, outputs []float32, width int, forbidden []bool) {
	d.reset(s, outputs, width, len(forbidden))
	for at, row := 0, 0; at < len(forbidden); row++ {
		logits := outputs[row*width:]
		for _, n := range s.Branches {
			shift(d.logs[at:at+n], logits[:n], forbidden[at:at+n])
			logits, at = logits[n:], at+n
		}
	}
	kernel.Exp(d.probs, d.logs)
	for at := 0; at < len(forbidden); {
		for _, n := range s.Branches {
			normalize(d.probs[at:at+n], d.logs[at:at+n], forbidden[at:at+n])
			at += n
		}
	}
}

func (d *Distribution) reset(s *Space, outputs []float32, width, cells int) {
	d.outputs, d.width = outputs, width
	d.branches, d.choices, d.axes = s.Branches, s.Choices, s.Axes
	d.probs = buffer.Resize(d.probs, cells)
	d.logs = buffer.Resize(d.logs, cells)
}

// SetGreedy is Set for action values. In each branch the allowed actions share
// the chance epsilon, and those of the highest value share the rest.
func (d *Distribution) SetGreedy(s *Space, values []float32, width int, forbidden []bool, epsilon float32) {
	d.reset(s, values, width, len(forbidden))
	for at, row := 0, 0; at < len(forbidden); row++ {
		q := values[row*width:]
		for _, n := range s.Branches {
			greedy(d.probs[at:at+n], d.logs[at:at+n], q[:n], forbidden[at:at+n], epsilon)
			q, at = q[n:], at+n
		}
	}
}

func greedy(probs, logs, q []float32, forbidden []bool, epsilon float32) {
	best := BestAction(q, forbidden)
	var allowed, ties float32
	for i := range q {
		if !forbidden[i] {
			allowed++
			if i == best || q[i] == q[best] {
				ties++
			}
		}
	}
	low := epsilon / allowed
	high := low + (1-epsilon)/ties
	logLow := max(float32(math.Log(float64(low))), leastLogit)
	logHigh := float32(math.Log(float64(high)))
	for i := range q {
		switch {
		case forbidden[i]:
			probs[i], logs[i] = 0, leastLogit
		case i == best || q[i] == q[best]:
			probs[i], logs[i] = high, logHigh
		default:
			probs[i], logs[i] = low, logLow
		}
	}
}

// Draw picks an index with the given chances. The likeliest one takes what
// rounding leaves over, as it is never a forbidden action.
func Draw(chances []float32, r *geom.Rand) int {
	left := float32(r.Float())
	for i, p := range chances {
		left -= p
		if left < 0 {
			return i
		}
	}
	return likeliest(chances)
}

func likeliest(chances []float32) int {
	best, highest := 0, float32(math.Inf(-1))
	for i, p := range chances {
		if p > highest {
			best, highest = i, p
		}
	}
	return best
}

// shift subtracts the highest allowed logit, so that no exponential overflows.
func shift(dst, logits []float32, forbidden []bool) {
	highest := float32(-math.MaxFloat32)
	for i, logit := range logits {
		if !forbidden[i] {
			highest = max(highest, logit)
		}
	}
	for i, logit := range logits {
		dst[i] = logit - highest
		if dst[i] < leastLogit || forbidden[i] {
			dst[i] = leastLogit
		}
	}
}

func normalize(probs, logs []float32, forbidden []bool) {
	var sum float32
	for i, p := range probs {
		if forbidden[i] {
			probs[i] = 0
		} else {
			sum += p
		}
	}
	scale, logSum := 1/sum, float32(math.Log(float64(sum)))
	for i := range probs {
		probs[i] *= scale
		logs[i] -= logSum
	}
}

// Choices returns a row's probability of each action of each branch, and their
// logarithms. A forbidden action has probability 0 and some finite logarithm.
func (d *Distribution) Choices(row int) (probs, logs []float32) {
	return d.probs[row*d.choices:][:d.choices], d.logs[row*d.choices:][:d.choices]
}

// Axes returns a row's mean for each axis, and the logarithm of each deviation.
func (d *Distribution) Axes(row int) (means, logDeviations []float32) {
	rest := d.outputs[row*d.width+d.choices:]
	return rest[:d.axes], rest[d.axes : 2*d.axes]
}

// Entropy returns that of one branch, given its part of what Choices returns.
func Entropy(probs, logs []float32) (entropy float32) {
	for i, p := range probs {
		entropy -= p * logs[i]
	}
	return entropy
}

// NormalLogProb returns the log density of a draw that lies z deviations from the mean.
func NormalLogProb(z, logDeviation float32) float32 {
	const halfLogTwoPi = 0.9189385332046727
	return -z*z/2 - logDeviation - halfLogTwoPi
}
