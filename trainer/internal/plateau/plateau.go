// Package plateau tells when a run that has no set length has stopped improving.
//
// The run then cools down: its schedules, which have stood still so far, run
// their course over a quarter as many steps again.
package plateau

// Measure is something that rises as a run improves.
type Measure struct {
	// Name is the same from one check to the next.
	Name  string
	Value float64
	// Margin is how far chance alone may have moved Value.
	Margin float64
	// Share is the least part of all gain so far that counts as a further one.
	Share float64
}

// Watch follows some measures. Checkpoints know its fields by their names.
type Watch struct {
	// First and Marks hold each measure's first value, and its value at its last real gain.
	First, Marks map[string]float64
	// GainAt is the step of the last real gain in any measure, and Gained says that there has been one.
	GainAt int64
	Gained bool
	// The cool-down goes from step From to step To. Both are 0 until it begins.
	From, To int64
}

// hopeFactor is how many times as patient a run is that has yet to gain anything: a rare reward takes long to find.
const hopeFactor = 6

// Note takes in the measures at a step.
func (w *Watch) Note(step int64, measures []Measure) {
	if w.Marks == nil {
		w.First, w.Marks = map[string]float64{}, map[string]float64{}
	}
	for _, m := range measures {
		mark, known := w.Marks[m.Name]
		if !known {
			w.First[m.Name], w.Marks[m.Name] = m.Value, m.Value
			continue
		}
		if m.Value > mark+max(m.Margin, m.Share*(mark-w.First[m.Name])) {
			w.Marks[m.Name] = m.Value
			w.GainAt, w.Gained = step, true
		}
	}
}

// Forget starts afresh at a step, as when the task has changed.
func (w *Watch) Forget(step int64) {
	w.First, w.Marks = nil, nil
	w.GainAt = step
}

// Flat reports whether the run has gone without a gain for patience steps, and for as long as it took to make the last.
func (w *Watch) Flat(step, patience int64) bool {
	if !w.Gained {
		patience *= hopeFactor
	}
	return step-w.GainAt >= max(patience, w.GainAt)
}

// Cool begins the cool-down at a step, unless it has begun. It ends by step limit.
func (w *Watch) Cool(step, limit int64) {
	if w.To == 0 {
		w.From, w.To = step, min(step+step/4+1, limit)
	}
}

// Progress returns how much of the cool-down is done, from 0 to 1.
func (w *Watch) Progress(step int64) float64 {
	if w.To <= w.From {
		return 0
	}
	return min(float64(step-w.From)/float64(w.To-w.From), 1)
}
