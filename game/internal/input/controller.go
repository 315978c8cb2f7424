package input

import (
	"math"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/players"
	"github.com/gymkhana/gymkhana/internal/seats"
)

// Controller decides for a person. A tap counts at the next
// decision, however short it was. Keys that are held together take turns within
// a branch, so that forward and left make a curve.
type Controller struct {
	Controls []Control
	// Aim, unless nil, has the last word on the axes.
	Aim func(axes []float64)

	behavior *agents.Behavior
	pointing bool
	picked   []int // for each branch, the action that was pointed at, or -1
	turn     int
	open     []int // scratch: the actions that take turns

	pads    []int // the gamepads that are this person's
	sticks  []stick
	axes    []float64 // scratch
	changed bool      // a control has gone down or up since the last decision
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

// Shown returns the control's keys that are not a gamepad's.
func (c *Control) Shown() []string {
	return slices.DeleteFunc(slices.Clone(c.Keys), func(key string) bool { return strings.HasPrefix(key, "Pad") })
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
		held := anyOf(f.Held, control.Keys) || onScreen
		control.tapped = control.tapped || anyOf(f.Pressed, control.Keys) || onScreen && !control.Held
		c.changed = c.changed || control.tapped || held != control.Held
		control.Held = held
	}
	for i := range c.sticks {
		c.sticks[i].read(f, c.pads)
	}
}

// Pick chooses an action of a branch for the next decision.
func (c *Controller) Pick(branch, action int) {
	c.picked[branch], c.changed = action, true
}

// Release lets go of every key, and forgets the taps.
func (c *Controller) Release() {
	for i := range c.Controls {
		c.changed = c.changed || c.Controls[i].Held
		c.Controls[i].Held = false
	}
	for i := range c.sticks {
		c.sticks[i].value = 0
	}
	c.Aim = nil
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
func (c *Controller) Ready(s *seats.Seat) bool {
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

func allowed(s *seats.Seat, part, action int) bool {
	return action >= 0 && action < len(s.Behavior.Branches[part]) && (s.Allowed == nil || s.Allowed(part, action))
}

// fresh returns an allowed action that was picked or tapped since the last decision, or -1.
func (c *Controller) fresh(s *seats.Seat, part int) int {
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

// Policy returns the policy with which the controller fills a seat.
func (c *Controller) Policy(s *seats.Seat) players.Policy { return seated{c, s} }

type seated struct {
	controller *Controller
	seat       *seats.Seat
}

func (p seated) Decide(b *players.Batch) { p.controller.decide(p.seat, b.Action(0)) }

func (c *Controller) decide(s *seats.Seat, action []float32) {
	for part := range c.behavior.Branches {
		action[part], c.picked[part] = float32(c.choose(s, part)), -1
	}
	c.writeAxes(action)
	c.changed = false
	for i := range c.Controls {
		control := &c.Controls[i]
		c.changed = c.changed || control.tapped && !control.Held
		// A tap that lost to another of its branch waits for the next decision.
		lost := control.part < len(c.behavior.Branches) && action[control.part] != control.value
		control.tapped = control.tapped && lost && allowed(s, control.part, int(control.value))
	}
	c.turn++
}

// Steer changes a seat's action between decisions, if it may be and the person wants something else.
func (c *Controller) Steer(s *seats.Seat) {
	if !s.MaySteer() {
		return
	}
	action := slices.Clone(s.LastAction())
	if c.changed {
		c.decide(s, action)
	} else {
		c.writeAxes(action) // keys that take turns do so at decisions
	}
	if !slices.Equal(action, s.LastAction()) {
		s.Steer(action)
	}
}

// writeAxes sets an action's axes to what the keys, the sticks and the pointer make of them.
func (c *Controller) writeAxes(action []float32) {
	clear(c.axes)
	for _, control := range c.Controls {
		axis := control.part - len(c.behavior.Branches)
		if axis >= 0 && (control.Held || control.tapped) {
			c.axes[axis] += float64(control.value)
		}
	}
	for i, s := range c.sticks {
		if s.value != 0 { // a stick that is pushed far also presses its direction's key
			c.axes[i] = s.value
		}
	}
	if c.Aim != nil {
		c.Aim(c.axes)
	}
	for i, value := range c.axes {
		if math.IsNaN(value) {
			value = 0
		}
		action[len(c.behavior.Branches)+i] = float32(min(max(value, -1), 1))
	}
}

func (c *Controller) choose(s *seats.Seat, part int) int {
	fresh := c.fresh(s, part)
	if fresh >= 0 {
		return fresh
	}
	c.open = c.open[:0]
	for _, control := range c.Controls {
		if control.part == part && control.Held && allowed(s, part, int(control.value)) {
			c.open = append(c.open, int(control.value))
		}
	}
	if len(c.open) == 0 {
		branch := c.behavior.Branches[part]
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
