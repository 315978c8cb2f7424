package agents

import (
	"fmt"
	"slices"

	"github.com/gymkhana/gymkhana/sensors"
)

// Behavior is a kind of agent: what it can do and how often it decides. Agents
// of one behaviour have the same sensors, and share one network.
type Behavior struct {
	// Name picks the behaviour's settings in a config and its network in a model.
	Name string
	// Branches are the discrete choices. Each decision picks one action from each.
	Branches []Branch
	// Axes are the continuous choices. Each decision sets each from -1 to 1.
	Axes []Axis
	// DecisionPeriod is the number of ticks from one decision to the next, during
	// which the action repeats. Zero means every tick.
	DecisionPeriod int
	// OnDemand turns the period off: an agent decides only after RequestDecision.
	OnDemand bool
}

// Branch is a set of actions that exclude each other. At the keyboard, the
// first action without a Key is taken while no key is down.
type Branch []Action

// Action is one discrete choice.
type Action struct {
	Name string
	// Key is the default key, named by its place on a US keyboard: "W", "Space".
	Key string
}

// Axis is one continuous choice.
type Axis struct {
	Name string
	// Less and More are the default keys for -1 and +1.
	Less, More string
}

// Layout says what a behaviour observes and does.
type Layout struct {
	Sensors []sensors.Spec `json:"sensors"`
	// Branches holds the names of each branch's actions.
	Branches [][]string `json:"branches,omitempty"`
	Axes     []string   `json:"axes,omitempty"`
}

func newLayout(b *Behavior, senses []sensors.Sensor) *Layout {
	var l Layout
	for _, s := range senses {
		l.Sensors = append(l.Sensors, s.Spec())
	}
	for _, branch := range b.Branches {
		var names []string
		for _, action := range branch {
			names = append(names, action.Name)
		}
		l.Branches = append(l.Branches, names)
	}
	for _, axis := range b.Axes {
		l.Axes = append(l.Axes, axis.Name)
	}
	return &l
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

// PolicySize returns how many outputs a network needs: a logit for each choice,
// a mean for each axis, then the logarithm of each axis's deviation.
func (l *Layout) PolicySize() int { return l.Choices() + 2*len(l.Axes) }

// Fits returns an error that names the first difference from the scene's layout.
func (l *Layout) Fits(scene *Layout) error {
	for i := range max(len(l.Sensors), len(scene.Sensors)) {
		if has, wanted := l.describeSensor(i), scene.describeSensor(i); has != wanted {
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
