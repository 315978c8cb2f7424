package tasks

import (
	"fmt"
	"math"

	"github.com/gymkhana/gymkhana/internal/nn"
)

// Outputs returns a network's outputs for a state, followed by any more inputs.
func Outputs(w *nn.Weights, state int, more ...float32) (outputs []float64) {
	x := make([]float32, w.Net.InputSize())
	x[state] = 1
	copy(x[len(x)-len(more):], more)
	for _, y := range w.Net.NewPass(1, false).Forward(w, x, 1) {
		outputs = append(outputs, float64(y))
	}
	return outputs
}

// CheckGradient compares a gradient with the slopes of a loss, found by nudging each of the weights.
func CheckGradient(w *nn.Weights, gradient []float32, loss func() float64) error {
	const nudge = 0.004
	at := func(i int, value float32) float64 {
		w.Params[i] = value
		w.Refresh()
		return loss()
	}
	largest := 0.0
	for i, value := range w.Params {
		slope := (at(i, value+nudge) - at(i, value-nudge)) / (2 * nudge)
		at(i, value) // puts the weight back
		if !(math.Abs(slope-float64(gradient[i])) <= 3e-4+0.01*math.Abs(slope)) {
			return fmt.Errorf("weight %d has the gradient %v, but the loss has the slope %v", i, gradient[i], slope)
		}
		largest = max(largest, math.Abs(slope))
	}
	if largest < 0.01 {
		return fmt.Errorf("the steepest slope is %v, too flat to test anything", largest)
	}
	return nil
}

// Softmax returns the chances that logits stand for.
func Softmax(logits []float64) (chances []float64) {
	var sum float64
	for _, logit := range logits {
		sum += math.Exp(logit)
	}
	for _, logit := range logits {
		chances = append(chances, math.Exp(logit)/sum)
	}
	return chances
}
