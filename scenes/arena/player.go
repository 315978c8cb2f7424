package arena

import (
	"math"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/physics"
	"github.com/gymkhana/gymkhana/scenes"
)

const (
	playerMass = 10.0
	thrust     = 0.5             // units a second, gained each tick
	drag       = 0.96            // the share of velocity kept each tick
	turn       = 3 * geom.Degree // each tick, which is 150 degrees a second
	topSpeed   = thrust * drag / (1 - drag)
)

// The actions, in the order of moves.
const (
	idle = iota
	forward
	back
	right
	left
)

var moves = agents.Branch{
	{Name: "nothing"},
	{Name: "forward", Key: "W"},
	{Name: "back", Key: "S"},
	{Name: "turn right", Key: "D"},
	{Name: "turn left", Key: "A"},
}

type player struct {
	arena *arena
	agent *agents.Agent
	body  *physics.Body
	start geom.Vec
	mass  float64 // without a boost

	reachedFlag bool          // on this tick
	pressed     *scenes.Timer // runs for a while after it steps on the button, whatever the effect
}

func newPlayer(a *arena, team int) *player {
	w := a.world
	p := &player{arena: a, body: w.Physics.AddBody(playerMass, math.Inf(1)), pressed: w.AddTimer()}
	p.body.Data = p
	shape := p.body.AddCircle(radius, geom.Vec{})
	shape.Tag = "rival"
	shape.Elasticity = 1
	shape.Filter.Categories = playerLayer
	// The game's rules are those of Chipmunk, which neither sweeps shapes nor smooths seams.
	shape.Discrete = true
	shape.Seams = true
	behavior := &agents.Behavior{Name: a.level.behavior, Branches: []agents.Branch{moves}, DecisionPeriod: 5}
	p.agent = w.AddAgent(behavior, team, p.sensors()...)
	p.agent.Scripts = map[string]agents.Script{"chaser": p.chase}
	return p
}

// sendHome puts the player at rest on its start, facing the far wall.
func (p *player) sendHome() {
	p.body.SetPosition(p.start)
	p.body.SetVelocity(geom.Vec{})
	p.body.SetAngle(math.Copysign(90*geom.Degree, -p.start.Y))
}

func (p *player) move() {
	if p.frozen() {
		p.body.SetVelocity(geom.Vec{})
		return
	}
	velocity := p.body.Velocity()
	push := thrust
	if p.boosted() {
		push *= 2
	}
	switch p.agent.Action() {
	case forward:
		velocity = velocity.Add(p.body.Heading().Scale(push))
	case back:
		velocity = velocity.Sub(p.body.Heading().Scale(push))
	case right:
		p.body.SetAngle(p.body.Angle() - turn)
	case left:
		p.body.SetAngle(p.body.Angle() + turn)
	}
	p.body.SetVelocity(velocity.Scale(drag))
}

// chase is the chaser: a fixed yardstick that knows where the flag is. Results
// are stated against it, so it must never change.
func (p *player) chase(d agents.Decision) {
	flag := p.arena.flag
	backing := &d.Memory[0] // 1 while it owes a second step back from the flag
	bearing := flag.Position().Sub(p.body.Position()).Unrotate(p.body.Heading()).Angle()
	switch {
	case p.body.Touching(flag) && p.arena.holder != p:
		d.Action[0] = back
		*backing = 1
	case *backing == 1:
		d.Action[0] = back
		*backing = 0
	case bearing > 10*geom.Degree:
		d.Action[0] = left
	case bearing < -10*geom.Degree:
		d.Action[0] = right
	default:
		d.Action[0] = forward
	}
}
