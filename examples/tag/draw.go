package tag

import (
	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
)

func (g *game) Draw(c *canvas.Canvas, _ float64) {
	c.Camera(geom.R(-fieldRadius, -fieldRadius, fieldRadius, fieldRadius).Grow(0.5))
	c.Clear(canvas.Ink)
	c.Circle(geom.Vec{}, fieldRadius, canvas.Slate)
	c.Ring(geom.Vec{}, fieldRadius, 0.1, canvas.White)
	for team, p := range g.players {
		c.Circle(p.position, bodyRadius, canvas.Team(team))
		c.Line(p.position, p.position.Add(geom.Heading(p.angle).Scale(1.6*bodyRadius)), 0.12, canvas.White)
	}
}

// Announce says why the round ended.
func (g *game) Announce(w *scenes.World) scenes.Announcement {
	if w.Result().Winner == chaser {
		return scenes.Announcement{Reason: "The runner was caught."}
	}
	return scenes.Announcement{Reason: "The runner stayed free for ten seconds."}
}
