package tilemap

import (
	"image"
	"math"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/geom"
)

// Draw draws the background and the visible layers, under a canvas's Camera, with animations
// as they are some seconds after their start. It spends no time on cells that are out of view.
func (m *Map) Draw(c *canvas.Canvas, seconds float64) {
	c.Clear(m.Background)
	for _, l := range m.Layers {
		if l.Visible {
			l.Draw(c, seconds)
		}
	}
}

// Draw draws one layer, visible or not: its cells, its picture, or those of its objects that are tiles.
func (l *Layer) Draw(c *canvas.Canvas, seconds float64) {
	lag := times(c.View().Center().Sub(l.in.parallaxOrigin), geom.V(1, 1).Sub(l.parallax))
	c.Push(lag, 0, 1)
	l.drawCells(c, seconds)
	l.drawPicture(c)
	for _, o := range l.drawOrder {
		o.Draw(c, o.Center, seconds)
	}
	c.Pop()
}

// Draw draws an object's tile, if it has one, with its middle at a place of your choice.
func (o *Object) Draw(c *canvas.Canvas, center geom.Vec, seconds float64) {
	if o.Tile != nil {
		c.TintedSprite(o.Tile.Animation.At(seconds), center, o.placed.size, o.placed.angle, o.layer.Tint)
	}
}

func (l *Layer) drawCells(c *canvas.Canvas, seconds float64) {
	view := c.View().Grow(l.in.overhang)
	first, last := l.cellAt(geom.V(view.Min.X, view.Max.Y)), l.cellAt(geom.V(view.Max.X, view.Min.Y))
	seen := image.Rectangle{first, last.Add(image.Pt(1, 1))}.Intersect(l.area)
	for row := range seen.Dy() {
		for column := range seen.Dx() {
			at := seen.Min.Add(image.Pt(column, row))
			if l.in.leftward {
				at.X = seen.Max.X - 1 - column
			}
			if l.in.upward {
				at.Y = seen.Max.Y - 1 - row
			}
			cell := l.cell(at)
			if cell != 0 {
				p := l.placeCell(at, cell)
				c.TintedSprite(l.in.tiles[cell&^flips].Animation.At(seconds), p.center, p.size, p.angle, l.Tint)
			}
		}
	}
}

// mostRepeats bounds, along each axis, the copies of a picture that is tiny beside the view.
const mostRepeats = 256

func (l *Layer) drawPicture(c *canvas.Canvas) {
	if l.picture == nil {
		return
	}
	size, view := l.in.toUnits(l.picture.Size()), c.View()
	first := l.in.toWorld(l.offset.Add(l.picture.Size().Scale(0.5)))
	columns, rows := 1.0, 1.0
	if l.repeatX {
		first.X, columns = repeat(first.X, size.X, view.Min.X, view.Max.X)
	}
	if l.repeatY {
		first.Y, rows = repeat(first.Y, size.Y, view.Min.Y, view.Max.Y)
	}
	for row := 0.0; row < rows; row++ {
		for column := 0.0; column < columns; column++ {
			c.TintedSprite(l.picture, first.Add(times(size, geom.V(column, row))), size, 0, l.Tint)
		}
	}
}

// repeat returns the middle of the first copy of a picture that reaches past low, and how many it takes to reach high.
func repeat(middle, size, low, high float64) (first, count float64) {
	first = middle + float64(math.Round((low-middle)/size)*size)
	return first, min(math.Round((high-first)/size)+1, mostRepeats)
}
