// Package football is two-a-side football, learnt by POCA in self-play. An
// episode lasts until the first goal, or 20 seconds.
package football

import (
	"embed"
	"math"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/physics"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/sensors"
)

//go:embed presets models
var files embed.FS

// Definition is the scene "football".
var Definition = &scenes.Definition{
	Name:           "football",
	About:          "Two a side: run, kick, and score before the others do",
	TicksPerSecond: 30,
	MaxTicks:       600,
	Episodes:       5,
	Rival:          "chaser",
	Files:          files,
	New:            build,
}

// The pitch's half sizes, and the rest in the same units and seconds.
const (
	length     = 9.0
	width      = 5.5
	mouth      = 2.2 // of a goal
	corner     = 2.0 // cut off, so that the ball never sticks
	playerSize = 0.5
	ballSize   = 0.3
	runSpeed   = 5.0
	kickSpeed  = 11.0
	reach      = playerSize + ballSize + 0.3
)

// fence is the wall around a quarter of the pitch, from the back of the goal to the halfway line.
var fence = []geom.Vec{
	{X: length + 1},
	{X: length + 1, Y: mouth},
	{X: length, Y: mouth},
	{X: length, Y: width - corner},
	{X: length - corner, Y: width},
	{Y: width},
}

// quarters calls do with the ends of each piece of the whole wall.
func quarters(do func(from, to geom.Vec)) {
	for _, sign := range [...]geom.Vec{{X: 1, Y: 1}, {X: 1, Y: -1}, {X: -1, Y: 1}, {X: -1, Y: -1}} {
		for i, to := range fence[1:] {
			from := fence[i]
			do(geom.V(sign.X*from.X, sign.Y*from.Y), geom.V(sign.X*to.X, sign.Y*to.Y))
		}
	}
}

// footballer returns the behaviour with one team's keys. Both teams share its name, and so one network.
func footballer(forward, back string) *agents.Behavior {
	return &agents.Behavior{Name: "Footballer", DecisionPeriod: 4, Branches: []agents.Branch{
		{{Name: "stay"}, {Name: "forward", Key: forward}, {Name: "back", Key: back}},
		{{Name: "stay"}, {Name: "up", Key: "W"}, {Name: "down", Key: "S"}},
		{{Name: "dribble"}, {Name: "kick", Key: "Space"}},
	}}
}

type player struct {
	*agents.Agent
	body *physics.Body
}

// mirror turns a vector of the pitch into the player's view, in which it always attacks toward +X, and back.
func (p *player) mirror(v geom.Vec) geom.Vec {
	if p.Team == 1 {
		v.X = -v.X
	}
	return v
}

type match struct {
	players [4]player // of teams 0, 0, 1 and 1
	ball    *physics.Body
	kicks   *scenes.Stat
}

func build(w *scenes.World) scenes.Scene {
	quarters(func(from, to geom.Vec) {
		wall := w.Physics.Ground.AddSegment(from, to, 0.1)
		wall.Elasticity = 1
	})
	disc := func(mass, radius, elasticity float64) *physics.Body {
		body := w.Physics.AddBody(mass, math.Inf(1))
		shape := body.AddCircle(radius, geom.Vec{})
		shape.Elasticity = elasticity
		shape.Seams = true // it glances off the joints of the boards
		return body
	}
	w.Physics.Damping = 0.45
	m := &match{ball: disc(0.2, ballSize, 0.7), kicks: w.AddStat("kicks")}
	behaviors := []*agents.Behavior{footballer("D", "A"), footballer("A", "D")}
	for i := range m.players {
		view := sensors.Vector("pitch", 2*vectors, func(dst []float32) { m.observe(i, dst) })
		team := i / 2
		agent := w.AddAgent(behaviors[team], team, view)
		agent.Scripts = map[string]agents.Script{"chaser": chaser}
		m.players[i] = player{Agent: agent, body: disc(1, playerSize, 0.3)}
	}
	return m
}

// The vectors that a player observes. An offset is from the player.
const (
	ownPlace = iota
	ownVelocity
	ballOffset
	ballVelocity
	ballDirection
	ballPlace
	mateOffset
	mateVelocity
	firstOpponentOffset
	secondOpponentOffset
	vectors
)

func (m *match) observe(i int, dst []float32) {
	me := &m.players[i]
	// Flipping the low bit of an index gives the mate, and flipping the high bit the other team.
	mate := m.players[i^1].body
	firstOpponent := m.players[i^2].body
	secondOpponent := m.players[i^3].body
	here := me.body.Position()
	toBall := m.ball.Position().Sub(here)
	seen := [vectors]geom.Vec{
		ownPlace:             here,
		ownVelocity:          me.body.Velocity(),
		ballOffset:           toBall,
		ballVelocity:         m.ball.Velocity(),
		ballDirection:        toBall.Unit(),
		ballPlace:            m.ball.Position(),
		mateOffset:           mate.Position().Sub(here),
		mateVelocity:         mate.Velocity(),
		firstOpponentOffset:  firstOpponent.Position().Sub(here),
		secondOpponentOffset: secondOpponent.Position().Sub(here),
	}
	for j, v := range seen {
		v = me.mirror(v)
		dst[2*j] = float32(v.X)
		dst[2*j+1] = float32(v.Y)
	}
}

func (m *match) Reset(w *scenes.World) {
	place := func(body *physics.Body, at geom.Vec) {
		body.SetPosition(at)
		body.SetVelocity(geom.Vec{})
	}
	place(m.ball, geom.V(0, w.Rand.Range(-3, 3)))
	for i := range m.players {
		p := &m.players[i]
		x := w.Rand.Range(-4, -2) - float64(3*(i%2)) // the second of a team starts further back
		y := w.Rand.Range(-3, 3)
		place(p.body, p.mirror(geom.V(x, y)))
	}
}

// Continue kicks off again after a goal.
func (m *match) Continue(w *scenes.World) { m.Reset(w) }

func (m *match) Tick(w *scenes.World) {
	steps := [...]float64{0, 1, -1}
	for i := range m.players {
		p := &m.players[i]
		wanted := p.mirror(geom.V(steps[p.Choice(0)], steps[p.Choice(1)])).Unit().Scale(runSpeed)
		p.body.SetVelocity(p.body.Velocity().Lerp(wanted, 0.3))
		toBall := m.ball.Position().Sub(p.body.Position())
		kicks := p.Decided() && p.Choice(2) == 1 // an action repeats until the next decision, but a kick counts once
		if kicks && toBall.Len() < reach {
			m.ball.ApplyImpulse(toBall.Unit().Scale(kickSpeed*m.ball.Mass()), m.ball.Position())
			m.kicks.Add(p.Team, 1)
			w.Emit("hit", m.ball.Position(), p.Team)
		}
	}
	before := m.ball.Position().X
	w.Simulate()

	// Goals are too rare at first to learn from, so moving the ball up the pitch pays a little too.
	x := m.ball.Position().X
	reward := (x - before) / (3 * length)
	if math.Abs(x) > length+ballSize {
		scorer := 0
		if x < 0 {
			scorer = 1
		}
		reward += math.Copysign(1, x)
		w.Emit("point", m.ball.Position(), scorer)
		w.Win(scorer)
	}
	w.AddGroupReward(0, reward)
	w.AddGroupReward(1, -reward)
}

// chaser runs to the spot behind the ball, and kicks when that sends it up the pitch.
func chaser(d agents.Decision) {
	seen := func(i int) geom.Vec { return geom.V(float64(d.Observation[2*i]), float64(d.Observation[2*i+1])) }
	toBall := seen(ballOffset)
	aim := geom.V(length, 0).Sub(seen(ballPlace)).Unit()
	way := toBall.Sub(aim.Scale(0.6)).Unit()
	for branch, part := range [...]float64{way.X, way.Y} {
		if part > 0.38 {
			d.Action[branch] = 1
		} else if part < -0.38 {
			d.Action[branch] = 2
		}
	}
	d.Action[2] = sensors.Bit(toBall.Unit().Dot(aim) > 0.5)
}
