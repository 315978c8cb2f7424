package physics

import (
	"math"

	"github.com/gymkhana/gymkhana/geom"
)

// Kind says what moves a body.
type Kind uint8

// The kinds of body.
const (
	Dynamic   Kind = iota // moved by gravity, forces, contacts and joints
	Kinematic             // moves at the velocity you give it, and nothing can push it
	Static                // stays where you put it
)

// Body is a rigid object that carries shapes. Its position is its centre of gravity.
type Body struct {
	// The solver touches only these 64 bytes.
	velocity           geom.Vec
	spin               float64
	bias               geom.Vec // undoes overlap during the next step, and carries no momentum
	biasSpin           float64
	invMass, invMoment float64

	position, lastPosition geom.Vec
	angle, lastAngle       float64
	force                  geom.Vec
	torque                 float64
	shapes                 list[*Shape]
	character              *Character // or nil

	kind              Kind
	disabled, removed bool
	turningShapes     int32 // how many shapes move when it turns
	offCenterShapes   int32 // how many of their centres do
	obstacle          int32 // 1 + its place in space.blocked, or 0
	budget            int32 // 1 + its place in space.budgets, or 0

	heading       geom.Vec
	headingAngle  float64 // the angle that heading was computed for
	mass, moment  float64
	joints        list[*Joint]
	serial        uint64 // orders bodies and joints by age
	space         *Space
	contacts      []*Contact
	firstContacts [4]*Contact // spares most bodies an allocation

	// Data is yours: usually the game object that the body stands for.
	Data any
}

// AddBody adds a dynamic body at the origin. With a moment of +Inf contacts never spin it.
// [CircleMoment], [BoxMoment] and [PolygonMoment] give the moments of solid shapes.
func (s *Space) AddBody(mass, moment float64) *Body {
	b := s.addBody(Dynamic)
	b.SetMass(mass)
	b.SetMoment(moment)
	return b
}

// AddKinematicBody adds a body that moves at the velocity you give it, such as a lift or a paddle.
func (s *Space) AddKinematicBody() *Body { return s.addBody(Kinematic) }

// AddStaticBody adds a body that moves only by SetPosition and SetAngle.
func (s *Space) AddStaticBody() *Body { return s.addBody(Static) }

func (s *Space) addBody(kind Kind) *Body {
	b := &Body{space: s, serial: s.newSerial(), kind: kind, heading: geom.V(1, 0), mass: math.Inf(1), moment: math.Inf(1)}
	b.contacts = b.firstContacts[:0]
	s.bodies.add(b)
	if kind != Static {
		s.movers.add(b)
	}
	return b
}

// Space returns the space that the body was added to.
func (b *Body) Space() *Space { return b.space }

// Kind returns whether the body is dynamic, kinematic or static.
func (b *Body) Kind() Kind { return b.kind }

// Shapes returns the body's shapes. The slice belongs to the body.
func (b *Body) Shapes() []*Shape { return b.shapes.lend() }

// Position returns where the body is.
func (b *Body) Position() geom.Vec { return b.position }

// SetPosition teleports the body. Queries see it there at once, and contacts at the next step.
func (b *Body) SetPosition(p geom.Vec) {
	requireFinite("position", p)
	b.position, b.lastPosition, b.bias = p, p, geom.Vec{}
	b.teleportShapes()
	if b.character != nil {
		b.character.ground, b.character.momentum = nil, 0
	}
}

// Angle returns the body's angle in radians. It does not wrap around.
func (b *Body) Angle() float64 { return b.angle }

// SetAngle turns the body at once.
func (b *Body) SetAngle(angle float64) {
	requireFiniteNumber("angle", angle)
	b.angle, b.lastAngle, b.biasSpin = angle, angle, 0
	if b.turningShapes > 0 {
		b.teleportShapes()
	}
}

func (b *Body) teleportShapes() {
	for _, shape := range b.shapes.items {
		shape.teleport()
	}
}

// settle forgets how the body came to its pose.
func (b *Body) settle() {
	b.lastPosition, b.lastAngle, b.bias, b.biasSpin = b.position, b.angle, geom.Vec{}, 0
	if b.character != nil {
		b.character.characterState = characterState{}
	}
}

// Heading returns the unit vector at the body's angle.
func (b *Body) Heading() geom.Vec {
	if b.angle != b.headingAngle {
		b.updateHeading()
	}
	return b.heading
}

//go:noinline
func (b *Body) updateHeading() { b.heading, b.headingAngle = geom.Heading(b.angle), b.angle }

// Between returns the position and angle a fraction of the way through the last step, for drawing.
// After SetPosition or SetAngle it returns what was set, so a teleport does not smear.
func (b *Body) Between(fraction float64) (geom.Vec, float64) {
	return b.lastPosition.Lerp(b.position, fraction), b.lastAngle + float64((b.angle-b.lastAngle)*fraction)
}

// ToWorld converts a point from the body's frame to the space's.
func (b *Body) ToWorld(p geom.Vec) geom.Vec { return b.position.Add(p.Rotate(b.Heading())) }

// ToLocal converts a point from the space's frame to the body's.
func (b *Body) ToLocal(p geom.Vec) geom.Vec { return p.Sub(b.position).Unrotate(b.Heading()) }

// Velocity returns the body's velocity in units a second.
func (b *Body) Velocity() geom.Vec { return b.velocity }

// SetVelocity sets the body's velocity. On a static body it makes a conveyor belt.
func (b *Body) SetVelocity(v geom.Vec) { b.velocity = v }

// AngularVelocity returns how fast the body spins, in radians a second.
func (b *Body) AngularVelocity() float64 { return b.spin }

// SetAngularVelocity sets how fast the body spins.
func (b *Body) SetAngularVelocity(spin float64) { b.spin = spin }

// VelocityAt returns the velocity of the part of the body that is at a point of the space.
func (b *Body) VelocityAt(p geom.Vec) geom.Vec { return b.armVelocity(p.Sub(b.position)) }

func (b *Body) armVelocity(arm geom.Vec) geom.Vec { return b.velocity.Add(arm.Perp().Scale(b.spin)) }

// Mass returns the body's mass: +Inf unless it is dynamic.
func (b *Body) Mass() float64 { return b.mass }

// SetMass changes the mass of a dynamic body. Its velocity and moment stay as they are.
func (b *Body) SetMass(mass float64) {
	b.requireDynamic()
	requirePositive("mass", mass)
	b.mass, b.invMass = mass, 1/mass
}

// Moment returns the body's moment of inertia.
func (b *Body) Moment() float64 { return b.moment }

// SetMoment changes the moment of inertia of a dynamic body. It may be +Inf.
func (b *Body) SetMoment(moment float64) {
	b.requireDynamic()
	if !(moment > 0) {
		refuse("moment", moment, "above 0")
	}
	b.moment, b.invMoment = moment, 1/moment
}

func (b *Body) requireDynamic() {
	if b.kind != Dynamic {
		panic("physics: only a dynamic body has a mass and a moment to set")
	}
}

// ApplyForce pushes the body at a point of the space during the next step.
func (b *Body) ApplyForce(force, at geom.Vec) {
	b.force = b.force.Add(force)
	b.torque += at.Sub(b.position).Cross(force)
}

// ApplyTorque twists the body during the next step.
func (b *Body) ApplyTorque(torque float64) { b.torque += torque }

// ApplyImpulse changes the body's momentum at once, by a blow at a point of the space.
func (b *Body) ApplyImpulse(impulse, at geom.Vec) { b.applyImpulseAt(impulse, at.Sub(b.position)) }

func (b *Body) applyImpulseAt(impulse, arm geom.Vec) { b.applyImpulse(impulse, arm.Cross(impulse)) }

func (b *Body) applyImpulse(impulse geom.Vec, twist float64) {
	b.velocity.X += float64(impulse.X * b.invMass)
	b.velocity.Y += float64(impulse.Y * b.invMass)
	b.spin += float64(twist * b.invMoment)
}

// Enabled reports whether the body takes part in the space: it is neither disabled nor removed.
func (b *Body) Enabled() bool { return !b.disabled }

// SetEnabled takes the body out of the simulation and of queries, or puts it back, with no allocation.
// Disabling ends its contacts and suspends its joints. It keeps its pose and velocity.
func (b *Body) SetEnabled(enabled bool) {
	if b.removed || enabled == !b.disabled {
		return
	}
	b.disabled = !enabled
	b.settle()
	b.teleportShapes()
	b.EndContacts()
}

// Remove takes the body out of the space for good, with its shapes and joints, and ends its contacts.
// It is safe in a callback, and a second call does nothing.
func (b *Body) Remove() {
	if b.removed {
		return
	}
	s := b.space
	b.removed, b.disabled = true, true
	s.bodies.noteRemoval()
	if b.kind != Static {
		s.movers.noteRemoval()
	}
	if b.character != nil {
		s.characters.noteRemoval()
	}
	for _, shape := range b.shapes.lend() {
		shape.leaveSpace()
	}
	for _, j := range b.joints.lend() {
		j.Remove()
	}
	b.EndContacts()
}

// Contacts returns the body's contacts, oldest first, those of sensors and ignored ones too.
// The slice belongs to the body, and changes as contacts begin and end.
func (b *Body) Contacts() []*Contact { return b.contacts }

// Touching reports whether a contact between the two bodies has begun and not ended.
func (b *Body) Touching(other *Body) bool {
	for _, c := range b.contacts {
		if other != b && (c.A.body == other || c.B.body == other) {
			return true
		}
	}
	return false
}

// EndContacts ends the body's contacts, calling OnSeparate. A touch at the next step begins anew.
func (b *Body) EndContacts() {
	for len(b.contacts) > 0 {
		b.space.end(b.contacts[len(b.contacts)-1])
	}
}
