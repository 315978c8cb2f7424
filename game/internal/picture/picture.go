// Package picture writes a match as a PNG or a GIF, with no display.
package picture

import (
	"fmt"
	"image"
	"image/png"
	"io"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/game/internal/match"
	"github.com/gymkhana/gymkhana/game/internal/ui"
	"github.com/gymkhana/gymkhana/internal/reel"
)

const (
	frameDelay   = 4 // hundredths of a second
	frameSeconds = frameDelay / 100.0
)

// Options says which part of a match is shown, and how.
type Options struct {
	// Width is in pixels. The height follows from the scene.
	Width int
	// Start is the moment of a PNG and of a GIF's first frame, in seconds of the match.
	Start float64
	// Seconds is the length of a GIF, unless the match ends sooner. It shows Speed times as much of the match.
	Seconds, Speed float64
	// Vision adds what the first model sees.
	Vision bool
}

// camera paints a match's frames.
type camera struct {
	*ui.Broadcast
	canvas  canvas.Canvas
	picture *image.RGBA
}

func newCamera(m *match.Match, o Options) *camera {
	c := &camera{Broadcast: ui.NewBroadcast(m, o.Vision)}
	width, height := c.Size(o.Width)
	c.picture = image.NewRGBA(image.Rect(0, 0, width, height))
	for left := o.Start; left > 0 && !m.Over(); left -= frameSeconds {
		c.Advance(min(left, frameSeconds))
	}
	return c
}

func (c *camera) shoot() *image.RGBA {
	c.canvas.Begin(float64(c.picture.Rect.Dx()), float64(c.picture.Rect.Dy()))
	c.Draw(&c.canvas)
	c.canvas.Paint(c.picture)
	return c.picture
}

// PNG plays a match up to a moment, and writes its picture.
func PNG(w io.Writer, m *match.Match, o Options) error {
	return png.Encode(w, newCamera(m, o).shoot())
}

// GIF plays a match, and writes it as an animation that loops.
func GIF(w io.Writer, m *match.Match, o Options) error {
	c := newCamera(m, o)
	size, frames := c.picture.Rect.Size(), max(o.Seconds/frameSeconds, 1)
	most := reel.MostPixels / float64(size.X*size.Y)
	if frames > most {
		return fmt.Errorf("a GIF of %d x %d can last %.0f seconds at most: make it shorter or narrower", size.X, size.Y, most*frameSeconds)
	}
	var animation reel.Reel
	for after := 0.0; animation.Len() < int(frames+0.5) && after < 1; c.Advance(frameSeconds * o.Speed) {
		animation.Add(c.shoot(), frameDelay)
		if m.Over() {
			after += frameSeconds
		}
	}
	return animation.Encode(w)
}
