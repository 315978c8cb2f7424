package arena

import (
	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/geom"
)

// Locate lets the window point out a person's player.
func (a *arena) Locate(agent *agents.Agent) geom.Vec { return a.players[agent.Team].body.Position() }

func (p *player) draw(c *canvas.Canvas, between, seconds float64) {
	at, angle := p.body.Between(between)
	color := canvas.Team(p.agent.Team)
	size := 1.0
	if p.frozen() {
		color = color.Mix(canvas.White, 0.6)
	}
	if p.arena.fell(p) {
		color = color.Mix(canvas.Ink, 0.4)
		size = 0.65
	}
	for i := 1.0; i <= 4; i++ {
		c.Line(at, at.Sub(p.body.Velocity().Scale(0.04*i)), radius*(1.9-0.3*i), color.Fade(0.1))
	}
	c.Glow(at.Sub(geom.V(0, 0.2)), 1.1*size, canvas.Ink.Fade(0.7))
	if p.boosted() {
		c.Glow(at, 1.8, canvas.Violet.Fade(0.8))
		c.Ring(at, 0.78+0.04*geom.Sin(14*seconds), 0.09, canvas.Violet)
	}

	c.Push(at, angle, size)
	c.Line(geom.V(0.98, 0), geom.V(0.8, 0.16), 0.08, color.Fade(0.75))
	c.Line(geom.V(0.98, 0), geom.V(0.8, -0.16), 0.08, color.Fade(0.75))
	p.drawFigure(c, 0.07, canvas.Ink, canvas.Ink)
	p.drawFigure(c, 0, color, color.Mix(canvas.Ink, 0.25))
	c.Circle(geom.V(-0.2, 0), 0.17, color.Mix(canvas.White, 0.3))
	gaze := p.arena.flag.Position().Sub(at).Unit().Unrotate(geom.Heading(angle))
	for _, side := range [...]float64{-1, 1} {
		eye := geom.V(0.24, 0.2*side)
		c.Circle(eye, 0.215, canvas.Ink)
		c.Circle(eye, 0.18, canvas.White)
		c.Circle(eye.Add(gaze.Scale(0.04)).Add(geom.V(0.04, 0)), 0.095, canvas.Ink)
	}
	c.Pop()

	if p.frozen() {
		c.RoundRect(canvas.Around(at, geom.V(1.45, 1.45)), 0.25, canvas.Mist.Fade(0.45))
	}
}

// drawFigure draws the body and ears, grown by margin. The teams' ears differ,
// so that colour is not the only way to tell them apart.
func (p *player) drawFigure(c *canvas.Canvas, margin float64, body, ears canvas.Color) {
	for _, side := range [...]float64{-1, 1} {
		if p.agent.Team == 0 {
			c.Circle(geom.V(-0.22, 0.44*side), 0.2+margin, ears)
		} else {
			c.Line(geom.V(-0.15, 0.25*side), geom.V(-0.66, 0.36*side), 0.22+2*margin, ears)
		}
	}
	c.Circle(geom.Vec{}, radius+margin, body)
}
