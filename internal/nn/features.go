package nn

import "github.com/gymkhana/gymkhana/internal/kernel"

// FeatureGradient takes dOut as Backward does, and returns the gradient of the
// last count features, which is p's. A last input that is a Vector is its own features.
func (p *Pass) FeatureGradient(w *Weights, dOut []float32, count int) kernel.Matrix {
	p.backward(p.with(w), dOut, gradient{}, true)
	return p.stages[0].grad.Columns(p.net.featureSize-count, count)
}
