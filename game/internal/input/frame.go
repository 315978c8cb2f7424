// Package input turns keys, gamepads and pointers into an agent's actions. It
// knows no window: whoever has one fills a [Frame].
package input

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
)

// Frame is what people did since the frame before. Places are in pixels.
type Frame struct {
	// Held and Pressed list the keys that are down, and those that went down, even
	// if they are up again. Keys go by their place on a US keyboard, as in "W" and
	// "ArrowUp"; see PadKey for a gamepad's.
	Held, Pressed []string
	// Sticks holds each gamepad's left and right stick, from -1 to 1 with y down.
	Sticks [Pads][2]geom.Vec
	// Cursor is where the mouse is.
	Cursor geom.Vec
	// Touches are the fingers on the screen, and the mouse while its button is down.
	Touches []geom.Vec
	// Taps are where a touch ended that had hardly moved.
	Taps []geom.Vec
	// Scroll is how far the wheel or a dragging touch moves a page up.
	Scroll float64
	// Touchscreen is set on a device that is worked by finger.
	Touchscreen bool
	Unfocused   bool
	Dropped     []File

	strokes []stroke
}

// File is a file that was dropped on the window, or why it could not be read.
type File struct {
	Name string
	Data []byte
	Err  error
}

// CheckSize refuses a file that is too large to be worth reading.
func CheckSize(bytes int64) error {
	if bytes > agents.MaxModelBytes {
		return fmt.Errorf("a model or a replay has at most %d MB", agents.MaxModelBytes>>20)
	}
	return nil
}

// Pads is the number of gamepads that are read.
const Pads = 4

// PadButtons names a gamepad's directions, then its buttons.
var PadButtons = [...]string{"Up", "Left", "Down", "Right", "A", "B", "X", "Y", "Start", "Back"}

// The places of the directions among PadButtons, and their number.
const (
	Up = iota
	Left
	Down
	Right
	Directions
)

// Ways has the unit vector of each direction, with y down.
var Ways = [Directions]geom.Vec{{Y: -1}, {X: -1}, {Y: 1}, {X: 1}}

// PadKey returns the key that stands for one of PadButtons on a gamepad, counted from 0.
func PadKey(pad int, button string) string { return "Pad" + strconv.Itoa(pad) + button }

// Hit reports whether any of the keys went down.
func (f *Frame) Hit(keys ...string) bool { return anyOf(f.Pressed, keys) }

// Modified reports whether a key is held that makes the others the system's shortcuts.
func (f *Frame) Modified() bool { return anyOf(f.Held, []string{"Control", "Alt", "Meta"}) }

func anyOf(list, keys []string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return slices.Contains(list, key) })
}

// Next empties the frame for the next one.
func (f *Frame) Next() {
	f.Held, f.Pressed, f.Touches, f.Taps = f.Held[:0], f.Pressed[:0], f.Touches[:0], f.Taps[:0]
	f.Sticks, f.Scroll, f.Dropped = [Pads][2]geom.Vec{}, 0, nil
}

// Contact is a finger on the screen or the mouse with its button down. Its ID lasts until it lifts.
type Contact struct {
	ID int
	At geom.Vec
	// Cancelled marks the last frame of a touch that the system took over. It makes no tap.
	Cancelled bool
}

type stroke struct {
	Contact
	start   geom.Vec
	dragged bool
}

// Track sets Touches, Taps and Scroll from the contacts of this frame. One that
// strays further than slack from its start is a drag, and no tap.
func (f *Frame) Track(contacts []Contact, slack float64) {
	f.strokes = slices.DeleteFunc(f.strokes, func(s stroke) bool {
		lifted := !slices.ContainsFunc(contacts, func(c Contact) bool { return c.ID == s.ID })
		if lifted && !s.dragged {
			f.Taps = append(f.Taps, s.At)
		}
		return lifted
	})
	for _, c := range contacts {
		if c.Cancelled {
			f.strokes = slices.DeleteFunc(f.strokes, func(s stroke) bool { return s.ID == c.ID })
			continue
		}
		f.Touches = append(f.Touches, c.At)
		i := slices.IndexFunc(f.strokes, func(s stroke) bool { return s.ID == c.ID })
		if i < 0 {
			f.strokes = append(f.strokes, stroke{Contact: c, start: c.At})
			continue
		}
		s := &f.strokes[i]
		s.dragged = s.dragged || c.At.Dist(s.start) > slack
		if s.dragged {
			f.Scroll += s.At.Y - c.At.Y
		}
		s.At = c.At
	}
}
