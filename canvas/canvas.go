// Package canvas is what a scene draws on. This draws a ball, and paints it into a picture:
//
//	var c canvas.Canvas
//	c.Begin(200, 200)
//	c.Camera(geom.R(-10, -10, 10, 10))
//	c.Clear(canvas.Navy)
//	c.Circle(geom.V(3, 4), 0.5, canvas.Orange)
//
//	picture := image.NewRGBA(image.Rect(0, 0, 200, 200))
//	c.Paint(picture)
//
// A scene's Draw is only the three lines from Camera on: it says which part of
// its world is shown, then draws in the world's own units.
//
// A [Canvas] records the shapes of one frame, back to front. The window shows
// them on the GPU, and [Canvas.Paint] and [Canvas.PaintGray] on the CPU, with
// the same bytes on every platform. Once a canvas has held its busiest frame,
// neither recording nor painting allocates.
package canvas

import (
	"math"

	"github.com/gymkhana/gymkhana/geom"
)

// Canvas records one frame. The zero value is ready for Begin. One goroutine uses it at a time.
type Canvas struct {
	size     geom.Vec
	viewport geom.Rect
	clip     geom.Rect
	frame    frame
	saved    []frame
	shapes   []Shape
	points   []geom.Vec
}

// frame takes the caller's coordinates to pixels.
type frame struct {
	origin, axis geom.Vec // axis is a unit vector
	scale        float64
	flip         float64 // -1 where y points up, else 1
}

func (f *frame) direction(v geom.Vec) geom.Vec { return geom.V(v.X, v.Y*f.flip).Rotate(f.axis) }
func (f *frame) point(p geom.Vec) geom.Vec     { return f.origin.Add(f.direction(p).Scale(f.scale)) }
func (f *frame) length(l float64) float64      { return float64(l * f.scale) }

// Begin empties the canvas for a frame of the given size in pixels. Whoever
// shows a scene calls it; a scene does not. Until a camera is set, coordinates
// are pixels from the top left corner.
func (c *Canvas) Begin(width, height float64) {
	c.size, c.shapes, c.points = geom.V(width, height), c.shapes[:0], c.points[:0]
	c.Viewport(geom.Rect{Max: c.size})
}

// Size returns what was given to Begin.
func (c *Canvas) Size() geom.Vec { return c.size }

// Viewport confines what follows to an area in pixels, and drops the camera.
func (c *Canvas) Viewport(area geom.Rect) {
	c.viewport, c.clip, c.saved = area, area, c.saved[:0]
	c.frame = frame{origin: area.Min, axis: geom.V(1, 0), scale: 1, flip: 1}
}

// Camera shows a part of the world, with y pointing up. It is made as large as
// fits without stretching, and whatever lies outside it is cut off.
func (c *Canvas) Camera(view geom.Rect) { c.look(view, -1) }

// CameraDown is Camera with y pointing down, as on a screen.
func (c *Canvas) CameraDown(view geom.Rect) { c.look(view, 1) }

func (c *Canvas) look(view geom.Rect, flip float64) {
	room, size := c.viewport.Size(), view.Size()
	c.frame = frame{axis: geom.V(1, 0), scale: min(room.X/size.X, room.Y/size.Y), flip: flip}
	c.frame.origin = c.viewport.Center().Sub(c.frame.point(view.Center()))
	c.clip, c.saved = Around(c.viewport.Center(), size.Scale(c.frame.scale)), c.saved[:0]
}

// Follow returns the view of a given size that is centred on target, as nearly as it can be while it stays
// within bounds. Along an axis where bounds are the smaller, it is centred on them. Give it to Camera.
func Follow(target, size geom.Vec, bounds geom.Rect) geom.Rect {
	middle, room := bounds.Center(), bounds.Size().Sub(size).Scale(0.5)
	limit := func(offset, most float64) float64 { return max(min(offset, max(most, 0)), -max(most, 0)) }
	return Around(middle.Add(geom.V(limit(target.X-middle.X, room.X), limit(target.Y-middle.Y, room.Y))), size)
}

// View returns an upright rectangle, in the present units, that holds all that can be drawn on.
func (c *Canvas) View() geom.Rect {
	low, high := c.clip.Min, c.clip.Max
	return boundsOf([]geom.Vec{c.FromPixels(low), c.FromPixels(high), c.FromPixels(geom.V(low.X, high.Y)), c.FromPixels(geom.V(high.X, low.Y))})
}

// Clip cuts what follows to an area in pixels, until the next camera or viewport.
func (c *Canvas) Clip(area geom.Rect) { c.clip = area }

// Shown returns the pixels that can be drawn on: the camera's part of the viewport.
func (c *Canvas) Shown() geom.Rect { return c.clip }

// Push moves the origin to at, turns the axes by angle and enlarges by scale,
// until Pop. With it, a character is drawn in its own frame, facing +X.
func (c *Canvas) Push(at geom.Vec, angle, scale float64) {
	f := c.frame
	c.saved = append(c.saved, f)
	c.frame = frame{f.point(at), f.direction(geom.Heading(angle)), f.length(scale), f.flip}
}

// Pop undoes the last Push.
func (c *Canvas) Pop() {
	last := len(c.saved) - 1
	if last >= 0 {
		c.frame, c.saved = c.saved[last], c.saved[:last]
	}
}

// Unwind undoes every Push.
func (c *Canvas) Unwind() {
	for len(c.saved) > 0 {
		c.Pop()
	}
}

// ToPixels returns where a point is drawn.
func (c *Canvas) ToPixels(p geom.Vec) geom.Vec { return c.frame.point(p) }

// FromPixels undoes ToPixels.
func (c *Canvas) FromPixels(p geom.Vec) geom.Vec {
	v := p.Sub(c.frame.origin).Unrotate(c.frame.axis).Scale(1 / c.frame.scale)
	return geom.V(v.X, v.Y*c.frame.flip)
}

// Pixel returns the size of a pixel in the present units.
func (c *Canvas) Pixel() float64 { return 1 / c.frame.scale }

// Around returns the rectangle of the given size about a centre.
func Around(center, size geom.Vec) geom.Rect {
	half := size.Scale(0.5)
	return geom.Rect{Min: center.Sub(half), Max: center.Add(half)}
}

// Clear fills all that the camera shows.
func (c *Canvas) Clear(color Color) {
	c.add(Shape{Color: color, Center: c.clip.Center(), Axis: geom.V(1, 0), Half: c.clip.Grow(1).Size().Scale(0.5)})
}

// Rect fills a rectangle.
func (c *Canvas) Rect(r geom.Rect, color Color) { c.RoundRect(r, 0, color) }

// RoundRect fills a rectangle whose corners have the given radius.
func (c *Canvas) RoundRect(r geom.Rect, radius float64, color Color) {
	c.add(c.box(r.Center(), r.Size(), radius, color))
}

// Outline draws a line along the edge of a RoundRect.
func (c *Canvas) Outline(r geom.Rect, radius, width float64, color Color) {
	c.stroke(c.box(r.Center(), r.Size(), radius, color), width)
}

// Gradient fills a RoundRect with colours that change from its top to its bottom.
func (c *Canvas) Gradient(r geom.Rect, radius float64, top, bottom Color) {
	s := c.box(r.Center(), r.Size(), radius, top)
	s.Graded, s.Bottom = true, bottom
	c.add(s)
}

// Shadow fills a RoundRect whose edge fades out over the width blur.
func (c *Canvas) Shadow(r geom.Rect, radius, blur float64, color Color) {
	s := c.box(r.Center(), r.Size(), radius, color)
	s.Blur = c.frame.length(blur)
	c.add(s)
}

// Box fills a rectangle of the given size, turned by angle about its centre.
func (c *Canvas) Box(center, size geom.Vec, angle float64, color Color) {
	s := c.box(center, size, 0, color)
	s.Axis = c.frame.direction(geom.Heading(angle))
	c.add(s)
}

// Circle fills a disc.
func (c *Canvas) Circle(center geom.Vec, radius float64, color Color) {
	c.add(c.box(center, geom.V(2*radius, 2*radius), radius, color))
}

// Glow fills a disc that fades from its centre to nothing at radius.
func (c *Canvas) Glow(center geom.Vec, radius float64, color Color) {
	c.Shadow(Around(center, geom.V(radius, radius)), radius, radius, color)
}

// Ring draws a line along a circle.
func (c *Canvas) Ring(center geom.Vec, radius, width float64, color Color) {
	c.stroke(c.box(center, geom.V(2*radius, 2*radius), radius, color), width)
}

// Arc draws the part of a Ring from one angle to another, with round ends.
func (c *Canvas) Arc(center geom.Vec, radius, width, from, to float64, color Color) {
	c.stroke(Shape{
		Kind: ArcShape, Color: color, Center: c.frame.point(center), Radius: c.frame.length(radius),
		Axis: c.frame.direction(geom.Heading((from + to) / 2)), Half: geom.Heading(min(math.Abs(to-from)/2, math.Pi)),
	}, width)
}

// Line draws a line with round ends.
func (c *Canvas) Line(from, to geom.Vec, width float64, color Color) {
	width, color = c.visible(width, color)
	from, to = c.frame.point(from), c.frame.point(to)
	s := Shape{Color: color, Center: from.Lerp(to, 0.5), Axis: geom.V(1, 0), Radius: width / 2}
	s.Half = geom.V(from.Dist(to)+width, width).Scale(0.5)
	if from != to {
		s.Axis = to.Sub(from).Unit()
	}
	c.add(s)
}

// Polygon fills the outline through corners, which must not cross itself.
func (c *Canvas) Polygon(color Color, corners ...geom.Vec) {
	if len(corners) < 3 {
		return
	}
	start := len(c.points)
	for _, p := range corners {
		c.points = append(c.points, c.frame.point(p))
	}
	c.add(Shape{Kind: PolygonShape, Color: color, Corners: c.points[start:]})
}

func (c *Canvas) box(center, size geom.Vec, radius float64, color Color) Shape {
	half := geom.V(math.Abs(size.X), math.Abs(size.Y)).Scale(c.frame.scale / 2)
	return Shape{
		Color: color, Center: c.frame.point(center), Axis: c.frame.axis,
		Half: half, Radius: max(min(c.frame.length(radius), half.X, half.Y), 0),
	}
}

func (c *Canvas) stroke(s Shape, width float64) {
	s.Stroke, s.Color = c.visible(width, s.Color)
	c.add(s)
}

// visible returns a line's width in pixels. One thinner than a pixel would
// break up, so it is made fainter instead.
func (c *Canvas) visible(width float64, color Color) (float64, Color) {
	width = c.frame.length(width)
	if width < 1 {
		return 1, color.Fade(width)
	}
	return width, color
}

// add keeps a shape if it can be seen, which one with a NaN in its place cannot.
func (c *Canvas) add(s Shape) {
	s.Clip = c.clip
	if (s.Color.Opacity() > 0 || s.Graded) && s.Bounds().Overlaps(c.clip) {
		c.shapes = append(c.shapes, s)
	}
}
