package ui

import (
	"math"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/geom"
)

// An icon draws itself about the origin, some 16 units across.
type icon func(c *canvas.Canvas, color canvas.Color)

func (draw icon) at(c *canvas.Canvas, center geom.Vec, angle, scale float64, color canvas.Color) {
	c.Push(center, angle, scale)
	draw(c, color)
	c.Pop()
}

func stroke(c *canvas.Canvas, color canvas.Color, x0, y0, x1, y1 float64) {
	c.Line(geom.V(x0, y0), geom.V(x1, y1), 2.2, color)
}

// pointing returns the angle that turns chevronIcon toward one of input.PadButtons' directions.
func pointing(direction int) float64 { return -math.Pi / 2 * float64(direction+1) }

var (
	chevronIcon icon = func(c *canvas.Canvas, color canvas.Color) {
		stroke(c, color, -2.5, -5.5, 3, 0)
		stroke(c, color, -2.5, 5.5, 3, 0)
	}
	menuIcon icon = func(c *canvas.Canvas, color canvas.Color) {
		for _, at := range [...]geom.Vec{{X: -7, Y: -7}, {X: 1, Y: -7}, {X: -7, Y: 1}, {X: 1, Y: 1}} {
			c.RoundRect(box(at.X, at.Y, 6, 6), 1.5, color)
		}
	}
	playIcon icon = func(c *canvas.Canvas, color canvas.Color) {
		c.Polygon(color, geom.V(-4, -7), geom.V(7, 0), geom.V(-4, 7))
	}
	pauseIcon icon = func(c *canvas.Canvas, color canvas.Color) {
		c.RoundRect(geom.R(-5.5, -6.5, -1.5, 6.5), 1, color)
		c.RoundRect(geom.R(1.5, -6.5, 5.5, 6.5), 1, color)
	}
	stepIcon icon = func(c *canvas.Canvas, color canvas.Color) {
		c.Polygon(color, geom.V(-6, -6), geom.V(3, 0), geom.V(-6, 6))
		stroke(c, color, 5, -5, 5, 5)
	}
	minusIcon icon = func(c *canvas.Canvas, color canvas.Color) { stroke(c, color, -5, 0, 5, 0) }
	plusIcon  icon = func(c *canvas.Canvas, color canvas.Color) {
		stroke(c, color, -5, 0, 5, 0)
		stroke(c, color, 0, -5, 0, 5)
	}
	restartIcon icon = func(c *canvas.Canvas, color canvas.Color) {
		c.Arc(geom.V(0, 0.5), 6, 2.2, -math.Pi/2, math.Pi*0.95, color)
		c.Polygon(color, geom.V(0, -9.5), geom.V(0, -1.5), geom.V(-5.5, -5.5))
	}
	eyeIcon icon = func(c *canvas.Canvas, color canvas.Color) {
		c.Arc(geom.V(0, 4.5), 10, 1.8, -math.Pi/2-1.1, -math.Pi/2+1.1, color)
		c.Arc(geom.V(0, -4.5), 10, 1.8, math.Pi/2-1.1, math.Pi/2+1.1, color)
		c.Circle(geom.Vec{}, 2.8, color)
	}
	playersIcon icon = func(c *canvas.Canvas, color canvas.Color) {
		c.Circle(geom.V(0, -4), 3.6, color)
		c.RoundRect(geom.R(-6.5, 1.2, 6.5, 7.5), 3.2, color)
	}
	soundIcon icon = func(c *canvas.Canvas, color canvas.Color) {
		speaker(c, color)
		c.Arc(geom.V(0, 0), 4, 1.7, -0.7, 0.7, color)
		c.Arc(geom.V(0, 0), 8, 1.7, -0.75, 0.75, color)
	}
	mutedIcon icon = func(c *canvas.Canvas, color canvas.Color) {
		speaker(c, color)
		stroke(c, color, 3.5, -2.5, 8.5, 2.5)
		stroke(c, color, 3.5, 2.5, 8.5, -2.5)
	}
)

func speaker(c *canvas.Canvas, color canvas.Color) {
	c.Polygon(color, geom.V(-8, -3), geom.V(-5, -3), geom.V(0, -7), geom.V(0, 7), geom.V(-5, 3), geom.V(-8, 3))
}
