package poca

import (
	"math"

	"github.com/gymkhana/gymkhana/internal/buffer"
)

// A large team's summaries cost the same for each member, whatever its size. All
// values have one summary. A baseline's is the sum over the tokens with actions,
// less the member's own, plus its own without. The sums are float64, so that
// they survive taking out a member that has nearly all of the weight.

// sumsRange is scoreRange for sums. It leaves five digits after such a subtraction.
const sumsRange = 25

// weighted is a sum of features, each times a weight, and the sum of the weights.
type weighted struct {
	features [headFeatures]float64
	weight   float64
}

func (sum *weighted) add(features []float32, weight float64) {
	sum.weight += weight
	for i, feature := range features[:headFeatures] {
		sum.features[i] += weight * float64(feature)
	}
}

func (sum *weighted) mean(dst []float32) {
	scale := 1 / sum.weight
	for i, feature := range sum.features {
		dst[i] = float32(feature * scale)
	}
}

// attention is one head's view of one team.
type attention struct {
	// These hold each member's weight, before the softmax divides it: in the value's
	// summary, in its own baseline's, and in the others' baselines'.
	inValue, inOwn, inOthers []float64
	value, others            weighted
}

// attend fills in w.attention.
func (w *worker) attend(s seat, head int) *attention {
	a := &w.attention
	highestWithout, highest := float32(-math.MaxFloat32), float32(-math.MaxFloat32)
	for m := range s.count {
		highestWithout = max(highestWithout, w.tokens[s.token(m, head, false)])
		highest = max(highest, highestWithout, w.tokens[s.token(m, head, true)])
	}
	weigh := func(below float32) float64 { return math.Exp(float64(max(below, -sumsRange))) }
	*a = attention{inValue: a.inValue[:0], inOwn: a.inOwn[:0], inOthers: a.inOthers[:0]}
	for m := range s.count {
		without, with := w.tokens[s.token(m, head, false):], w.tokens[s.token(m, head, true):]
		a.inValue = append(a.inValue, weigh(without[0]-highestWithout))
		a.inOwn = append(a.inOwn, weigh(without[0]-highest))
		a.inOthers = append(a.inOthers, weigh(with[0]-highest))
		a.value.add(without[1:], a.inValue[m])
		a.others.add(with[1:], a.inOthers[m])
	}
	return a
}

// poolBySums makes the summaries of a range of steps that are of one team.
func (w *worker) poolBySums(from, to int) {
	s := w.seats[from]
	for head := range heads {
		a := w.attend(s, head)
		for step := from; step < to; step++ {
			self := w.seats[step].self
			a.value.mean(features(w.judge.x, step, head, false))
			baseline := a.others
			baseline.add(w.tokens[s.token(self, head, true)+1:], -a.inOthers[self])
			baseline.add(w.tokens[s.token(self, head, false)+1:], a.inOwn[self])
			baseline.mean(features(w.judge.x, step, head, true))
		}
	}
}

// slope is a loss's gradient against a weighted sum, of which it saw the mean.
type slope weighted

// slopeOf returns that for a mean, its gradient, and the sum of its weights.
func slopeOf(mean, dMean []float32, weight float64) (s slope) {
	scale := 1 / weight
	for i, d := range dMean {
		s.features[i] = float64(d) * scale
		s.weight -= s.features[i] * float64(mean[i])
	}
	return s
}

func (s *slope) add(other *slope, sign float64) {
	s.weight += sign * other.weight
	for i, d := range other.features {
		s.features[i] += sign * d
	}
}

// toToken adds to the gradient of a token that had a weight in the sum.
func (w *worker) toToken(s *slope, at int, weight float64) {
	token, dToken := w.tokens[at+1:][:headFeatures], w.tokenizer.gradient[at+1:][:headFeatures]
	dWeight := s.weight
	for i, d := range s.features {
		dToken[i] += float32(weight * d)
		dWeight += d * float64(token[i])
	}
	w.tokenizer.gradient[at] += float32(weight * dWeight)
}

// poolBySumsBackward undoes poolBySums.
func (w *worker) poolBySumsBackward(from, to int, dSummaries []float32) {
	s := w.seats[from]
	for head := range heads {
		a := w.attend(s, head)
		var values, baselines slope
		w.ownSlopes = buffer.Zeros(w.ownSlopes, s.count)
		for step := from; step < to; step++ {
			self := w.seats[step].self
			value := slopeOf(features(w.judge.x, step, head, false), features(dSummaries, step, head, false), a.value.weight)
			weight := a.others.weight - a.inOthers[self] + a.inOwn[self]
			baseline := slopeOf(features(w.judge.x, step, head, true), features(dSummaries, step, head, true), weight)
			values.add(&value, 1)
			baselines.add(&baseline, 1)
			w.ownSlopes[self].add(&baseline, 1)
		}
		for m := range s.count {
			others := baselines
			others.add(&w.ownSlopes[m], -1)
			w.toToken(&values, s.token(m, head, false), a.inValue[m])
			w.toToken(&w.ownSlopes[m], s.token(m, head, false), a.inOwn[m])
			w.toToken(&others, s.token(m, head, true), a.inOthers[m])
		}
	}
}
