package agents

import (
	"math"

	"github.com/gymkhana/gymkhana/internal/kernel"
)

// leastLogit keeps an unlikely action's probability, and its gradient, clear of denormal numbers.
const leastLogit = -30

// Distribution reads rows of an actor's outputs as a softmax for each branch
// and a normal distribution for each axis. The zero value is ready for Set.
type Distribution struct {
	outputs              []float32
	width, choices, axes int
	probs, logs          []float32
}

// Set takes outputs in rows of the given width, and each row's mask.
func (d *Distribution) Set(l *Layout, outputs []float32, width int, forbidden []bool) {
	d.outputs, d.width, d.choices, d.axes = outputs, width, l.Choices(), len(l.Axes)
	d.probs, d.logs = resize(d.probs, len(forbidden)), resize(d.logs, len(forbidden))
	for at, row := 0, 0; at < len(forbidden); row++ {
		logits := outputs[row*width:]
		for _, branch := range l.Branches {
			n := len(branch)
			shift(d.logs[at:at+n], logits[:n], forbidden[at:at+n])
			logits, at = logits[n:], at+n
		}
	}
	kernel.Exp(d.probs, d.logs)
	for at := 0; at < len(forbidden); {
		for _, branch := range l.Branches {
			n := len(branch)
			normalize(d.probs[at:at+n], d.logs[at:at+n], forbidden[at:at+n])
			at += n
		}
	}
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
		if dst[i] = logit - highest; dst[i] < leastLogit || forbidden[i] {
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

// NormalLogProb returns the log density of a draw that lies z deviations from the mean.
func NormalLogProb(z, logDeviation float32) float32 {
	const halfLogTwoPi = 0.9189385332046727
	return -z*z/2 - logDeviation - halfLogTwoPi
}
