// Package pong is a remake of Atari's Pong, from measurements of the original.
// It is one game in three scenes; docs/reference/pong.md has the rules.
//
//	func main() { cli.Main(pong.Pong, pong.Pixels, pong.Versus) }
package pong

import (
	"math"

	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/physics"
	"github.com/gymkhana/gymkhana/scenes"
)

// Places are in the original's pixels, with y down. Speeds are in pixels a frame.
const (
	frameRate    = 60
	winningScore = 21

	middleX, middleY = 80.0, 114.0
	goalDistance     = 77 // from the middle
	// The ball sinks a little into the walls, as in the original.
	ceiling, floor = 32, 195

	serveSpread = 48 // above and below the middle
	serveFrames = 64

	topSpeed = 3 // across the court
)

var (
	court    = geom.R(0, 34, 160, 194)
	ballSize = geom.V(2, 4)
)

type game struct {
	world                                *scenes.World
	paddles                              [2]*paddle // left, right
	ball                                 *physics.Body
	serve                                *scenes.Timer
	toward                               *paddle // who gets the next serve
	rally, maxRally                      int     // in returns
	missPenalty, gapPenalty, slantReward float64

	returns, wins *scenes.Stat
	lead          *scenes.Stat // points won less points lost: the reward without any shaping
}

func newGame(w *scenes.World) *game {
	g := &game{world: w, serve: w.AddTimer(), returns: w.AddStat("returns"), wins: w.AddStat("wins"), lead: w.AddStat("lead")}
	w.Physics.Slop = ballSize.Y
	w.Physics.OnBegin = g.contactBegan
	const thickness = 8
	for _, y := range [...]float64{ceiling - thickness, floor + thickness} {
		wall := w.Physics.Ground.AddSegment(geom.V(court.Min.X, y), geom.V(court.Max.X, y), thickness)
		wall.Elasticity = 1
		wall.Filter.Group = courtGroup
	}
	g.paddles = [2]*paddle{newPaddle(g, -1), newPaddle(g, 1)}
	g.ball = w.Physics.AddBody(1, math.Inf(1))
	g.ball.AddBox(ballSize.X, ballSize.Y).Elasticity = 1
	return g
}

// courtGroup keeps the paddles from touching the walls.
const courtGroup = 1

func (g *game) Reset(w *scenes.World) {
	g.maxRally = int(w.Param("max_rally"))
	g.missPenalty = w.Param("miss_penalty")
	g.gapPenalty = w.Param("gap_penalty")
	g.slantReward = w.Param("slant_reward")
	for _, p := range g.paddles {
		p.score = 0
		p.speed = 0
		p.place(middleY)
	}
	g.ball.SetPosition(geom.V(middleX, middleY))
	g.awaitServe(g.paddles[w.Rand.Int(2)])
}

func (g *game) awaitServe(toward *paddle) {
	g.toward = toward
	g.rally = 0
	g.ball.SetEnabled(false)
	g.serve.Start(float64(serveFrames) / frameRate)
}

func (g *game) Tick(w *scenes.World) {
	if g.serve.Rang() {
		g.serveBall(w)
	}
	for _, p := range g.paddles {
		p.move()
	}
	w.Simulate()
	g.shapeRewards(w)
	for i, p := range g.paddles {
		if g.ball.Enabled() && (g.ball.Position().X-middleX)*p.side > goalDistance {
			g.award(w, g.paddles[1-i], p)
		}
	}
}

// shapeRewards applies the parameters that are for training alone.
func (g *game) shapeRewards(w *scenes.World) {
	for _, p := range g.paddles {
		if g.gapPenalty > 0 && g.ball.Enabled() && g.ballSpeed().X*p.side > 0 {
			gap := max(math.Abs(g.ball.Position().Y-p.body.Position().Y)/paddleSize.Y-0.5, 0)
			p.reward(-g.gapPenalty * gap / frameRate)
		}
	}
	if g.maxRally > 0 && g.rally > g.maxRally {
		for _, p := range g.paddles {
			p.reward(-1 - g.missPenalty)
		}
		g.awaitServe(g.paddles[w.Rand.Int(2)])
	}
}

func (g *game) serveBall(w *scenes.World) {
	height := middleY + float64(w.Rand.Int(2*serveSpread+1)-serveSpread)
	g.ball.SetEnabled(true)
	g.ball.SetPosition(geom.V(middleX, height))
	g.ball.SetVelocity(geom.V(g.toward.side, float64(2*w.Rand.Int(2)-1)).Scale(frameRate))
	for _, p := range g.paddles {
		if p.agent == nil {
			p.place(height + aimOffset)
		}
	}
	w.Emit("serve", g.ball.Position(), scenes.Nobody)
}

// ballSpeed is in pixels a frame.
func (g *game) ballSpeed() geom.Vec { return g.ball.Velocity().Scale(1.0 / frameRate) }

func (g *game) contactBegan(c *physics.Contact) {
	p, isPaddle := c.A.Body().Data.(*paddle)
	if !isPaddle {
		g.world.Emit("bounce", g.ball.Position(), scenes.Nobody)
		return
	}
	// Only a paddle's face returns the ball: once past it, the ball is lost.
	const face = paddleDistance - 3 // where the ball's centre is as they meet
	speed := g.ballSpeed().X * p.side
	before := float64((g.ball.Position().X-middleX)*p.side) - speed
	if speed > 0 && before < face+0.5 {
		g.sendBack(p)
	}
}

// sendBack returns the ball at the slope of the fifth of the paddle that it met.
func (g *game) sendBack(p *paddle) {
	zone := (paddleSize.Y + ballSize.Y) / 5
	slope := min(max(math.Round((g.ball.Position().Y-p.body.Position().Y)/zone), -2), 2)
	speed := math.Round(math.Abs(g.ballSpeed().X))
	if p.smashing() {
		speed = min(speed+1, topSpeed)
	}
	g.ball.SetVelocity(geom.V(-p.side*speed, slope).Scale(frameRate))
	if math.Abs(slope) == 2 {
		p.reward(g.slantReward)
	}
	g.rally++
	if p.agent != nil {
		g.returns.Add(p.team, 1)
	}
	g.world.Emit("hit", g.ball.Position(), p.team)
}

func (g *game) award(w *scenes.World, winner, loser *paddle) {
	winner.score++
	winner.tally(1, 1)
	loser.tally(-1, -1-g.missPenalty)
	g.awaitServe(loser)
	if winner.score < winningScore {
		w.Emit("score", g.ball.Position(), winner.team)
		return
	}
	w.Emit("point", g.ball.Position(), winner.team)
	if winner.agent != nil {
		g.wins.Add(winner.team, 1)
	}
	if w.Teams() > 1 {
		w.Win(winner.team)
	} else {
		w.End()
	}
}
