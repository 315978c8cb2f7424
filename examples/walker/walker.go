// Package walker is a two-legged robot that learns to run over rolling ground.
// Each hip and knee is a pivot, a motor and a rotary limit.
package walker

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

// Definition is the scene "walker".
var Definition = &scenes.Definition{
	Name:     "walker",
	About:    "Run as far as you can in 20 seconds, without falling",
	Guide:    scenes.Guide{Title: "Walker", HowTo: "Four motors turn the hips and knees. Run to the right, and stay on your feet."},
	MaxTicks: 1000,
	Files:    files,
	New:      build,
}

var legs = &agents.Behavior{
	Name: "Legs",
	Axes: []agents.Axis{
		{Name: "far hip", Less: "Q", More: "W"}, {Name: "far knee", Less: "A", More: "S"},
		{Name: "near hip", Less: "I", More: "O"}, {Name: "near knee", Less: "K", More: "L"},
	},
	DecisionPeriod: 3,
}

// Lengths are in metres, and masses in kilograms.
const (
	limbLength = 0.5
	limbRadius = 0.07
	torque     = 80
	turnRate   = 8   // of a motor at full speed, in radians a second
	goodSpeed  = 4.0 // running faster earns no more
	lowestHip  = 0.7
	mostLean   = 0.9
	trackStart = -10
	trackEnd   = 160
)

// groundAt is the height of the ground. It is level near the start.
func groundAt(x float64) float64 {
	roll := float64(0.25*geom.Sin(x/3)) + float64(0.08*geom.Sin(x/1.1))
	return float64(roll * min(max(x-3, 0)/10, 1))
}

// limb is a body, with where it is at the start of a round.
type limb struct {
	*physics.Body
	start geom.Vec
}

type hinge struct {
	upper, lower *physics.Body
	motor, limit *physics.Joint
}

func (h hinge) angle() float64 { return h.lower.Angle() - h.upper.Angle() }

type robot struct {
	world         *scenes.World
	agent         *agents.Agent
	torso         *physics.Body
	limbs         []limb
	hinges        []hinge // in the order of the axes
	metres, falls *scenes.Stat
}

func build(w *scenes.World) scenes.Scene {
	r := &robot{world: w, metres: w.AddStat("metres"), falls: w.AddStat("falls")}
	w.Physics.Gravity = geom.V(0, -10)
	for x := float64(trackStart); x < trackEnd; x++ {
		w.Physics.Ground.AddSegment(geom.V(x, groundAt(x)-0.5), geom.V(x+1, groundAt(x+1)-0.5), 0.5).Friction = 1
	}
	foot := geom.V(0, limbRadius)
	knee := foot.Add(geom.V(0, limbLength))
	hip := knee.Add(geom.V(0, limbLength))
	r.torso = r.addLimb(4, hip.Add(geom.V(0, 0.1)), hip.Add(geom.V(0, 0.4)), 0.25)
	for range 2 {
		thigh, shin := r.addLimb(1.5, hip, knee, limbRadius), r.addLimb(1.5, knee, foot, limbRadius)
		r.addHinge(r.torso, thigh, hip, -0.8, 1.2)
		r.addHinge(thigh, shin, knee, -1.8, 0)
	}
	r.agent = w.AddAgent(legs, 0, sensors.Vector("body", 19, r.observe))
	w.Physics.OnBegin = func(c *physics.Contact) {
		if c.B.Body().Velocity().Y < -0.5 {
			at, _ := c.Point(0)
			w.Emit("bounce", at, 0)
		}
	}
	return r
}

func (r *robot) addLimb(mass float64, from, to geom.Vec, radius float64) *physics.Body {
	body, middle := r.world.Physics.AddBody(mass, physics.BoxMoment(mass, from.Dist(to)+float64(2*radius), 2*radius)), from.Lerp(to, 0.5)
	body.SetPosition(middle)
	shape := body.AddSegment(from.Sub(middle), to.Sub(middle), radius)
	shape.Friction, shape.Filter.Group = 1, 1 // limbs pass through each other
	r.limbs = append(r.limbs, limb{body, middle})
	return body
}

func (r *robot) addHinge(upper, lower *physics.Body, at geom.Vec, least, most float64) {
	space := r.world.Physics
	space.AddPivot(upper, lower, at)
	motor := space.AddMotor(upper, lower, 0)
	motor.MaxForce = torque
	limit := space.AddRotaryLimit(upper, lower, least, most)
	limit.Strict = true
	r.hinges = append(r.hinges, hinge{upper, lower, motor, limit})
}

func (r *robot) hipHeight() float64 {
	hip := r.torso.ToWorld(geom.V(0, -0.25))
	return hip.Y - groundAt(hip.X)
}

// observe gives the torso's motion, the slope ahead, each joint's angle and speed, and which feet are down.
func (r *robot) observe(dst []float32) {
	x, velocity := r.torso.Position().X, r.torso.Velocity().Scale(1/goodSpeed)
	values := append(dst[:0], float32(r.torso.Angle()), float32(r.torso.AngularVelocity()/turnRate),
		float32(velocity.X), float32(velocity.Y), float32(r.hipHeight()-1))
	for _, ahead := range [...]float64{-0.5, 0.5, 1, 2} {
		values = append(values, float32(3*(groundAt(x+ahead)-groundAt(x))))
	}
	for _, h := range r.hinges {
		values = append(values, float32(h.angle()), float32((h.lower.AngularVelocity()-h.upper.AngularVelocity())/turnRate))
	}
	for leg := range 2 {
		dst[len(values)+leg] = sensors.Bit(r.hinges[2*leg+1].lower.Touching(r.world.Physics.Ground))
	}
}

func (r *robot) Reset(w *scenes.World) {
	shove := geom.V(w.Rand.Range(0.5, 2.5), 0)
	for _, l := range r.limbs {
		l.SetPosition(l.start)
		l.SetAngle(0)
		l.SetVelocity(shove)
	}
}

func (r *robot) Tick(w *scenes.World) {
	for i, h := range r.hinges {
		h.motor.Rate = -r.agent.Axis(i) * turnRate // a motor's rate is the upper limb's against the lower
	}
	before := r.torso.Position().X
	w.Simulate()

	gain := r.torso.Position().X - before
	r.metres.Add(0, gain)
	lean := math.Abs(r.torso.Angle())
	// Only going on earns anything. If a fall cost more than that, the robot would learn to stand still.
	r.agent.AddReward(float64(min(gain, goodSpeed*w.Dt()) * (1 - lean) / goodSpeed))
	if r.hipHeight() < lowestHip || lean > mostLean {
		r.falls.Add(0, 1)
		w.Emit("fall", r.torso.Position(), 0)
		w.End()
	}
}
