package canvas

import "math"

// Animation is a series of sprites, such as some of those from a [Sheet].
// It keeps no clock, so all copies of a scene can share it.
type Animation struct {
	Frames []*Sprite
	// Seconds is how long each frame is shown. Frames past its end last as long as the
	// last that it gives, so one number does for all. If it is empty, each lasts 0.1.
	Seconds []float64
	// Once makes the animation stop on its last frame. Otherwise it loops.
	Once bool
}

// Duration returns how many seconds one run of the animation takes.
func (a Animation) Duration() float64 {
	var total float64
	for i := range a.Frames {
		total += a.secondsOf(i)
	}
	return total
}

// At returns the frame to show some seconds after the start, or nil if there are no frames.
func (a Animation) At(seconds float64) *Sprite {
	if len(a.Frames) == 0 {
		return nil
	}
	if !a.Once {
		seconds = math.Mod(seconds, a.Duration())
	}
	for i, frame := range a.Frames {
		seconds -= a.secondsOf(i)
		if !(seconds >= 0) {
			return frame
		}
	}
	return a.Frames[len(a.Frames)-1]
}

func (a Animation) secondsOf(frame int) float64 {
	if len(a.Seconds) == 0 {
		return 0.1
	}
	return a.Seconds[min(frame, len(a.Seconds)-1)]
}
