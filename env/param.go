package env

import (
	"math"
	"strconv"
)

// Param is a number that is set from outside the game.
type Param struct {
	Name, About string
	Default     float64
	// Min and Max bound the value, unless both are zero.
	Min, Max float64
	// Choices names the values 0, 1, 2 and so on, and allows no others.
	Choices []string
	// Whole allows only whole numbers.
	Whole bool
	// Fixed parameters are read when a copy is built, where they may change the agents
	// and their sensors. They stay the same for a whole run, and a model stores them.
	Fixed bool
	// Shaping marks a parameter that only helps training along, such as a reward
	// for coming closer. A run is evaluated with it at its default.
	Shaping bool
}

// Range returns the least and the greatest value allowed.
func (p Param) Range() (low, high float64) {
	switch {
	case p.Choices != nil:
		return 0, float64(len(p.Choices) - 1)
	case p.Min == 0 && p.Max == 0:
		return -math.MaxFloat64, math.MaxFloat64
	}
	return p.Min, p.Max
}

// Clamp returns the allowed value nearest to value.
func (p Param) Clamp(value float64) float64 {
	if p.Whole || p.Choices != nil {
		value = math.Round(value)
	}
	low, high := p.Range()
	return min(max(value, low), high)
}

// Format returns a value as users write it.
func (p Param) Format(value float64) string {
	if p.Choices != nil {
		return p.Choices[int(p.Clamp(value))]
	}
	return strconv.FormatFloat(value, 'g', -1, 64)
}
