package poca

import (
	"math"

	"github.com/gymkhana/gymkhana/internal/buffer"
)

// A summary holds each head's mean of the members' features, weighted by the
// softmax of their scores. Each step has two: one for its value, of the tokens
// without actions, and one for its baseline, in which all but its own have theirs.

// scoreRange is how far below the highest a score can count, which keeps weights clear of denormal numbers.
const scoreRange = 30

// seat places a step's team among the members. A step that only pads has none.
type seat struct{ first, count, self int }

// token returns where one head of a member's token starts: its score, then its features.
func (s seat) token(member, head int, withAction bool) int {
	row := 2 * (s.first + member)
	if withAction {
		row++
	}
	return row*tokenSize + head*(1+headFeatures)
}

// features returns one head's part of the value's or the baseline's row of a step, among summaries or their gradients.
func features(summaries []float32, step, head int, baseline bool) []float32 {
	row := 2 * step
	if baseline {
		row++
	}
	return summaries[row*summarySize+head*headFeatures:][:headFeatures]
}

// sameTeam returns how many of the seats, from the first on, are of one team.
func sameTeam(seats []seat) int {
	n := 1
	for n < len(seats) && seats[n].first == seats[0].first && seats[n].count == seats[0].count {
		n++
	}
	return n
}

// summarize makes the judge's inputs.
func (w *worker) summarize(large int) {
	w.judge.x = buffer.Zeros(w.judge.x, 2*len(w.seats)*summarySize)
	w.weights = w.weights[:0]
	for step := 0; step < len(w.seats); {
		s, end := w.seats[step], step+sameTeam(w.seats[step:])
		logSize := float32(math.Log(float64(max(s.count, 1))))
		if s.count >= large {
			w.poolBySums(step, end)
		}
		for ; step < end; step++ {
			w.judge.x[(2*step+1)*summarySize-1] = logSize
			w.judge.x[(2*step+2)*summarySize-1] = logSize
			if s.count < large {
				w.pool(step, false)
				w.pool(step, true)
			}
		}
	}
}

// summarizeBackward takes the gradient of the judge's inputs back to the tokens.
func (w *worker) summarizeBackward(dSummaries []float32, large int) {
	w.tokenizer.gradient = buffer.Zeros(w.tokenizer.gradient, len(w.tokens))
	weights := w.weights
	for step := 0; step < len(w.seats); {
		if w.seats[step].count >= large {
			end := step + sameTeam(w.seats[step:])
			w.poolBySumsBackward(step, end, dSummaries)
			step = end
			continue
		}
		weights = w.poolBackward(step, false, weights, dSummaries)
		weights = w.poolBackward(step, true, weights, dSummaries)
		step++
	}
}

// pool makes one summary, and appends the members' weights in it to w.weights.
func (w *worker) pool(step int, baseline bool) {
	s := w.seats[step]
	for head := range heads {
		token := func(member int) []float32 { return w.tokens[s.token(member, head, baseline && member != s.self):] }
		highest := float32(-math.MaxFloat32)
		for m := range s.count {
			highest = max(highest, token(m)[0])
		}
		var sum float32
		for m := range s.count {
			weight := float32(math.Exp(float64(max(token(m)[0]-highest, -scoreRange))))
			w.weights = append(w.weights, weight)
			sum += weight
		}
		weights, mean := w.weights[len(w.weights)-s.count:], features(w.judge.x, step, head, baseline)
		for m := range weights {
			weights[m] /= sum
			weight := weights[m]
			for i, feature := range token(m)[1:][:headFeatures] {
				mean[i] += weight * feature
			}
		}
	}
}

// poolBackward undoes pool, given the weights from its own on, and returns those after them.
func (w *worker) poolBackward(step int, baseline bool, weights, dSummaries []float32) []float32 {
	s := w.seats[step]
	for head := range heads {
		mean, dMean := features(w.judge.x, step, head, baseline), features(dSummaries, step, head, baseline)
		for m, weight := range weights[:s.count] {
			at := s.token(m, head, baseline && m != s.self)
			token, dToken := w.tokens[at+1:][:headFeatures], w.tokenizer.gradient[at+1:][:headFeatures]
			var dScore float32
			for i, d := range dMean {
				dToken[i] += weight * d
				dScore += d * (token[i] - mean[i])
			}
			w.tokenizer.gradient[at] += weight * dScore
		}
		weights = weights[s.count:]
	}
	return weights
}
