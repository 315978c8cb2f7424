package input

import (
	"fmt"
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/keys"
)

var (
	letters = []string{"W", "A", "S", "D"}
	arrows  = []string{"ArrowUp", "ArrowLeft", "ArrowDown", "ArrowRight"}
	// besideArrows stand in for the second person's other keys.
	besideArrows = []string{"Enter", "ShiftRight", "Slash", "Period", "Comma"}
)

// NewController returns the controller of one of several people, counted from
// 0. One alone has the scene's keys, the arrows and every gamepad. Of several,
// the first has the letters, the second the arrows, and each a gamepad.
// pointing says that the scene's actions can be picked by pointer.
func NewController(b *agents.Behavior, person, people int, pointing bool) (*Controller, error) {
	c := &Controller{behavior: b, pointing: pointing, picked: slices.Repeat([]int{-1}, len(b.Branches)), axes: make([]float64, len(b.Axes))}
	add := func(name, key string, part int, value float32) {
		if key != "" {
			c.Controls = append(c.Controls, Control{Name: name, Keys: []string{key}, part: part, value: value})
		}
	}
	for part, branch := range b.Branches {
		for i, action := range branch {
			add(action.Name, action.Key, part, float32(i))
		}
	}
	for i, axis := range b.Axes {
		add(axis.Name+" −", axis.Less, len(b.Branches)+i, -1)
		add(axis.Name+" +", axis.More, len(b.Branches)+i, 1)
	}
	for _, control := range c.Controls {
		key, err := keys.Find(control.Keys[0])
		if err != nil {
			return nil, fmt.Errorf("behaviour %s, action %q: %w", b.Name, control.Name, err)
		}
		control.Keys[0] = key
	}
	for pad := range Pads {
		if people == 1 || pad == person {
			c.pads = append(c.pads, pad)
		}
	}
	c.bindKeys(person, people)
	c.bindSticks()
	return c, nil
}

func (c *Controller) bindKeys(person, people int) {
	hasLetters, hasArrows := slices.ContainsFunc(letters, c.Uses), slices.ContainsFunc(arrows, c.Uses)
	buttons := slices.Clone(arrows)
	if hasLetters {
		buttons = slices.Clone(letters)
	}
	for i := range c.Controls {
		control := &c.Controls[i]
		key := control.Keys[0]
		if !slices.Contains(buttons, key) {
			buttons = append(buttons, key)
		}
		button := slices.Index(buttons, key)
		control.Button = button
		other := button - Directions
		switch {
		case other < 0 && people == 1 && hasLetters != hasArrows:
			control.Keys = []string{letters[button], arrows[button]}
		case other < 0 && person == 0:
			control.Keys[0] = letters[button]
		case other < 0 && person == 1:
			control.Keys[0] = arrows[button]
		case person == 1 && other < len(besideArrows):
			control.Keys[0] = besideArrows[other]
		case person > 0:
			control.Keys = nil
		}
		for _, pad := range c.pads {
			if button < slices.Index(PadButtons[:], "Start") {
				control.Keys = append(control.Keys, PadKey(pad, PadButtons[button]))
			}
		}
	}
}

// DeadZone is how far a stick may rest off its centre.
const DeadZone = 0.15

// stick is the part of a gamepad's stick that moves one axis.
type stick struct {
	side  int      // 0 for the left stick
	way   geom.Vec // toward +1; zero if no stick is left for the axis
	value float64
}

// bindSticks gives the left stick to the axes whose keys are directions, and the right one to the first two others.
func (c *Controller) bindSticks() {
	spare := []geom.Vec{Ways[Right], Ways[Up]}
	for axis := range c.axes {
		var s stick
		for _, control := range c.Controls {
			if control.part == len(c.behavior.Branches)+axis && control.Button < Directions {
				s.way = Ways[control.Button].Scale(float64(control.value))
			}
		}
		if s.way == (geom.Vec{}) && len(spare) > 0 {
			s.side, s.way, spare = 1, spare[0], spare[1:]
		}
		c.sticks = append(c.sticks, s)
	}
}

// read rises from 0 at the edge of the dead zone, and keeps the stick's direction.
func (s *stick) read(f *Frame, pads []int) {
	s.value = 0
	for _, pad := range pads {
		push := f.Sticks[pad][s.side]
		if push.Len() > DeadZone {
			s.value += push.Unit().Dot(s.way) * (push.Len() - DeadZone) / (1 - DeadZone)
		}
	}
}
