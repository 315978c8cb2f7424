package cartpole

import (
	"math"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/assets"
	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/physics"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/sensors"
)

// Rigid is the scene "cartpole-rigid": the same cart and pole as two bodies, a
// groove and a pivot, pushed by a continuous force.
var Rigid = &scenes.Definition{
	Name:     "cartpole-rigid",
	About:    "CartPole made of bodies and joints, with a continuous force",
	Guide:    scenes.Guide{Title: "Rigid CartPole", HowTo: guide.HowTo},
	MaxTicks: 500,
	Files:    assets.Scene("cartpole-rigid"),
	New:      newRigid,
}

var rigidBehavior = &agents.Behavior{Name: "CartPoleRigid", Axes: []agents.Axis{{Name: "push", Less: "A", More: "D"}}}

type rigid struct {
	agent      *agents.Agent
	cart, pole *physics.Body
	state      // read from the bodies
}

func newRigid(w *scenes.World) scenes.Scene {
	space := w.Physics
	space.Gravity = geom.V(0, -gravity)
	r := &rigid{
		cart: space.AddBody(totalMass-poleMass, math.Inf(1)),
		pole: space.AddBody(poleMass, physics.BoxMoment(poleMass, 2*halfPole, 0)),
	}
	r.place(state{})
	space.AddGroove(space.Ground, r.cart, geom.V(-2*trackLimit, 0), geom.V(2*trackLimit, 0), geom.Vec{})
	space.AddPivot(r.cart, r.pole, geom.Vec{})
	r.agent = w.AddAgent(rigidBehavior, 0, sensors.Values("state", &r.x, &r.speed, &r.angle, &r.spin))
	return r
}

// place puts the bodies in a state. A body's angle grows the other way from a state's.
func (r *rigid) place(s state) {
	r.state = s
	arm := geom.Heading(math.Pi/2 - s.angle).Scale(halfPole)
	r.cart.SetPosition(geom.V(s.x, 0))
	r.cart.SetVelocity(geom.V(s.speed, 0))
	r.pole.SetPosition(r.cart.Position().Add(arm))
	r.pole.SetVelocity(r.cart.Velocity().Add(arm.Perp().Scale(-s.spin)))
	r.pole.SetAngle(-s.angle)
	r.pole.SetAngularVelocity(-s.spin)
}

func (r *rigid) Reset(w *scenes.World) { r.place(randomState(&w.Rand)) }

func (r *rigid) Tick(w *scenes.World) {
	r.cart.ApplyForce(geom.V(push*r.agent.Axis(0), 0), r.cart.Position())
	w.Simulate()
	r.state = state{
		x:     r.cart.Position().X,
		speed: r.cart.Velocity().X,
		angle: -r.pole.Angle(),
		spin:  -r.pole.AngularVelocity(),
	}
	r.agent.AddReward(1)
	if r.failed() {
		w.End()
	}
}

func (r *rigid) Draw(c *canvas.Canvas, between float64) {
	at, _ := r.cart.Between(between)
	_, angle := r.pole.Between(between)
	drawCartPole(c, at.X, -angle)
}
