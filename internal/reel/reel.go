// Package reel gathers pictures into an animated GIF.
package reel

import (
	"image"
	"image/gif"
	"io"
)

// MostPixels bounds a GIF, all of whose frames are in memory at once.
const MostPixels = 1 << 30

// Reel is a GIF in the making. Its zero value has no frames.
type Reel struct {
	animation gif.GIF
	before    *image.RGBA
}

// Add appends a picture of the first one's size, shown for some hundredths of a second.
func (r *Reel) Add(picture *image.RGBA, delay int) {
	a := &r.animation
	if r.before == nil {
		r.before = image.NewRGBA(picture.Rect)
		a.Config = image.Config{Width: picture.Rect.Dx(), Height: picture.Rect.Dy()}
	}
	a.Image = append(a.Image, changes(r.before, picture))
	a.Delay = append(a.Delay, delay)
	a.Disposal = append(a.Disposal, gif.DisposalNone)
	copy(r.before.Pix, picture.Pix)
}

// Len returns the number of frames.
func (r *Reel) Len() int { return len(r.animation.Image) }

// Encode writes the GIF, which loops.
func (r *Reel) Encode(w io.Writer) error { return gif.EncodeAll(w, &r.animation) }
