package football

import (
	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/geom"
)

func (m *match) Draw(c *canvas.Canvas, between float64) {
	const turf canvas.Color = 0x24704c
	chalk := canvas.White.Mix(turf, 0.5)
	c.Camera(geom.R(-length-1, -width, length+1, width).Grow(0.5))
	c.Clear(turf)
	for x := -length; x < length; x += 3 {
		c.Rect(geom.R(x, -width, x+1.5, width), canvas.White.Fade(0.05))
	}
	c.Line(geom.V(0, -width), geom.V(0, width), 0.08, chalk)
	c.Ring(geom.Vec{}, 1.8, 0.08, chalk)
	c.Rect(geom.R(-length-1, -mouth, -length, mouth), canvas.Team(0).Fade(0.5))
	c.Rect(geom.R(length, -mouth, length+1, mouth), canvas.Team(1).Fade(0.5))
	quarters(func(from, to geom.Vec) { c.Line(from, to, 0.2, canvas.Mist) })

	ball, _ := m.ball.Between(between)
	for _, p := range m.players {
		at, _ := p.body.Between(between)
		c.Circle(at, playerSize, canvas.Ink)
		c.Circle(at, playerSize-0.07, canvas.Team(p.Team))
		look := ball.Sub(at).Unit()
		for _, side := range [...]float64{-0.17, 0.17} {
			eye := at.Add(geom.V(0.2, side).Rotate(look))
			c.Circle(eye, 0.13, canvas.White)
			c.Circle(eye.Add(look.Scale(0.05)), 0.06, canvas.Ink)
		}
	}
	c.Circle(ball, ballSize, canvas.Ink)
	c.Circle(ball, ballSize-0.06, canvas.White)
}
