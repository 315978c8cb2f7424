package pong

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
)

const howTo = "First to 21 wins. The ends of your paddle send the ball off at a slant. Fire, or swing fast, to speed it up."

// learning is a small network and a short run, which a browser finishes within a minute.
var learning = []string{
	"max_steps=1500000", "network_settings.hidden_units=32", "network_settings.num_layers=2",
	"hyperparameters.learning_rate=4e-3", "hyperparameters.num_epoch=2", "hyperparameters.batch_size=256", "hyperparameters.buffer_size=4096",
}

var (
	pongGuide = scenes.Guide{
		Title: "Pong", HowTo: howTo, Learning: learning,
		Demos: []scenes.Demo{{Name: "learn", Title: "Learning Pong", Learn: true}},
	}
	pixelsGuide = scenes.Guide{
		Title: "Pong from pixels", Players: []string{"best"},
		HowTo: "The model on the right sees only four small grey pictures of the screen, which the eye button shows. First to 21 wins.",
	}
	versusGuide = scenes.Guide{
		Title: "Pong duel", HowTo: howTo,
		Learning: slices.Concat(learning, []string{"run.evaluation.opponent=medium"}), // anyone beats random play
		Demos:    []scenes.Demo{{Name: "two", Title: "Pong for two people", Players: []string{"keyboard", "keyboard"}}},
	}
)

// Scores has the computer as a side of its own.
func (g *game) Scores(*scenes.World) []scenes.Score {
	scores := make([]scenes.Score, len(g.paddles))
	for _, p := range g.paddles {
		scores[p.team].Value = float64(p.score)
		if p.agent == nil {
			scores[p.team].Name = "Computer"
		}
	}
	return scores
}

// Announce leaves it to the window to name the winner.
func (g *game) Announce(w *scenes.World) scenes.Announcement {
	if w.Result().Ending == agents.TimedOut {
		return scenes.Announcement{Title: "Out of time", Reason: fmt.Sprintf("Nobody reached %d.", winningScore)}
	}
	return scenes.Announcement{Reason: fmt.Sprintf("First to %d points.", winningScore)}
}

// Locate lets the window point out a person's paddle.
func (g *game) Locate(a *agents.Agent) geom.Vec {
	if g.paddles[0].agent == a {
		return g.paddles[0].body.Position()
	}
	return g.paddles[1].body.Position()
}

func (g *game) Draw(c *canvas.Canvas, between float64) {
	view := geom.R(-52, 18, 212, 210)
	c.CameraDown(view)
	c.Gradient(view, 0, canvas.Navy, canvas.Ink)
	table := geom.R(court.Min.X, ceiling, court.Max.X, floor)
	c.Shadow(table.Grow(4), 6, 14, canvas.Violet.Fade(0.3))
	c.Gradient(table, 0, canvas.Slate, canvas.Slate.Mix(canvas.Navy, 0.6))
	for y := table.Min.Y + 5.5; y < table.Max.Y; y += 8 {
		c.Line(geom.V(middleX, y-1.5), geom.V(middleX, y+1.5), 0.8, canvas.Steel.Fade(0.5))
	}
	c.Ring(geom.V(middleX, middleY), 22, 0.6, canvas.Steel.Fade(0.35))
	for _, p := range g.paddles {
		p.draw(c, between)
	}
	g.drawBall(c, between)
	// The walls hide whatever is behind them.
	for _, y := range [...]float64{ceiling - 5, floor + 5} {
		wall := canvas.Around(geom.V(middleX, y), geom.V(court.Size().X+8, 11))
		c.RoundRect(wall.Grow(0.7), 3.5, canvas.Ink)
		c.Gradient(wall, 3, canvas.Mist.Mix(canvas.Steel, 0.4), canvas.Steel.Mix(canvas.Slate, 0.4))
	}
}

// draw shows the paddle, its goal line and its score.
func (p *paddle) draw(c *canvas.Canvas, between float64) {
	color := canvas.Team(p.team)
	goal := middleX + p.side*court.Size().X/2
	c.Line(geom.V(goal, ceiling), geom.V(goal, floor), 0.8, color.Fade(0.7))

	panel := goal + p.side*27
	c.Text(strconv.Itoa(p.score), geom.V(panel, 72), 30, color)
	for i := range winningScore {
		at := geom.V(panel+float64(i%3-1)*8, 102+float64(i/3)*8)
		pip := canvas.Slate
		if i < p.score {
			pip = color
		}
		c.Circle(at, 2.4, pip)
	}

	at, _ := p.body.Between(between)
	box := canvas.Around(at, paddleSize)
	c.Shadow(box.Grow(1), 3, 7, color.Fade(0.5))
	if p.smashing() {
		color = color.Mix(canvas.White, 0.5)
	}
	c.Gradient(box, 1.6, color.Mix(canvas.White, 0.35), color)
}

func (g *game) drawBall(c *canvas.Canvas, between float64) {
	if !g.ball.Enabled() {
		left := g.serve.Left() * frameRate / serveFrames
		tip := geom.V(middleX+g.toward.side*(14-8*left), middleY)
		for _, y := range [...]float64{-5, 5} {
			c.Line(tip, tip.Add(geom.V(-5*g.toward.side, y)), 1.6, canvas.Mist.Fade(left))
		}
		return
	}
	at, _ := g.ball.Between(between)
	speed := g.ballSpeed()
	color := canvas.Yellow.Mix(canvas.Red, (speed.Len()-1.5)/3)
	for i := 1.0; i <= 6; i++ {
		c.Circle(at.Sub(speed.Scale(i*0.9)), 1.8-i*0.2, color.Fade(0.5-i*0.07))
	}
	c.Glow(at, 7, color.Fade(0.6))
	c.RoundRect(canvas.Around(at, geom.V(3.2, ballSize.Y)), 1.6, canvas.White)
}
