package kaz

import (
	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/geom"
)

// The image observation shows this art too, so it rounds its products as the simulation does.

var hall = geom.R(0, 0, width, height)

const (
	floorColor  canvas.Color = 0x422835
	brickColor  canvas.Color = 0x4a4468
	woodColor   canvas.Color = 0xc98a4b
	zombieColor canvas.Color = 0x7fd45a
	ragColor    canvas.Color = 0x3f7a58
	archerColor canvas.Color = 0xe8703f
	skinColor   canvas.Color = 0xffd2a6
)

func box(x, y, w, h int) geom.Rect {
	return geom.Rect{Min: point{x, y}.vec(), Max: point{x + w, y + h}.vec()}
}

func drawHall(c *canvas.Canvas) {
	c.Rect(hall, floorColor.Mix(canvas.Ink, 0.22))
	wear := geom.Rand(5)
	for row := range 10 {
		for x := wallWidth - 45*(row%2); x < width-wallWidth; x += 90 {
			c.Rect(box(x+2, 72*row+2, 86, 68), floorColor.Mix(canvas.Violet, wear.Range(0, 0.05)))
		}
	}
	for range 46 {
		at := geom.V(wear.Range(wallWidth, width-wallWidth), wear.Range(0, height))
		c.Line(at, at.Add(geom.V(wear.Range(-12, 12), wear.Range(-9, 9))), 2, canvas.Ink.Fade(0.25))
	}
	c.Gradient(box(0, 0, width, 110), 0, canvas.Green.Fade(0.25), canvas.Green.Fade(0))
	c.Gradient(box(0, height-50, width, 50), 0, canvas.Yellow.Fade(0), canvas.Yellow.Fade(0.16))
	for x := wallWidth + 8; x < width-wallWidth; x += 45 {
		c.Rect(box(x, height-10, 29, 5), canvas.Yellow.Fade(0.75))
	}
	for side, left := range [...]int{0, width - wallWidth} {
		edge := left + wallWidth*(1-side)
		c.Rect(box(edge-12, 0, 24, height), canvas.Ink.Fade(0.35))
		c.Rect(box(left, 0, wallWidth, height), canvas.Ink)
		for row := range height / 30 {
			for x := -25 * (row % 2); x < wallWidth; x += 50 {
				from, to := max(x, 0), min(x+50, wallWidth)
				c.Rect(box(left+from+1, 30*row+1, to-from-2, 28), brickColor.Mix(canvas.Navy, wear.Range(0.1, 0.6)))
			}
		}
		c.Rect(box(edge-3, 0, 6, height), brickColor.Mix(canvas.Mist, 0.2))
		for y := 195; y < height; y += 210 {
			drawTorch(c, point{edge, y}.vec())
		}
	}
}

func drawTorch(c *canvas.Canvas, at geom.Vec) {
	c.Glow(at, 130, canvas.Orange.Fade(0.3))
	c.Circle(at, 13, canvas.Ink)
	c.Circle(at, 9, canvas.Orange)
	c.Circle(at, 5, canvas.Yellow)
}

// disc draws a circle with an outline.
func disc(c *canvas.Canvas, at geom.Vec, radius float64, color canvas.Color) {
	c.Circle(at, radius+2, canvas.Ink)
	c.Circle(at, radius, color)
}

// stick draws a line with an outline.
func stick(c *canvas.Canvas, from, to geom.Vec, thickness float64, color canvas.Color) {
	c.Line(from, to, thickness+4, canvas.Ink)
	c.Line(from, to, thickness, color)
}

func drawZombie(c *canvas.Canvas, at geom.Vec) {
	sway := geom.Sin(at.Y / 9)
	c.Glow(at, 44, zombieColor.Fade(0.25))
	c.Push(at, sway/7, 1)
	for _, side := range [...]float64{-1, 1} {
		stick(c, geom.V(13*side, 0), geom.V(11*side, 22+float64(3*side*sway)), 6, zombieColor)
	}
	stick(c, geom.V(-10, -3), geom.V(10, -3), 17, ragColor)
	disc(c, geom.Vec{}, 12, zombieColor)
	c.Line(geom.V(-6, -6), geom.V(2, -8), 2, ragColor)
	c.Circle(geom.V(-5, 2), 4.4, canvas.White)
	c.Circle(geom.V(5, 2), 3, canvas.White)
	c.Circle(geom.V(-5, 3), 2, canvas.Red)
	c.Circle(geom.V(5, 3), 1.6, canvas.Red)
	c.Line(geom.V(-3, 9), geom.V(3, 8), 1.8, canvas.Ink)
	c.Pop()
}

// draw shows a fighter from above. swinging says that a knight's sword is drawn by itself.
func (f *fighter) draw(c *canvas.Canvas, at geom.Vec, angle float64, swinging bool) {
	c.Glow(at.Add(geom.V(0, 5)), 36, canvas.Ink.Fade(0.7))
	c.Push(at, angle, 1)
	if f.knight {
		drawKnight(c, swinging)
	} else {
		drawArcher(c, f.reload)
	}
	c.Pop()
}

func drawKnight(c *canvas.Canvas, swinging bool) {
	c.Polygon(canvas.Blue, geom.V(-2, -14), geom.V(-24, -16), geom.V(-20, 0), geom.V(-24, 16), geom.V(-2, 14))
	if !swinging {
		drawSword(c, geom.V(-8, 14), geom.V(18, 19))
	}
	stick(c, geom.V(-1, -11), geom.V(-1, 11), 13, canvas.Steel)
	stick(c, geom.V(3, -20), geom.V(17, -11), 6, canvas.Blue)
	disc(c, geom.Vec{}, 10.5, canvas.White)
	c.Arc(geom.Vec{}, 7, 3, -0.9, 0.9, canvas.Ink)
	c.Line(geom.V(0, 0), geom.V(-12, 0), 5, canvas.Red)
}

func drawArcher(c *canvas.Canvas, reload int) {
	nock := point{4 + 4*reload, 0}.vec()
	c.Line(geom.V(16, -18), nock, 1.5, canvas.Mist)
	c.Line(geom.V(16, 18), nock, 1.5, canvas.Mist)
	c.Arc(geom.V(4, 0), 22, 8, -1, 1, canvas.Ink)
	c.Arc(geom.V(4, 0), 22, 4, -1, 1, woodColor)
	stick(c, geom.V(-12, 5), geom.V(-19, 13), 6, woodColor)
	stick(c, geom.V(-2, -10), geom.V(-2, 10), 13, archerColor.Mix(canvas.Ink, 0.3))
	disc(c, geom.Vec{}, 10, skinColor)
	c.Circle(geom.V(-3, 0), 10, archerColor)
	c.Polygon(archerColor, geom.V(-8, -8), geom.V(-20, -2), geom.V(-8, 8))
	c.Line(geom.V(0, -5), geom.V(-10, -10), 3, canvas.Yellow)
}

// drawSword draws a blade that points from its owner through its own centre.
func drawSword(c *canvas.Canvas, owner, center geom.Vec) {
	c.Push(center, center.Sub(owner).Angle(), 1)
	c.Glow(geom.Vec{}, 26, canvas.Mist.Fade(0.25))
	stick(c, geom.V(-22, 0), geom.V(-14, 0), 3, woodColor)
	stick(c, geom.V(-12, 0), geom.V(15, 0), 5, canvas.White)
	stick(c, geom.V(-13, -6), geom.V(-13, 6), 3, canvas.Yellow)
	c.Pop()
}

func drawArrow(c *canvas.Canvas, at geom.Vec, angle float64) {
	c.Push(at, angle, 1)
	c.Line(geom.V(-52, 0), geom.V(-16, 0), 5, canvas.Yellow.Fade(0.12))
	c.Line(geom.V(-20, 0), geom.V(14, 0), 3, woodColor.Mix(canvas.White, 0.3))
	c.Polygon(canvas.White, geom.V(23, 0), geom.V(11, -5), geom.V(11, 5))
	c.Polygon(archerColor, geom.V(-11, 0), geom.V(-23, -6), geom.V(-19, 0), geom.V(-23, 6))
	c.Pop()
}
