package agents

import (
	"fmt"
	"slices"

	"github.com/gymkhana/gymkhana/internal/policy"
	"github.com/gymkhana/gymkhana/sensors"
)

// Layout says what a behaviour observes and does.
type Layout struct {
	Sensors []sensors.Spec `json:"sensors"`
	// Branches holds the names of each branch's actions.
	Branches [][]string `json:"branches,omitempty"`
	Axes     []string   `json:"axes,omitempty"`
}

// ObservationSize returns how many numbers one observation has.
func (l *Layout) ObservationSize() int {
	size := 0
	for _, s := range l.Sensors {
		size += s.Size()
	}
	return size
}

// ActionSize returns how many numbers one action has: the chosen index for each
// branch, then the value of each axis.
func (l *Layout) ActionSize() int { return len(l.Branches) + len(l.Axes) }

// Choices returns the number of actions in all branches together, which is the size of a mask.
func (l *Layout) Choices() int {
	size := 0
	for _, branch := range l.Branches {
		size += len(branch)
	}
	return size
}

func (l *Layout) space() *policy.Space {
	s := &policy.Space{Choices: l.Choices(), Axes: len(l.Axes)}
	for _, branch := range l.Branches {
		s.Branches = append(s.Branches, len(branch))
	}
	return s
}

// Fits returns an error that names the first difference from the scene's layout.
func (l *Layout) Fits(scene *Layout) error {
	for i := range max(len(l.Sensors), len(scene.Sensors)) {
		has, wanted := l.describeSensor(i), scene.describeSensor(i)
		if has != wanted {
			return fmt.Errorf("its sensor %d is %s, but the scene's is %s", i, has, wanted)
		}
	}
	if !slices.EqualFunc(l.Branches, scene.Branches, slices.Equal) {
		return fmt.Errorf("its actions are %q, but the scene's are %q", l.Branches, scene.Branches)
	}
	if !slices.Equal(l.Axes, scene.Axes) {
		return fmt.Errorf("its axes are %q, but the scene's are %q", l.Axes, scene.Axes)
	}
	return nil
}

func (l *Layout) describeSensor(i int) string {
	if i >= len(l.Sensors) {
		return "absent"
	}
	return l.Sensors[i].String()
}
