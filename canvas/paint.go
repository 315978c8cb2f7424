package canvas

import (
	"image"
	"math"

	"github.com/gymkhana/gymkhana/geom"
)

// Paint draws the frame over dst, stretched to fill it.
func (c *Canvas) Paint(dst *image.RGBA) { c.paint(dst.Pix, dst.Stride, 4, dst.Rect.Size()) }

// PaintGray draws the frame's brightness over dst, stretched to fill it.
func (c *Canvas) PaintGray(dst *image.Gray) { c.paint(dst.Pix, dst.Stride, 1, dst.Rect.Size()) }

// painter draws shapes into rows of pixels.
type painter struct {
	pix           []byte
	stride, depth int      // bytes in a row, and in a pixel
	scale, step   geom.Vec // from the frame to the image, and back
	area          image.Rectangle
	color         [4]byte
	opacity       uint32
}

func (c *Canvas) paint(pix []byte, stride, depth int, size image.Point) {
	whole := geom.R(0, 0, float64(size.X), float64(size.Y))
	p := painter{pix: pix, stride: stride, depth: depth}
	p.scale = geom.V(whole.Max.X/c.size.X, whole.Max.Y/c.size.Y)
	p.step = geom.V(c.size.X/whole.Max.X, c.size.Y/whole.Max.Y)
	for i := range c.shapes {
		s := &c.shapes[i]
		bounds, clip := p.toImage(s.Bounds()), intersect(p.toImage(s.Clip), whole)
		clip = geom.Rect{Min: round(clip.Min), Max: round(clip.Max)}
		seen := intersect(bounds.Grow(0.5), clip)
		if !(seen.Min.X < seen.Max.X && seen.Min.Y < seen.Max.Y) {
			continue
		}
		p.area = image.Rect(int(seen.Min.X), int(seen.Min.Y), int(math.Ceil(seen.Max.X)), int(math.Ceil(seen.Max.Y)))
		p.setColor(s.Color)
		switch {
		case s.Kind == SpriteShape:
			p.sprite(s)
		case s.Kind == BoxShape && s.Axis.X*s.Axis.Y == 0 && s.Radius+s.Stroke+s.Blur == 0 && !s.Graded:
			p.upright(intersect(bounds, clip))
		default:
			p.trace(s, bounds)
		}
	}
}

func (p *painter) toImage(r geom.Rect) geom.Rect {
	return geom.Rect{Min: times(r.Min, p.scale), Max: times(r.Max, p.scale)}
}

// center returns the middle of a pixel of the image, in the frame.
func (p *painter) center(x, y int) geom.Vec {
	return times(geom.V(float64(x)+0.5, float64(y)+0.5), p.step)
}

func times(v, w geom.Vec) geom.Vec { return geom.V(float64(v.X*w.X), float64(v.Y*w.Y)) }
func round(v geom.Vec) geom.Vec    { return geom.V(math.Floor(v.X+0.5), math.Floor(v.Y+0.5)) }

func intersect(r, s geom.Rect) geom.Rect {
	return geom.Rect{Min: geom.V(max(r.Min.X, s.Min.X), max(r.Min.Y, s.Min.Y)), Max: geom.V(min(r.Max.X, s.Max.X), min(r.Max.Y, s.Max.Y))}
}

// setColor chooses the colour of the runs that follow.
func (p *painter) setColor(color Color) {
	r, g, b := color.Parts()
	if p.depth == 1 {
		r = color.Gray()
	}
	p.color, p.opacity = [4]byte{r, g, b, 255}, uint32(color.Opacity())
}

func (p *painter) row(y, from, to int) []byte {
	return p.pix[y*p.stride+from*p.depth : y*p.stride+to*p.depth]
}

// run paints part of a row, each pixel of which the shape covers by the given share.
func (p *painter) run(y, from, to int, cover float64) {
	row, weight := p.row(y, from, to), (toByte(cover)*p.opacity+127)/255
	if weight == 255 && len(row) > 16 {
		for done := copy(row, p.color[:p.depth]); done < len(row); done *= 2 {
			copy(row[done:], row[:done])
		}
	} else if weight > 0 {
		for i, under := range row {
			row[i] = blend(under, p.color[i&(p.depth-1)&3], weight)
		}
	}
}

// upright paints a rectangle by the exact area that it covers of each pixel,
// so that a camera sees a ball move by less than one.
func (p *painter) upright(r geom.Rect) {
	if !(r.Min.X < r.Max.X && r.Min.Y < r.Max.Y) {
		return
	}
	covered := func(at int, low, high float64) float64 { return min(high, float64(at+1)) - max(low, float64(at)) }
	left, from, to := int(r.Min.X), int(math.Ceil(r.Min.X)), int(r.Max.X)
	leftCover, rightCover := covered(left, r.Min.X, r.Max.X), r.Max.X-float64(to)
	var solid []byte
	for y := int(r.Min.Y); float64(y) < r.Max.Y; y++ {
		cover := covered(y, r.Min.Y, r.Max.Y)
		if left < from {
			p.run(y, left, from, cover*leftCover)
		}
		if from > to {
			continue
		}
		if rightCover > 0 {
			p.run(y, to, to+1, cover*rightCover)
		}
		if cover == 1 && solid != nil {
			copy(p.row(y, from, to), solid)
			continue
		}
		p.run(y, from, to, cover)
		if cover == 1 && p.opacity == 255 {
			solid = p.row(y, from, to)
		}
	}
}

// trace paints a shape by each pixel's distance from its edge. A pixel that is
// far from the edge vouches for the next ones, so the work grows with the
// outline and not with the area.
func (p *painter) trace(s *Shape, bounds geom.Rect) {
	edge := max(s.Blur, (p.step.X+p.step.Y)/2)
	for y := p.area.Min.Y; y < p.area.Max.Y; y++ {
		if s.Graded {
			p.setColor(s.Color.Mix(s.Bottom, (float64(y)+0.5-bounds.Min.Y)/bounds.Size().Y))
		}
		for x := p.area.Min.X; x < p.area.Max.X; {
			d, end := s.distance(p.center(x, y)), x+1
			alike := (math.Abs(d) - float64(edge/2)) / p.step.X
			if alike > 0 {
				end += int(min(alike, float64(p.area.Max.X-end)))
			}
			cover := min(0.5-d/edge, 1)
			if cover > 0 {
				if s.Blur > 0 {
					cover *= float64(cover * (3 - float64(2*cover)))
				}
				p.run(y, x, end, cover)
			}
			x = end
		}
	}
}

func (p *painter) sprite(s *Shape) {
	size := s.Sprite.Size()
	for y := p.area.Min.Y; y < p.area.Max.Y; y++ {
		for x := p.area.Min.X; x < p.area.Max.X; x++ {
			at := p.center(x, y).Sub(s.Center).Unrotate(s.Axis).Add(s.Half)
			u, v := at.X/(2*s.Half.X)*size.X, at.Y/(2*s.Half.Y)*size.Y
			if u >= 0 && u < size.X && v >= 0 && v < size.Y {
				color := s.Sprite.colorAt(u, v)
				if s.Color != White {
					color = color.Tint(s.Color)
				}
				p.setColor(color)
				p.run(y, x, x+1, 1)
			}
		}
	}
}
