package pong

import (
	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/assets"
	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/sensors"
)

// The three scenes. Pong and Versus have one layout, so a model of either plays both.
var (
	Pong = define("pong", "Beat the computer to 21, seeing the ball's place and speed", pongGuide, func(g *game) {
		g.paddles[1].seat(0, g.paddles[1].state())
	})
	Pixels = definePixels()
	Versus = define("pong-versus", "Pong for two players", versusGuide, func(g *game) {
		for team, p := range g.paddles {
			p.seat(team, p.state())
		}
	})
)

func definePixels() *scenes.Definition {
	d := define("pong-pixels", "Beat the computer to 21, seeing only the screen", pixelsGuide, func(g *game) {
		g.paddles[1].seat(0, sensors.Stack(4, &sensors.Camera{Name: "screen", Gray: true, Draw: g.drawScreen}))
	})
	d.DefaultPreset = "pqn"
	return d
}

func define(name, about string, guide scenes.Guide, seat func(*game)) *scenes.Definition {
	return &scenes.Definition{
		Name:           name,
		About:          about,
		Guide:          guide,
		Files:          assets.Scene(name),
		TicksPerSecond: frameRate,
		MaxTicks:       108_000,
		Params: []scenes.Param{
			{Name: "max_rally", Max: 1e6, Whole: true, Shaping: true, About: "for training: the returns after which a rally is dropped, at the cost of a lost point; 0 is never"},
			{Name: "miss_penalty", Max: 100, Shaping: true, About: "for training: what a lost point costs beyond 1"},
			{Name: "gap_penalty", Max: 100, Shaping: true, About: "for training: what a second costs, for each paddle's length by which it is off the oncoming ball"},
			{Name: "slant_reward", Max: 100, Shaping: true, About: "for training: what a return off either end of the paddle earns"},
		},
		New: func(w *scenes.World) scenes.Scene {
			g := newGame(w)
			seat(g)
			return g
		},
	}
}

// seat hands the paddle from the computer to an agent.
func (p *paddle) seat(team int, sensor sensors.Sensor) {
	p.team = team
	p.agent = p.game.world.AddAgent(behavior, team, sensor)
	p.agent.Scripts = map[string]agents.Script{"follower": p.follow}
}

// state mirrors the court for the left paddle, so that one model plays either side.
func (p *paddle) state() sensors.Sensor {
	g := p.game
	rival := g.paddles[0]
	if rival == p {
		rival = g.paddles[1]
	}
	half := court.Size().Y / 2
	return sensors.Vector("state", 9, func(dst []float32) {
		y := p.body.Position().Y
		dst[0] = float32((y - middleY) / half)
		dst[1] = float32(p.speed / paddleSpeed)
		dst[2] = float32((rival.body.Position().Y - middleY) / half)
		if !g.ball.Enabled() {
			return
		}
		at := g.ball.Position()
		speed := g.ballSpeed()
		dst[3] = 1 // the ball is in play
		dst[4] = float32(p.side * (at.X - middleX) / half)
		dst[5] = float32((at.Y - middleY) / half)
		dst[6] = float32(p.side * speed.X / topSpeed)
		dst[7] = float32(speed.Y / 2)
		dst[8] = float32((at.Y - y) / half)
	})
}

// drawScreen is what the camera sees: the court, in the original's colours.
func (g *game) drawScreen(c *canvas.Canvas) {
	c.CameraDown(court)
	c.Clear(canvas.RGB(144, 72, 17))
	c.Rect(canvas.Around(g.paddles[0].body.Position(), paddleSize), canvas.RGB(213, 130, 74))
	c.Rect(canvas.Around(g.paddles[1].body.Position(), paddleSize), canvas.RGB(92, 186, 92))
	if g.ball.Enabled() {
		c.Rect(canvas.Around(g.ball.Position(), ballSize), canvas.RGB(236, 236, 236))
	}
}
