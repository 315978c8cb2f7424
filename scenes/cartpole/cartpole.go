// Package cartpole is Gymnasium's CartPole-v1: push a cart to keep a pole upright.
//
//	func main() { cli.Main(cartpole.Definition, cartpole.Rigid) }
package cartpole

import (
	"math"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/assets"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/sensors"
)

const (
	gravity    = 9.8
	poleMass   = 0.1
	totalMass  = 1.1
	halfPole   = 0.5
	push       = 10
	trackLimit = 2.4
	angleLimit = 12 * geom.Degree
)

// Definition is the scene "cartpole".
var Definition = &scenes.Definition{
	Name:     "cartpole",
	About:    "Push the cart to keep the pole upright for ten seconds",
	Guide:    guide,
	MaxTicks: 500,
	Files:    assets.Scene("cartpole"),
	New: func(w *scenes.World) scenes.Scene {
		c := &cartPole{}
		c.agent = w.AddAgent(behavior, 0, sensors.Values("state", &c.x, &c.speed, &c.angle, &c.spin))
		return c
	},
}

var behavior = &agents.Behavior{
	Name:     "CartPole",
	Branches: []agents.Branch{{{Name: "left", Key: "A"}, {Name: "right", Key: "D"}}},
}

type cartPole struct {
	agent *agents.Agent
	state
	before state // for drawing between ticks
}

// state has the angle from upright, growing toward +X.
type state struct{ x, speed, angle, spin float64 }

func randomState(r *geom.Rand) state {
	draw := func() float64 { return r.Range(-0.05, 0.05) }
	return state{x: draw(), speed: draw(), angle: draw(), spin: draw()}
}

func (c *cartPole) Reset(w *scenes.World) {
	c.state = randomState(&w.Rand)
	c.before = c.state
}

func (c *cartPole) Tick(w *scenes.World) {
	direction := 2*c.agent.Action() - 1 // -1 for left, 1 for right
	c.before = c.state
	c.state = c.next(float64(push*direction), w.Dt())
	c.agent.AddReward(1)
	if c.failed() {
		w.End()
	}
}

// next takes one explicit Euler step.
func (s state) next(force, dt float64) state {
	const moment = poleMass * halfPole
	sin, cos := geom.SinCos(s.angle)
	drive := (force + float64(moment*s.spin*s.spin*sin)) / totalMass
	angularAcceleration := (float64(gravity*sin) - float64(drive*cos)) / (halfPole * (4.0/3 - poleMass*cos*cos/totalMass))
	acceleration := drive - moment*angularAcceleration*cos/totalMass
	return state{
		x:     s.x + float64(dt*s.speed),
		speed: s.speed + float64(dt*acceleration),
		angle: s.angle + float64(dt*s.spin),
		spin:  s.spin + float64(dt*angularAcceleration),
	}
}

func (s state) failed() bool {
	return math.Abs(s.x) > trackLimit || math.Abs(s.angle) > angleLimit
}
