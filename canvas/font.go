package canvas

import (
	"errors"
	"fmt"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"

	"github.com/gymkhana/gymkhana/geom"
)

// Font is a typeface for a [Style]. All copies of a scene can share one: load it once, in a package variable.
type Font struct {
	file          *sfnt.Font
	capitalHeight float64
	kerned        bool

	mutex  sync.Mutex
	buffer sfnt.Buffer
	glyphs map[rune]*Glyph // each is outlined when it is first used
}

// em is the size, in 64ths of a pixel, at which outlines are read.
const em = 2048

// ParseFont reads a TrueType or OpenType file, or the first font of a collection. The font keeps the bytes.
func ParseFont(file []byte) (*Font, error) {
	if len(file) == 0 {
		return nil, errors.New("the font's file is empty")
	}
	collection, err := sfnt.ParseCollection(file)
	var first *sfnt.Font
	if err == nil {
		first, err = collection.Font(0)
	}
	if err != nil {
		return nil, fmt.Errorf("not a TrueType or OpenType font: %w", err)
	}
	f := &Font{file: first, capitalHeight: goCapitalHeight, kerned: true, glyphs: map[rune]*Glyph{}}
	capital := f.glyph('H')
	if capital.index != 0 {
		f.capitalHeight = -capital.bounds.Min.Y
	}
	return f, nil
}

const goCapitalHeight = 0.72

var regular, bold = goFont(goregular.TTF), goFont(gobold.TTF)

func goFont(file []byte) func() *Font {
	return sync.OnceValue(func() *Font {
		f, err := ParseFont(file)
		if err != nil {
			panic(err)
		}
		f.capitalHeight, f.kerned = goCapitalHeight, false
		return f
	})
}

// Glyph is the outline of a letter at font size 1.
type Glyph struct {
	contours [][]geom.Vec
	bounds   geom.Rect
	advance  float64
	index    sfnt.GlyphIndex
}

func (f *Font) glyph(r rune) *Glyph {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	g := f.glyphs[r]
	if g == nil {
		g = f.outline(r)
		f.glyphs[r] = g
	}
	return g
}

// kerning returns what the font adds to the space between two letters, of which the first may be nil.
func (f *Font) kerning(first, second *Glyph) float64 {
	if !f.kerned || first == nil {
		return 0
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	extra, _ := f.file.Kern(&f.buffer, first.index, second.index, em, font.HintingNone) // 0 if it has none
	return float64(extra) / em
}

// outline returns a blank for a letter that cannot be read, such as a coloured emoji.
func (f *Font) outline(r rune) *Glyph {
	vec := func(p fixed.Point26_6) geom.Vec { return geom.V(float64(p.X), float64(p.Y)).Scale(1.0 / em) }
	index, _ := f.file.GlyphIndex(&f.buffer, r)
	advance, _ := f.file.GlyphAdvance(&f.buffer, index, em, font.HintingNone)
	segments, _ := f.file.LoadGlyph(&f.buffer, index, em, nil)
	g := &Glyph{index: index, advance: float64(advance) / em}
	g.bounds = geom.Rect{Min: vec(segments.Bounds().Min), Max: vec(segments.Bounds().Max)}
	for _, s := range segments {
		if s.Op == sfnt.SegmentOpMoveTo || len(g.contours) == 0 {
			g.contours = append(g.contours, []geom.Vec{vec(s.Args[0])})
			continue
		}
		contour := &g.contours[len(g.contours)-1]
		from := (*contour)[len(*contour)-1]
		switch s.Op {
		case sfnt.SegmentOpQuadTo:
			*contour = appendCurve(*contour, from, vec(s.Args[0]), vec(s.Args[1]))
		case sfnt.SegmentOpCubeTo:
			*contour = appendCurve(*contour, from, vec(s.Args[0]), vec(s.Args[1]), vec(s.Args[2]))
		default:
			*contour = append(*contour, vec(s.Args[0]))
		}
	}
	return g
}

// appendCurve appends points along a Bézier curve, by de Casteljau's method, leaving out its start.
func appendCurve(points []geom.Vec, controls ...geom.Vec) []geom.Vec {
	pieces := float64(5 * (len(controls) - 2))
	for piece := 1.0; piece <= pieces; piece++ {
		var p [4]geom.Vec
		for n := copy(p[:], controls); n > 1; n-- {
			for i := range n - 1 {
				p[i] = p[i].Lerp(p[i+1], piece/pieces)
			}
		}
		points = append(points, p[0])
	}
	return points
}
