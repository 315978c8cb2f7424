package studies

import (
	"cmp"
	"slices"
)

func (t *trial) scored() bool { return t.Model != "" && t.Failure == "" }

func (e *entry) failures() (count int) {
	for _, t := range e.Trials {
		if t.Failure != "" {
			count++
		}
	}
	return count
}

// score is the mean of the trials that have one, with its interval over the seeds or, given one seed, over the episodes.
func (e *entry) score() (score Score, ok bool) {
	var means []float64
	for _, t := range e.Trials {
		if t.scored() {
			score = t.Score
			means = append(means, t.Score.Mean)
		}
	}
	if len(means) > 1 {
		score = meanOf(means)
	}
	return score, means != nil
}

// reached returns how many of the trials reached the target, and the mean of their steps.
func (e *entry) reached() (count int, steps float64) {
	for _, t := range e.Trials {
		if t.ReachedAt > 0 && t.scored() {
			count++
			steps += float64(t.ReachedAt)
		}
	}
	return count, steps / float64(max(count, 1))
}

// ranked puts the best first: the fewest failures; then those that reach a target on the most
// seeds, and in the fewest steps; then those that a search took furthest; then the highest score.
func ranked(entries []*entry) []*entry {
	return slices.SortedStableFunc(slices.Values(entries), func(a, b *entry) int {
		scoreA, okA := a.score()
		scoreB, okB := b.score()
		if okA != okB && a.failures() == b.failures() { // one has yet to start
			return b.Part - a.Part
		}
		reachedA, stepsA := a.reached()
		reachedB, stepsB := b.reached()
		return cmp.Or(
			a.failures()-b.failures(),
			reachedB-reachedA,
			cmp.Compare(stepsA, stepsB),
			len(b.Curve)-len(a.Curve),
			cmp.Compare(scoreB.Mean, scoreA.Mean),
		)
	})
}

// winner returns the best entry, in a chain the last that has a model, and its best trial. Both are nil if all failed.
func (s *spec) winner(st *state) (*entry, *trial) {
	order := ranked(st.Entries)
	if s.Kind == chain {
		order = slices.Clone(st.Entries)
		slices.Reverse(order)
	}
	for _, e := range order {
		var best *trial
		for _, t := range e.Trials {
			if t.scored() && (best == nil || t.beats(best)) {
				best = t
			}
		}
		if best != nil {
			return e, best
		}
	}
	return nil, nil
}

func (t *trial) beats(other *trial) bool {
	if (t.ReachedAt > 0) != (other.ReachedAt > 0) {
		return t.ReachedAt > 0
	}
	return t.Score.Mean > other.Score.Mean
}
