package canvas

import (
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"

	"github.com/gymkhana/gymkhana/geom"
)

// Align says which part of a line of text is at the place given.
type Align uint8

// The alignments.
const (
	Left Align = iota
	Center
	Right
)

// Style says how text looks. It is set in the Go fonts, which have Latin, Greek and Cyrillic letters.
type Style struct {
	// Size is the font size. Capitals are about 0.72 of it high.
	Size  float64
	Color Color
	Bold  bool
	Align Align
}

const capitalHeight = 0.72

// Text writes one bold line, centred on at.
func (c *Canvas) Text(text string, at geom.Vec, size float64, color Color) {
	c.Write(text, at, Style{Size: size, Color: color, Bold: true, Align: Center})
}

// Write writes one line, with the middle of its capitals level with at. Text is always upright.
func (c *Canvas) Write(text string, at geom.Vec, style Style) {
	style.Size = c.frame.length(style.Size)
	if !(style.Size > 0) {
		return
	}
	pen := c.frame.point(at).Add(geom.V(-style.Width(text)*float64(style.Align), style.Size*capitalHeight).Scale(0.5))
	for _, r := range text {
		g := glyphOf(r, style.Bold)
		if len(g.contours) > 0 {
			c.add(Shape{Kind: GlyphShape, Color: style.Color, Center: pen, Radius: style.Size, Glyph: g})
		}
		pen.X += float64(g.advance * style.Size)
	}
}

// Width returns the length of a line of text, in the units of Size.
func (s Style) Width(text string) float64 {
	var width float64
	for _, r := range text {
		width += glyphOf(r, s.Bold).advance
	}
	return float64(width * s.Size)
}

// Glyph is the outline of a letter at font size 1.
type Glyph struct {
	contours [][]geom.Vec
	bounds   geom.Rect
	advance  float64
}

// Glyph draws a letter by itself with its origin at a pixel, for a renderer that keeps pictures of letters.
func (c *Canvas) Glyph(g *Glyph, origin geom.Vec, size float64, color Color) {
	c.add(Shape{Kind: GlyphShape, Color: color, Center: origin, Radius: size, Glyph: g})
}

// typeface outlines each letter when it is first used.
type typeface struct {
	file   []byte
	mutex  sync.Mutex
	font   *sfnt.Font
	glyphs map[rune]*Glyph
}

var regular, bold = typeface{file: goregular.TTF}, typeface{file: gobold.TTF}

func glyphOf(r rune, isBold bool) *Glyph {
	face := &regular
	if isBold {
		face = &bold
	}
	face.mutex.Lock()
	defer face.mutex.Unlock()
	if face.font == nil {
		face.font, face.glyphs = must(sfnt.Parse(face.file)), map[rune]*Glyph{}
	}
	g := face.glyphs[r]
	if g == nil {
		g = outline(face.font, r)
		face.glyphs[r] = g
	}
	return g
}

func outline(f *sfnt.Font, r rune) *Glyph {
	const (
		em     = 2048
		pieces = 5 // of each curve
	)
	vec := func(p fixed.Point26_6) geom.Vec { return geom.V(float64(p.X), float64(p.Y)).Scale(1.0 / em) }
	index := must(f.GlyphIndex(nil, r))
	g := &Glyph{advance: float64(must(f.GlyphAdvance(nil, index, em, font.HintingNone))) / em}
	segments := must(f.LoadGlyph(nil, index, em, nil))
	g.bounds = geom.Rect{Min: vec(segments.Bounds().Min), Max: vec(segments.Bounds().Max)}
	for _, s := range segments {
		if s.Op == sfnt.SegmentOpMoveTo {
			g.contours = append(g.contours, nil)
		}
		contour := &g.contours[len(g.contours)-1]
		if s.Op != sfnt.SegmentOpQuadTo {
			*contour = append(*contour, vec(s.Args[0]))
			continue
		}
		from, bend, to := (*contour)[len(*contour)-1], vec(s.Args[0]), vec(s.Args[1])
		for i := 1.0; i <= pieces; i++ {
			*contour = append(*contour, from.Lerp(bend, i/pieces).Lerp(bend.Lerp(to, i/pieces), i/pieces))
		}
	}
	return g
}

// must is for reading the embedded fonts, which cannot fail.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
