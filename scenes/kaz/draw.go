package kaz

import (
	"strconv"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
)

const howTo = "Hold the hall for a minute: let no zombie reach the bottom, and let none touch you. " +
	"Archers reload by holding attack. Knights stand still while they swing."

var (
	classicGuide = scenes.Guide{Title: "Knights Archers Zombies", HowTo: howTo, Seats: seatNames}
	raysGuide    = scenes.Guide{
		Title: "Zombies by ray", HowTo: howTo, Seats: seatNames,
		Learning: []string{"max_steps=2000000", "hyperparameters.learning_rate=3e-3", "hyperparameters.buffer_size=8192"},
		Demos:    []scenes.Demo{{Name: "learn", Title: "Learning to hold the hall", Learn: true}},
	}
)

func (g *classic) Draw(c *canvas.Canvas, between float64) {
	c.CameraDown(hall)
	g.drawAll(c, between)
	g.drawKills(c)
}

func (g *classic) drawAll(c *canvas.Canvas, between float64) {
	at := func(t *thing) geom.Vec { return t.before.vec().Lerp(t.center.vec(), between) }
	drawHall(c)
	for i := range g.zombies {
		drawZombie(c, at(&g.zombies[i]))
	}
	for _, p := range g.players {
		for i := range p.weapons {
			t := &p.weapons[i]
			if p.knight {
				drawSword(c, at(&p.thing), at(t))
			} else {
				drawArrow(c, at(t), t.heading.Angle())
			}
		}
	}
	for _, p := range g.players {
		if !p.touched {
			p.draw(c, at(&p.thing), p.heading.Angle(), len(p.weapons) > 0)
		}
	}
}

func (b *battle) Draw(c *canvas.Canvas, between float64) {
	c.CameraDown(hall)
	drawHall(c)
	for _, z := range b.zombies {
		if z.Enabled() {
			at, _ := z.Between(between)
			drawZombie(c, at)
		}
	}
	for _, a := range b.arrows {
		if a.Enabled() {
			at, angle := a.Between(between)
			drawArrow(c, at, angle)
		}
	}
	for _, h := range b.heroes {
		if h.agent.Present() {
			at, angle := h.body.Between(between)
			if h.swing.Running() {
				drawSword(c, at, h.sword.Position())
			}
			h.draw(c, at, angle, h.swing.Running())
		}
	}
	b.drawKills(c)
}

func (r *rules) drawKills(c *canvas.Canvas) {
	plaque := canvas.Around(geom.V(width-wallWidth/2+4, 56), geom.V(76, 84))
	c.RoundRect(plaque, 12, canvas.Ink.Fade(0.85))
	c.Text(strconv.Itoa(int(r.kills())), plaque.Center().Add(geom.V(0, -12)), 42, canvas.Yellow)
	c.Text("kills", plaque.Center().Add(geom.V(0, 24)), 20, canvas.Mist)
}
