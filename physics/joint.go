package physics

import (
	"math"

	"github.com/gymkhana/gymkhana/geom"
)

// Joint ties two bodies together. Jointed bodies still collide, unless their shapes share a Filter.Group.
// Its fields may change between steps.
type Joint struct {
	// MaxForce caps the joint's force, or a motor's torque. Default +Inf. Springs ignore it.
	MaxForce float64
	// Length is the distance that a pin keeps, or a spring's length at rest.
	Length float64
	// Stiffness and Damping are a spring's force for each unit of stretch, and of speed.
	Stiffness, Damping float64
	// Rate is how much faster than the second body a motor turns the first, in radians a second.
	Rate float64

	kind             jointKind
	a, b             *Body
	anchorA, anchorB geom.Vec // in each body's frame; anchorA is where a groove starts
	grooveEnd        geom.Vec
	removed          bool

	// The rest is for one step. Joints along one axis use only the X of impulse and target.
	active     bool
	armA, armB geom.Vec
	axis       geom.Vec // along a pin or spring; along a groove
	mass       float64
	massX      geom.Vec // the rows of a pivot's or groove's mass matrix
	massY      geom.Vec
	target     geom.Vec // the relative velocity to reach
	impulse    geom.Vec
	limit      float64 // of the impulse
	stop       float64 // 1 at the start of a groove, -1 at its end, 0 between
	drag       float64 // the share of a spring's speed that a step removes
}

type jointKind uint8

const (
	pin jointKind = iota
	pivot
	groove
	spring
	motor
)

// AddPin keeps two anchors, each in its body's frame, as far apart as they are now: a massless rod.
func (s *Space) AddPin(a, b *Body, anchorA, anchorB geom.Vec) *Joint {
	j := s.addJoint(pin, a, b, anchorA, anchorB)
	j.Length = a.ToWorld(anchorA).Dist(b.ToWorld(anchorB))
	return j
}

// AddPivot hinges two bodies at what is now the given point of the space.
func (s *Space) AddPivot(a, b *Body, at geom.Vec) *Joint {
	return s.addJoint(pivot, a, b, a.ToLocal(at), b.ToLocal(at))
}

// AddGroove keeps an anchor in b's frame on the line between two points in a's frame.
func (s *Space) AddGroove(a, b *Body, from, to, anchorB geom.Vec) *Joint {
	requirePositive("a groove's length", from.Dist(to))
	j := s.addJoint(groove, a, b, from, anchorB)
	j.grooveEnd = to
	return j
}

// AddSpring joins two anchors, each in its body's frame, by a damped spring.
func (s *Space) AddSpring(a, b *Body, anchorA, anchorB geom.Vec, length, stiffness, damping float64) *Joint {
	requireSize("a spring's length", length)
	requireSize("stiffness", stiffness)
	requireSize("damping", damping)
	j := s.addJoint(spring, a, b, anchorA, anchorB)
	j.Length, j.Stiffness, j.Damping = length, stiffness, damping
	return j
}

// AddMotor keeps a turning faster than b by rate radians a second. Set MaxForce, or nothing can stall it.
func (s *Space) AddMotor(a, b *Body, rate float64) *Joint {
	j := s.addJoint(motor, a, b, geom.Vec{}, geom.Vec{})
	j.Rate = rate
	return j
}

func (s *Space) addJoint(kind jointKind, a, b *Body, anchorA, anchorB geom.Vec) *Joint {
	if a == b || a.space != s || b.space != s || a.removed || b.removed {
		panic("physics: a joint needs two different bodies of its own space")
	}
	requireFinite("an anchor", anchorA)
	requireFinite("an anchor", anchorB)
	j := &Joint{MaxForce: math.Inf(1), kind: kind, a: a, b: b, anchorA: anchorA, anchorB: anchorB}
	s.joints = append(s.joints, j)
	return j
}

// Joints returns the joints in the order they were added. The slice belongs to the space.
func (s *Space) Joints() []*Joint {
	s.compact()
	return s.joints
}

// Bodies returns the two bodies that the joint ties.
func (j *Joint) Bodies() (a, b *Body) { return j.a, j.b }

// Anchors returns where the joint holds each body, in the space's frame. For a groove, a is its start.
func (j *Joint) Anchors() (a, b geom.Vec) { return j.a.ToWorld(j.anchorA), j.b.ToWorld(j.anchorB) }

// Impulse returns the size of the joint's impulse in the last step. Divide by dt for the force.
func (j *Joint) Impulse() float64 { return j.impulse.Len() }

// Remove takes the joint out of the space. It is safe in a callback.
func (j *Joint) Remove() { j.removed, j.a.space.hasRemoved = true, true }

// prepare works out what stays the same through a step's passes.
func (j *Joint) prepare(dt, correction float64) {
	a, b := j.a, j.b
	freedom := a.invMass + b.invMass
	if j.kind == motor {
		freedom = a.invMoment + b.invMoment
	}
	j.active = !j.removed && !a.disabled && !b.disabled && freedom > 0
	if !j.active {
		j.impulse = geom.Vec{}
		return
	}
	j.limit = j.MaxForce * dt
	if j.kind == motor {
		j.mass = 1 / freedom
		return
	}
	j.armA, j.armB = j.anchorA.Rotate(a.Heading()), j.anchorB.Rotate(b.Heading())
	if j.kind == groove {
		j.followGroove()
	}
	gap := b.position.Add(j.armB).Sub(a.position.Add(j.armA))
	if j.kind == pivot || j.kind == groove {
		j.target = gap.Scale(-correction)
		xx, yy := inverseMass(a, b, j.armA.Y, j.armB.Y), inverseMass(a, b, j.armA.X, j.armB.X)
		xy := -float64(a.invMoment*j.armA.X*j.armA.Y) - float64(b.invMoment*j.armB.X*j.armB.Y)
		inverse := 1 / (float64(xx*yy) - float64(xy*xy))
		j.massX, j.massY = geom.V(yy, -xy).Scale(inverse), geom.V(-xy, xx).Scale(inverse)
		return
	}
	j.axis = gap.Unit()
	j.mass = 1 / inverseMass(a, b, j.armA.Cross(j.axis), j.armB.Cross(j.axis))
	slack := j.Length - gap.Len()
	if j.kind == pin {
		j.target.X = slack * correction
		return
	}
	j.target.X, j.drag = 0, 1-geom.Exp(-j.Damping*dt/j.mass)
	j.impulse.X = float64(slack * j.Stiffness * dt)
	j.apply(j.impulse)
}

// followGroove moves armA to the point of the groove that is nearest to b's anchor.
func (j *Joint) followGroove() {
	line := j.grooveEnd.Sub(j.anchorA)
	j.axis = line.Unit().Rotate(j.a.Heading())
	along := j.b.position.Add(j.armB).Sub(j.a.position.Add(j.armA)).Dot(j.axis)
	switch {
	case along <= 0:
		j.stop, along = 1, 0
	case along >= line.Len():
		j.stop, along = -1, line.Len()
	default:
		j.stop = 0
	}
	j.armA = j.armA.Add(j.axis.Scale(along))
}

func (j *Joint) warmStart(ratio float64) {
	if j.active && j.kind != spring {
		j.impulse = j.impulse.Scale(ratio)
		j.apply(j.impulse)
	}
}

// relax makes one pass of the solver over the joint.
func (j *Joint) relax() {
	if !j.active {
		return
	}
	speed := j.b.armVelocity(j.armB).Sub(j.a.armVelocity(j.armA))
	total := j.impulse
	switch j.kind {
	case motor:
		total.X = clamp(total.X+float64((j.a.spin-j.b.spin-j.Rate)*j.mass), -j.limit, j.limit)
	case pin:
		total.X = clamp(total.X+float64((j.target.X-speed.Dot(j.axis))*j.mass), -j.limit, j.limit)
	case spring:
		loss := float64((j.target.X - speed.Dot(j.axis)) * j.drag)
		j.target.X = speed.Dot(j.axis) + loss
		total.X += float64(loss * j.mass)
	case pivot, groove:
		lack := j.target.Sub(speed)
		total = total.Add(geom.V(j.massX.Dot(lack), j.massY.Dot(lack)))
		along := total.Dot(j.axis)
		if j.kind == groove && along*j.stop <= 0 { // only its ends push along it
			total = total.Sub(j.axis.Scale(along))
		}
		if square(total) > j.limit*j.limit {
			total = total.Unit().Scale(j.limit)
		}
	}
	j.apply(total.Sub(j.impulse))
	j.impulse = total
}

// apply gives an impulse to b, and the opposite to a.
func (j *Joint) apply(impulse geom.Vec) {
	switch j.kind {
	case motor:
		j.a.spin -= float64(impulse.X * j.a.invMoment)
		j.b.spin += float64(impulse.X * j.b.invMoment)
		return
	case pin, spring:
		impulse = j.axis.Scale(impulse.X)
	}
	j.a.applyImpulseAt(impulse.Neg(), j.armA)
	j.b.applyImpulseAt(impulse, j.armB)
}
