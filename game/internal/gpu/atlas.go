package gpu

import (
	"image"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/geom"
)

const (
	atlasSide = 2048
	// Letters larger than this are enlarged from it.
	largestLetter = 600
	// Letters smaller than this are placed to a third of a pixel, so that their spacing is even.
	smallLetter = 24
)

// atlas keeps pictures of letters, each painted on the CPU at the size at which it is shown.
type atlas struct {
	image   *ebiten.Image
	places  map[letter]place
	next    image.Point
	bottom  int // of the row being filled
	painter canvas.Canvas
}

type letter struct {
	glyph       *canvas.Glyph
	size, shift float64
}

type place struct {
	source geom.Rect
	offset geom.Vec // from the letter's origin to the picture's centre
}

func newAtlas() *atlas {
	return &atlas{
		image:  ebiten.NewImageWithOptions(image.Rect(0, 0, atlasSide, atlasSide), &ebiten.NewImageOptions{Unmanaged: true}),
		places: map[letter]place{},
	}
}

func (r *Renderer) glyph(s *canvas.Shape) {
	origin := geom.V(math.Round(s.Center.X), math.Round(s.Center.Y))
	extent := s.Bounds().Size().Scale(1 / s.Radius)
	largest := math.Floor(min(largestLetter, (atlasSide-8)/max(extent.X, extent.Y))) // a font may have very wide letters
	l := letter{glyph: s.Glyph, size: min(math.Ceil(s.Radius*4-0.01)/4, largest)}
	if l.size < smallLetter {
		l.shift = math.Round((s.Center.X-origin.X)*2.99) / 3
	}
	p, ok := r.letters.places[l]
	if !ok {
		p = r.letters.add(l, r.flush)
	}
	scale := max(s.Radius/largest, 1)
	r.quad(&canvas.Shape{Center: origin.Add(p.offset.Scale(scale)), Axis: geom.V(1, 0)}, p.source.Size().Scale(scale/2), p.source, picture(p.source, false), s.Color)
}

// add paints a letter. When the atlas is full it calls flush, and starts again.
func (a *atlas) add(l letter, flush func()) place {
	bounds := (&canvas.Shape{Kind: canvas.GlyphShape, Glyph: l.glyph, Radius: l.size}).Bounds().Grow(1)
	corner := geom.V(math.Floor(bounds.Min.X), math.Floor(bounds.Min.Y))
	size := geom.V(math.Ceil(bounds.Max.X), math.Ceil(bounds.Max.Y)).Sub(corner)
	pixels := image.NewRGBA(image.Rect(0, 0, int(size.X), int(size.Y)))
	a.painter.Begin(size.X, size.Y)
	a.painter.Glyph(l.glyph, geom.V(l.shift, 0).Sub(corner), l.size, canvas.White)
	a.painter.Paint(pixels)

	if a.next.X+pixels.Rect.Dx() > atlasSide {
		a.next = image.Pt(0, a.bottom)
	}
	if a.next.Y+pixels.Rect.Dy() > atlasSide {
		flush()
		clear(a.places)
		a.next, a.bottom = image.Point{}, 0
	}
	to := pixels.Rect.Add(a.next)
	a.image.SubImage(to).(*ebiten.Image).WritePixels(pixels.Pix)
	a.next.X, a.bottom = to.Max.X, max(a.bottom, to.Max.Y)
	a.places[l] = place{rectOf(to), corner.Add(size.Scale(0.5))}
	return a.places[l]
}
