// Package keep decides which of its models a run keeps, and when it can afford to save.
package keep

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// spans is the most equal spans that a run is cut into. It keeps the first model of each. When it
// outgrows them they merge in pairs, so there are at least half as many, however long it goes on.
// As most is learnt early, it also keeps the first model past a half and a quarter of the first span.
const spans = 12

// Schedule is a behaviour's checkpoint_interval and keep_checkpoints.
type Schedule struct {
	Interval int64
	Keep     int // 0 keeps all
}

// Model is a model that is kept. Checkpoints store it by its field names.
type Model struct {
	// Steps are those of all behaviours.
	Steps int64
	// Scheduled lists the behaviours that had just passed a multiple of their interval.
	Scheduled []string
}

// Models chooses the models that a run keeps: some from all along it, those that ML-Agents
// would keep, and the one at which it stopped. A stop on the way changes nothing later.
type Models struct {
	// Kept has the earliest first.
	Kept []Model

	schedules map[string]Schedule
	stepsOf   map[string]int64 // as last offered
	next      int64
}

// NewModels goes on from the models kept so far, with each behaviour at the given step.
func NewModels(kept []Model, schedules map[string]Schedule, stepsOf map[string]int64) *Models {
	return &Models{Kept: kept, schedules: schedules, stepsOf: stepsOf}
}

// MayWant reports whether a model of this step is worth offering. It is quick.
func (m *Models) MayWant(steps int64) bool { return steps >= m.next }

// Offer reports whether the model of this moment is a new one to keep, and drops from Kept those that it displaces.
func (m *Models) Offer(stepsOf map[string]int64, stopping bool) bool {
	var model Model
	untilScheduled := int64(math.MaxInt64)
	for _, behavior := range slices.Sorted(maps.Keys(stepsOf)) {
		steps, interval := stepsOf[behavior], m.schedules[behavior].Interval
		model.Steps += steps
		if steps/interval > m.stepsOf[behavior]/interval {
			model.Scheduled = append(model.Scheduled, behavior)
		}
		untilScheduled = min(untilScheduled, interval-steps%interval)
	}
	span := spanAt(model.Steps)
	m.stepsOf = stepsOf
	m.next = model.Steps + min(untilScheduled, span-model.Steps%span)

	if len(m.Kept) > 0 {
		last := m.Kept[len(m.Kept)-1].Steps
		wanted := stopping || model.Scheduled != nil || startsSpan(last, model.Steps, span)
		if model.Steps == last || !wanted {
			return false
		}
	}
	m.Kept = append(m.Kept, model)
	m.thin(span)
	return true
}

// spanAt returns the length of the spans of a run that has come this far.
func spanAt(steps int64) int64 {
	span := int64(1)
	for steps/span >= spans {
		span *= 2
	}
	return span
}

// startsSpan reports whether a span, or a later part of the first one, begins between two steps.
func startsSpan(before, steps, span int64) bool {
	passes := func(mark int64) bool { return before < mark && mark <= steps }
	return steps/span > before/span || passes(span/2) || passes(span/4)
}

func (m *Models) thin(span int64) {
	var kept []Model
	later := map[string]int{} // how many scheduled models each behaviour has after this one
	for i, model := range slices.Backward(m.Kept) {
		needed := i == 0 || i == len(m.Kept)-1 || startsSpan(m.Kept[i-1].Steps, model.Steps, span)
		for _, behavior := range model.Scheduled {
			keep := m.schedules[behavior].Keep
			if keep == 0 || later[behavior] < keep {
				needed = true
			}
			later[behavior]++
		}
		if needed {
			kept = append(kept, model)
		}
	}
	slices.Reverse(kept)
	m.Kept = kept
}

// Has reports whether the model of a step is kept.
func (m *Models) Has(steps int64) bool {
	_, found := slices.BinarySearchFunc(m.Kept, steps, func(model Model, steps int64) int { return cmp.Compare(model.Steps, steps) })
	return found
}
