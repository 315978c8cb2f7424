package canvas

import (
	"math"

	"github.com/gymkhana/gymkhana/geom"
)

// Kind says what a Shape is.
type Kind uint8

// The kinds of shape. Rectangles, discs, rings and lines are all boxes with round corners.
const (
	BoxShape Kind = iota
	ArcShape
	PolygonShape
	GlyphShape
	SpriteShape
)

// Shape is one recorded shape, in pixels. It is for renderers; scenes have no use for it.
type Shape struct {
	Kind Kind
	// Graded makes the colour run from Color at the top of Bounds to Bottom.
	Graded bool
	// Color is also the tint of a sprite.
	Color, Bottom Color
	// Center is a glyph's origin on the baseline, and the middle of anything else.
	Center geom.Vec
	// Axis is the unit vector along a box's or a sprite's width, or to the middle of an arc.
	Axis geom.Vec
	// Half is half the size of a box or a sprite, whose width is negative if it is
	// mirrored. For an arc it is the unit vector at half the angle that it spans.
	Half geom.Vec
	// Radius is that of a box's corners or of an arc, or a glyph's font size.
	Radius float64
	// Stroke is the width of the line along the shape, or 0 to fill it.
	Stroke float64
	// Blur is the width over which the edge fades, if that is more than a pixel.
	Blur    float64
	Corners []geom.Vec
	Glyph   *Glyph
	Sprite  *Sprite
	// Clip is where the shape may draw.
	Clip geom.Rect
}

// Shapes returns the frame so far, back to front. It is valid until Begin.
func (c *Canvas) Shapes() []Shape { return c.shapes }

// Bounds returns an upright rectangle that holds the shape.
func (s *Shape) Bounds() geom.Rect {
	var half geom.Vec
	switch s.Kind {
	case PolygonShape:
		return boundsOf(s.Corners)
	case GlyphShape:
		box := s.Glyph.bounds
		return geom.Rect{Min: s.Center.Add(box.Min.Scale(s.Radius)), Max: s.Center.Add(box.Max.Scale(s.Radius))}
	case ArcShape:
		half = geom.V(s.Radius, s.Radius)
	default:
		half = abs(s.Axis.Scale(s.Half.X)).Add(abs(s.Axis.Perp().Scale(s.Half.Y)))
	}
	return geom.Rect{Min: s.Center.Sub(half), Max: s.Center.Add(half)}.Grow(float64((s.Stroke + s.Blur) / 2))
}

func boundsOf(points []geom.Vec) geom.Rect {
	r := geom.Rect{Min: points[0], Max: points[0]}
	for _, p := range points[1:] {
		r = geom.R(min(r.Min.X, p.X), min(r.Min.Y, p.Y), max(r.Max.X, p.X), max(r.Max.Y, p.Y))
	}
	return r
}

func abs(v geom.Vec) geom.Vec { return geom.V(math.Abs(v.X), math.Abs(v.Y)) }

// distance returns how far p is from the shape's edge: negative inside.
func (s *Shape) distance(p geom.Vec) float64 {
	switch s.Kind {
	case PolygonShape:
		return outlineDistance(p, s.Corners)
	case GlyphShape:
		return float64(s.Radius * outlineDistance(p.Sub(s.Center).Scale(1/s.Radius), s.Glyph.contours...))
	}
	p = p.Sub(s.Center).Unrotate(s.Axis)
	halfStroke := float64(s.Stroke / 2)
	if s.Kind == ArcShape {
		p.Y = math.Abs(p.Y)
		if s.Half.Cross(p) > 0 {
			return p.Dist(s.Half.Scale(s.Radius)) - halfStroke
		}
		return math.Abs(p.Len()-s.Radius) - halfStroke
	}
	q := abs(p).Sub(s.Half).Add(geom.V(s.Radius, s.Radius))
	d := max(q.X, q.Y) - s.Radius
	if q.X > 0 && q.Y > 0 {
		d = q.Len() - s.Radius
	}
	if s.Stroke > 0 {
		return math.Abs(d) - halfStroke
	}
	return d
}

// outlineDistance returns the distance from p to closed contours, negative where they wind around it.
func outlineDistance(p geom.Vec, contours ...[]geom.Vec) float64 {
	nearest, winding := math.Inf(1), 0
	for _, contour := range contours {
		a := contour[len(contour)-1].Sub(p)
		for _, corner := range contour {
			b := corner.Sub(p)
			edge, side, squared := b.Sub(a), a.Cross(b), a.Dot(a)
			if a.Dot(edge) < 0 && b.Dot(edge) > 0 {
				squared = side * side / edge.Dot(edge)
			}
			if squared < nearest {
				nearest = squared
			}
			if a.Y <= 0 && b.Y > 0 && side > 0 {
				winding++
			} else if a.Y > 0 && b.Y <= 0 && side < 0 {
				winding--
			}
			a = b
		}
	}
	if winding != 0 {
		return -math.Sqrt(nearest)
	}
	return math.Sqrt(nearest)
}
