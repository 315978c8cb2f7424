package canvas

import "github.com/gymkhana/gymkhana/geom"

// Align says which part of a line of text is at the place given.
type Align uint8

// The alignments.
const (
	Left Align = iota
	Center
	Right
)

// Style says how text looks.
type Style struct {
	// Size is the font size. Capitals are about 0.72 of it high.
	Size  float64
	Color Color
	// Bold picks the bold Go font. It does nothing to a Font of your own.
	Bold  bool
	Align Align
	// Font is from [ParseFont]. If it is nil, text is set in the Go fonts, which have Latin, Greek and Cyrillic letters.
	Font *Font
}

func (s Style) font() *Font {
	switch {
	case s.Font != nil:
		return s.Font
	case s.Bold:
		return bold()
	default:
		return regular()
	}
}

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
	font := style.font()
	pen := c.frame.point(at).Add(geom.V(-style.Width(text)*float64(style.Align), style.Size*font.capitalHeight).Scale(0.5))
	var previous *Glyph
	for _, r := range text {
		g := font.glyph(r)
		pen.X += float64(font.kerning(previous, g) * style.Size)
		if len(g.contours) > 0 {
			c.Glyph(g, pen, style.Size, style.Color)
		}
		pen.X += float64(g.advance * style.Size)
		previous = g
	}
}

// Width returns the length of a line of text, in the units of Size.
func (s Style) Width(text string) float64 {
	font := s.font()
	var width float64
	var previous *Glyph
	for _, r := range text {
		g := font.glyph(r)
		width += font.kerning(previous, g) + g.advance
		previous = g
	}
	return float64(width * s.Size)
}

// Glyph draws a letter by itself with its origin at a pixel, for a renderer that keeps pictures of letters.
func (c *Canvas) Glyph(g *Glyph, origin geom.Vec, size float64, color Color) {
	c.add(Shape{Kind: GlyphShape, Color: color, Center: origin, Radius: size, Glyph: g})
}
