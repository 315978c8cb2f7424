package match

import (
	"slices"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/game/internal/input"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
)

// People returns the seats that people fill.
func (m *Match) People() (seats []Seat) {
	for _, s := range m.Seats {
		if s.Controller != nil {
			seats = append(seats, s)
		}
	}
	return seats
}

// Uses reports whether a key is one of a person's controls.
func (m *Match) Uses(key string) bool {
	return slices.ContainsFunc(m.Seats, func(s Seat) bool { return s.Controller != nil && s.Controller.Uses(key) })
}

// Point hands people what a frame's pointers pick and aim at. c has the scene's camera, as Draw leaves it.
func (m *Match) Point(c *canvas.Canvas, f *input.Frame) {
	m.guard(func() {
		m.pick(c, f)
		m.aim(c, f)
	})
}

// pick hands a tap on the scene to the people whose turn it may be.
func (m *Match) pick(c *canvas.Canvas, f *input.Frame) {
	picker, ok := m.World.Scene().(scenes.Picker)
	if !ok {
		return
	}
	for _, tap := range f.Taps {
		for _, s := range m.People() {
			if !c.Shown().Contains(tap) || s.Behavior.OnDemand && !s.Deciding() {
				continue
			}
			if branch, action, ok := picker.Pick(&s.Agent, c.FromPixels(tap)); ok {
				s.Controller.Pick(branch, action)
			}
		}
	}
}

// pointer is where the first person aims, in pixels.
type pointer struct {
	at     geom.Vec
	cursor geom.Vec // where the mouse was a frame ago
	active bool     // it has moved since a right stick last did
}

// aim follows the mouse, or a finger on the scene.
func (m *Match) aim(c *canvas.Canvas, f *input.Frame) {
	aimer, ok := m.World.Scene().(scenes.Aimer)
	if !ok || !m.HasPeople() {
		return
	}
	p := &m.pointer
	if f.Cursor != p.cursor && !f.Touchscreen {
		p.at, p.active = f.Cursor, true
	}
	p.cursor = f.Cursor
	for _, touch := range f.Touches {
		if c.Shown().Contains(touch) {
			p.at, p.active = touch, true
		}
	}
	if f.Sticks[0][1].Len() > input.DeadZone {
		p.active = false
	}
	first, at := m.People()[0], c.FromPixels(p.at)
	first.Controller.Aim = nil
	if p.active {
		first.Controller.Aim = func(axes []float64) { aimer.Aim(&first.Agent, at, axes) }
	}
}
