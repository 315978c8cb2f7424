package platformer

import (
	"fmt"
	"image/png"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/tilemap"
)

var (
	sprites  = canvas.Sheet(must(png.Decode(must(files.Open("art/sprites.png")))), 16, 16)
	standing = canvas.Animation{Frames: sprites[0:1]}
	running  = canvas.Animation{Frames: sprites[1:5], Seconds: []float64{0.08}}
	jumping  = canvas.Animation{Frames: sprites[5:6]}
	crawling = canvas.Animation{Frames: sprites[6:8], Seconds: []float64{0.25}}
)

func (g *game) Draw(c *canvas.Canvas, between float64) {
	seconds := (float64(g.world.Ticks()) + between) * g.world.Dt()
	hero, _ := g.hero.Between(between)
	c.Camera(canvas.Follow(hero.Add(geom.V(3, 0)), geom.V(24, 13.5), g.level.Bounds))

	c.Clear(g.level.Background)
	for _, layer := range g.level.Layers {
		if layer.Visible && layer != g.level.Layer("moving") {
			layer.Draw(c, seconds)
		}
	}
	for _, body := range g.world.Physics.Bodies() {
		if object, ok := body.Data.(*tilemap.Object); ok {
			at, _ := body.Between(between)
			object.Draw(c, at, seconds)
		}
	}
	for _, slime := range g.slimes {
		at, _ := slime.Between(between)
		c.Sprite(crawling.At(seconds), at.Add(geom.V(0, 0.2)), geom.V(1, 1), 0)
	}
	c.Sprite(g.pose().At(seconds), hero.Add(geom.V(0, 0.05)), geom.V(g.facing, 1), 0)

	corner := geom.V(c.View().Min.X+0.6, c.View().Max.Y-0.8)
	c.Write(fmt.Sprint("Coins: ", g.collected.Of(0)), corner, canvas.Style{Size: 0.7, Color: canvas.Navy, Bold: true})
}

func (g *game) pose() canvas.Animation {
	switch {
	case !g.hero.Grounded():
		return jumping
	case g.agent.Choice(0) != 0:
		return running
	default:
		return standing
	}
}

// Locate lets the window point out the hero.
func (g *game) Locate(*agents.Agent) geom.Vec { return g.hero.Position() }

// Scores shows people the coins, in place of the reward.
func (g *game) Scores(*scenes.World) []scenes.Score {
	return []scenes.Score{{Value: g.collected.Of(0), Unit: "coins"}}
}

// Announce gives the words for the end of a round.
func (g *game) Announce(w *scenes.World) scenes.Announcement {
	if g.finished.Of(0) == 0 {
		return scenes.Announcement{Title: "Try again", Reason: "The flag is still waiting.", Lost: true}
	}
	return scenes.Announcement{Title: "You made it", Reason: fmt.Sprintf("The run took %.1f seconds.", float64(w.Ticks())*w.Dt())}
}
