// Package curriculum sets a scene's parameters for each episode, and moves each
// through its lessons as the agents get better.
package curriculum

import (
	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/trainer/config"
)

// Curriculum is the lessons of one run.
type Curriculum struct {
	State
	parameters []config.Parameter
	all        []env.Param      // the game's
	values     []config.Sampler // for each of all
	window     map[string]int   // by behaviour: how many episodes a measure looks back on
}

// State is all that a curriculum needs to go on exactly.
type State struct {
	// Lessons and Smoothed are by parameter.
	Lessons  map[string]int
	Smoothed map[string]float64
	// Returns and Wins are by behaviour: its latest episodes' rewards, and its latest games as 1 or 0.
	Returns, Wins map[string][]float64
}

// Standing is how far a behaviour has come.
type Standing struct{ Progress, Rating float64 }

// Change is a parameter's move to its next lesson.
type Change struct {
	Parameter string
	Lesson    int
	Name      string
	// Reset asks for new rounds at once.
	Reset bool
}

// New starts each parameter at its first lesson.
func New(all []env.Param, parameters []config.Parameter) *Curriculum {
	c := &Curriculum{parameters: parameters, all: all, window: map[string]int{}}
	for _, p := range parameters {
		for _, lesson := range p.Lessons {
			if criteria := lesson.Criteria; criteria != nil {
				c.window[criteria.Behavior] = max(c.window[criteria.Behavior], criteria.MinLessonLength, 1)
			}
		}
	}
	c.Restore(State{})
	return c
}

// Restore takes over a State. Parameters that it lacks start at their first lesson.
func (c *Curriculum) Restore(state State) {
	c.State = State{map[string]int{}, map[string]float64{}, map[string][]float64{}, map[string][]float64{}}
	for _, p := range c.parameters {
		c.Lessons[p.Name], c.Smoothed[p.Name] = min(state.Lessons[p.Name], len(p.Lessons)-1), state.Smoothed[p.Name]
	}
	for behavior := range c.window {
		c.Returns[behavior], c.Wins[behavior] = state.Returns[behavior], state.Wins[behavior]
	}
	c.chooseValues()
}

func (c *Curriculum) chooseValues() {
	c.values = c.values[:0]
	for _, param := range c.all {
		value := config.Sampler{Value: param.Default}
		for _, p := range c.parameters {
			if p.Name == param.Name {
				value = p.Lessons[c.Lessons[p.Name]].Value
			}
		}
		c.values = append(c.values, value)
	}
}

// Sample draws the parameters of an episode. Many threads may call it at once.
func (c *Curriculum) Sample(values []float64, r *geom.Rand) {
	for i := range c.values {
		values[i] = c.values[i].Sample(r)
	}
}

// Record notes the episodes and games that a behaviour finished in the last rollouts.
func (c *Curriculum) Record(behavior string, returns, wins []float64) {
	if window := c.window[behavior]; window > 0 {
		c.Returns[behavior] = appendLatest(c.Returns[behavior], returns, window)
		c.Wins[behavior] = appendLatest(c.Wins[behavior], wins, window)
	}
}

// appendLatest keeps all that is new, since it came about at once, and enough of the old to fill the window.
func appendLatest(old, latest []float64, window int) []float64 {
	if len(latest) == 0 {
		return old
	}
	kept := copy(old, old[max(len(old)-max(window-len(latest), 0), 0):])
	return append(old[:kept], latest...)
}

// Advance moves on each parameter whose lesson is complete, and appends the moves to changes.
func (c *Curriculum) Advance(changes []Change, standing func(behavior string) Standing) []Change {
	before := len(changes)
	for _, p := range c.parameters {
		lesson := c.Lessons[p.Name]
		criteria := p.Lessons[lesson].Criteria
		if criteria != nil && c.met(p.Name, criteria, standing(criteria.Behavior)) {
			c.Lessons[p.Name]++
			changes = append(changes, Change{p.Name, lesson + 1, p.Lessons[lesson+1].Name, criteria.RequireReset})
		}
	}
	if len(changes) > before {
		clear(c.Returns)
		clear(c.Wins)
		c.chooseValues()
	}
	return changes
}

func (c *Curriculum) met(parameter string, criteria *config.Criteria, now Standing) bool {
	held := c.Returns[criteria.Behavior]
	if criteria.Measure == config.MeasureWinRate {
		held = c.Wins[criteria.Behavior]
	}
	switch {
	case len(held) < criteria.MinLessonLength:
		return false
	case criteria.Measure == config.MeasureProgress:
		return now.Progress > criteria.Threshold
	case criteria.Measure == config.MeasureRating:
		return now.Rating > criteria.Threshold
	case len(held) == 0:
		return false
	}
	var sum float64
	for _, x := range held {
		sum += x
	}
	mean := sum / float64(len(held))
	if criteria.SignalSmoothing {
		mean = 0.25*c.Smoothed[parameter] + 0.75*mean
		c.Smoothed[parameter] = mean
	}
	return mean > criteria.Threshold
}
