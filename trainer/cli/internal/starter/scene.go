// Package starter is a game: move the basket under the falling fruit.
package starter

import (
	"embed"
	"math"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/sensors"
)

//go:embed models
var files embed.FS

// Definition describes the game to the commands train and play.
var Definition = &scenes.Definition{Name: "starter", MaxTicks: 1000, Files: files, New: build}

var player = &agents.Behavior{
	Name:           "Player",
	Axes:           []agents.Axis{{Name: "move", Less: "A", More: "D"}},
	DecisionPeriod: 5,
}

type game struct {
	agent  *agents.Agent
	basket geom.Vec
	fruit  geom.Vec
}

func build(w *scenes.World) scenes.Scene {
	g := &game{}
	places := sensors.Values("places", &g.basket.X, &g.fruit.X, &g.fruit.Y)
	g.agent = w.AddAgent(player, 0, places)
	return g
}

func (g *game) Reset(w *scenes.World) {
	g.basket = geom.V(0, 0)
	g.dropFruit(w)
}

func (g *game) dropFruit(w *scenes.World) {
	g.fruit = geom.V(w.Rand.Range(-1, 1), 2)
}

func (g *game) Tick(w *scenes.World) {
	g.basket.X += g.agent.Axis(0) / 16
	g.basket.X = min(max(g.basket.X, -1), 1)
	g.fruit.Y -= 0.04

	caught := g.fruit.Y < 0.1 && math.Abs(g.fruit.X-g.basket.X) < 0.3
	if caught {
		g.agent.AddReward(1)
		g.dropFruit(w)
	}
	if g.fruit.Y < 0 {
		w.End()
	}
}

func (g *game) Draw(c *canvas.Canvas, _ float64) {
	c.Camera(geom.R(-1.4, -0.2, 1.4, 1.9))
	c.Clear(canvas.Slate)
	c.Circle(g.fruit, 0.08, canvas.Orange)
	c.Box(g.basket, geom.V(0.5, 0.1), 0, canvas.Blue)
}
