package policy

// Losses on a policy are made of terms of the form
//
//	-weight · log π(a|s) - beta · entropy
//
// The functions here give scale times such a term's gradient against the actor's outputs.

// ChoiceGradient sets out to the gradient for one branch's logits, and returns the branch's entropy.
func ChoiceGradient(out, probs, logs []float32, chosen int, weight, beta, scale float32) (entropy float32) {
	entropy = Entropy(probs, logs)
	for j, p := range probs {
		out[j] = scale * p * (weight + beta*(logs[j]+entropy))
	}
	out[chosen] -= scale * weight
	return entropy
}

// AxisGradient returns the gradient for an axis whose draw lay z deviations from the mean. Precision is 1 over the deviation.
func AxisGradient(z, precision, weight, beta, scale float32) (dMean, dLogDeviation float32) {
	return -scale * weight * z * precision, -scale * (weight*(z*z-1) + beta)
}

// Regress is the loss of predicting an action from a row: each branch's cross-entropy plus
// the squared error of each axis's mean. It sets out to scale times the gradient, and returns the loss.
func (d *Distribution) Regress(row int, out, action []float32, scale float32) (loss float32) {
	probs, logs := d.Choices(row)
	for b, n := range d.branches {
		chosen := int(action[b])
		ChoiceGradient(out, probs[:n], logs, chosen, 1, 0, scale)
		loss -= logs[chosen]
		probs, logs, out = probs[n:], logs[n:], out[n:]
	}
	means, _ := d.Axes(row)
	for a, mean := range means {
		miss := mean - action[len(d.branches)+a]
		out[a] = 2 * scale * miss
		loss += miss * miss
	}
	return loss
}
