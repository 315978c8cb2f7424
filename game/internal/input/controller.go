package input

import (
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/agents"
)

// Controller is the agents.Policy of a person. A tap counts at the next
// decision, however short it was. Keys that are held together take turns within
// a branch, so that forward and left make a curve.
type Controller struct {
	Controls []Control

	behavior *agents.Behavior
	pointing bool
	picked   []int // for each branch, the action that was pointed at, or -1
	turn     int
	open     []int // scratch: the actions that take turns
}

// Control is one thing that a person can press.
type Control struct {
	Name string
	// Keys all press it. The first is the one to show.
	Keys []string
	// Button is its place on a gamepad, and so on a touch screen: an index of PadButtons, or more.
	Button int
	Held   bool

	tapped bool
	part   int     // of an action: a branch, or an axis after them
	value  float32 // the action's index in the branch, or the axis's sign
}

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
func NewController(b *agents.Behavior, person, people int, pointing bool) *Controller {
	c := &Controller{behavior: b, pointing: pointing, picked: slices.Repeat([]int{-1}, len(b.Branches))}
	add := func(name, key string, part int, value float32) {
		if key != "" {
			c.Controls = append(c.Controls, Control{Name: name, Keys: []string{canonical(key)}, part: part, value: value})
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
	c.bind(person, people)
	return c
}

// canonical returns a key's name as a Frame has it, given "w", "up" or "1" too.
func canonical(key string) string {
	for _, arrow := range arrows {
		if strings.EqualFold(key, arrow) || strings.EqualFold("Arrow"+key, arrow) {
			return arrow
		}
	}
	if len(key) == 1 && key[0] >= '0' && key[0] <= '9' {
		return "Digit" + key
	}
	return strings.ToUpper(key[:1]) + key[1:]
}

func (c *Controller) bind(person, people int) {
	hasLetters, hasArrows := slices.ContainsFunc(letters, c.Uses), slices.ContainsFunc(arrows, c.Uses)
	directions := arrows
	if hasLetters {
		directions = letters
	}
	buttons := slices.Clone(directions)
	for i := range c.Controls {
		control := &c.Controls[i]
		key := control.Keys[0]
		if !slices.Contains(buttons, key) {
			buttons = append(buttons, key)
		}
		button := slices.Index(buttons, key)
		other := button - len(directions)
		switch control.Button = button; {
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
		for pad := range Pads {
			if button < slices.Index(PadButtons[:], "Start") && (people == 1 || pad == person) {
				control.Keys = append(control.Keys, PadKey(pad, PadButtons[button]))
			}
		}
	}
}

// Uses reports whether a key presses one of the controls.
func (c *Controller) Uses(key string) bool {
	return slices.ContainsFunc(c.Controls, func(control Control) bool { return slices.Contains(control.Keys, key) })
}

// Read takes in a frame's keys. touched says whether a control's button on the screen is down.
func (c *Controller) Read(f *Frame, touched func(*Control) bool) {
	for i := range c.Controls {
		control := &c.Controls[i]
		onScreen := touched != nil && touched(control)
		control.tapped = control.tapped || anyOf(f.Pressed, control.Keys) || onScreen && !control.Held
		control.Held = anyOf(f.Held, control.Keys) || onScreen
	}
}

// Pick chooses an action of a branch for the next decision.
func (c *Controller) Pick(branch, action int) { c.picked[branch] = action }

// Release lets go of every key, and forgets the taps.
func (c *Controller) Release() {
	for i := range c.Controls {
		c.Controls[i].Held = false
	}
	c.forget()
}

func (c *Controller) forget() {
	for i := range c.Controls {
		c.Controls[i].tapped = false
	}
	for i := range c.picked {
		c.picked[i] = -1
	}
}

// Ready reports whether the seat's decision can be made. A turn-based game, one
// that decides on demand and has no action for doing nothing, waits for an allowed move.
func (c *Controller) Ready(s *agents.Seat) bool {
	if !c.behavior.OnDemand {
		return true
	}
	waits := false
	for part, branch := range c.behavior.Branches {
		if c.fresh(s, part) >= 0 {
			return true
		}
		waits = waits || c.pointing || idle(branch) < 0
	}
	if waits {
		c.forget() // a forbidden move must not be made once it is allowed
	}
	return !waits
}

func idle(branch agents.Branch) int {
	return slices.IndexFunc(branch, func(a agents.Action) bool { return a.Key == "" })
}

func allowed(s *agents.Seat, part, action int) bool {
	return action >= 0 && action < len(s.Behavior.Branches[part]) && (s.Allowed == nil || s.Allowed(part, action))
}

// fresh returns an allowed action that was picked or tapped since the last decision, or -1.
func (c *Controller) fresh(s *agents.Seat, part int) int {
	if allowed(s, part, c.picked[part]) {
		return c.picked[part]
	}
	for _, control := range c.Controls {
		if control.part == part && control.tapped && allowed(s, part, int(control.value)) {
			return int(control.value)
		}
	}
	return -1
}

// Decide sets the action of the batch's one seat.
func (c *Controller) Decide(b *agents.Batch) {
	s, action := b.Seats[0], b.Action(0)
	for part := range c.behavior.Branches {
		action[part], c.picked[part] = float32(c.choose(s, part)), -1
	}
	for i := range c.Controls {
		control := &c.Controls[i]
		if control.part < len(c.behavior.Branches) {
			// A tap that lost to another waits for the next decision.
			control.tapped = control.tapped && action[control.part] != control.value && allowed(s, control.part, int(control.value))
		} else if control.Held || control.tapped {
			action[control.part], control.tapped = action[control.part]+control.value, false
		}
	}
	c.turn++
}

func (c *Controller) choose(s *agents.Seat, part int) int {
	if action := c.fresh(s, part); action >= 0 {
		return action
	}
	c.open = c.open[:0]
	for _, control := range c.Controls {
		if control.part == part && control.Held && allowed(s, part, int(control.value)) {
			c.open = append(c.open, int(control.value))
		}
	}
	if branch := c.behavior.Branches[part]; len(c.open) == 0 {
		if allowed(s, part, idle(branch)) {
			return idle(branch)
		}
		// With no way to do nothing, opposite actions that take turns come closest.
		for action := range branch {
			if allowed(s, part, action) {
				c.open = append(c.open, action)
			}
		}
	}
	return c.open[c.turn%len(c.open)]
}
