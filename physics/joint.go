package physics

import (
	"math"

	"github.com/gymkhana/gymkhana/geom"
)

// Joint ties two bodies together. Jointed bodies still collide, unless their shapes share a Filter.Group.
// Its fields may change between steps.
type Joint struct {
	// MaxForce caps the joint's force, or the torque of a motor or a rotary limit. Default +Inf. Springs ignore it.
	MaxForce float64
	// Length is the distance that a pin keeps, or a spring's length at rest.
	Length float64
	// Angle is the first body's angle less the second's, when a rotary spring is at rest.
	Angle float64
	// Stiffness and Damping are a spring's force or torque for each unit of stretch, and of speed.
	Stiffness, Damping float64
	// Rate is how much faster than the second body a motor turns the first, in radians a second.
	Rate float64
	// Min and Max bound the distance of a slide, or the angle of a rotary limit.
	Min, Max float64
	// Strict makes a slide or a rotary limit stop its bodies as they reach a bound.
	// Otherwise, as in Chipmunk, it acts once they have passed it, by up to a step's travel.
	Strict bool

	kind             jointKind
	a, b             *Body
	anchorA, anchorB geom.Vec // in each body's frame; anchorA is where a groove starts
	grooveEnd        geom.Vec
	serial           uint64
	removed          bool

	constraint
}

type jointKind uint8

const (
	pin jointKind = iota
	slide
	spring
	pivot
	groove
	// The rest act on angles alone.
	motor
	rotaryLimit
	rotarySpring
)

func (k jointKind) angular() bool { return k >= motor }

// AddPin keeps two anchors, each in its body's frame, as far apart as they are now: a massless rod.
func (s *Space) AddPin(a, b *Body, anchorA, anchorB geom.Vec) *Joint {
	j := s.addJoint(pin, a, b, anchorA, anchorB)
	j.Length = a.ToWorld(anchorA).Dist(b.ToWorld(anchorB))
	return j
}

// AddSlide keeps the distance of two anchors, each in its body's frame, from least to most. With a least of 0 it is a rope.
func (s *Space) AddSlide(a, b *Body, anchorA, anchorB geom.Vec, least, most float64) *Joint {
	requireSize("a slide's least distance", least)
	requireRange("a slide's distances", least, most)
	j := s.addJoint(slide, a, b, anchorA, anchorB)
	j.Min, j.Max = least, most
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

// AddRotaryLimit keeps b's angle less a's from least to most, as a knee does.
// Add it after a motor on the same bodies, since the solver gives the later joint the last word.
func (s *Space) AddRotaryLimit(a, b *Body, least, most float64) *Joint {
	requireRange("a rotary limit's angles", least, most)
	j := s.addJoint(rotaryLimit, a, b, geom.Vec{}, geom.Vec{})
	j.Min, j.Max = least, most
	return j
}

// AddRotarySpring twists two bodies, by a damped spring, until a's angle less b's is angle.
func (s *Space) AddRotarySpring(a, b *Body, angle, stiffness, damping float64) *Joint {
	requireFiniteNumber("a rotary spring's angle", angle)
	requireSize("stiffness", stiffness)
	requireSize("damping", damping)
	j := s.addJoint(rotarySpring, a, b, geom.Vec{}, geom.Vec{})
	j.Angle, j.Stiffness, j.Damping = angle, stiffness, damping
	return j
}

func (s *Space) addJoint(kind jointKind, a, b *Body, anchorA, anchorB geom.Vec) *Joint {
	if a == b || a.space != s || b.space != s || a.removed || b.removed {
		panic("physics: a joint needs two different bodies of its own space")
	}
	requireFinite("an anchor", anchorA)
	requireFinite("an anchor", anchorB)
	j := &Joint{MaxForce: math.Inf(1), serial: s.newSerial(), kind: kind, a: a, b: b, anchorA: anchorA, anchorB: anchorB}
	s.joints.add(j)
	a.joints.add(j)
	b.joints.add(j)
	return j
}

// Joints returns the joints in the order they were added. The slice belongs to the space.
func (s *Space) Joints() []*Joint { return s.joints.lend() }

// Bodies returns the two bodies that the joint ties.
func (j *Joint) Bodies() (a, b *Body) { return j.a, j.b }

// Anchors returns where the joint holds each body, in the space's frame. For a groove, a is its start.
func (j *Joint) Anchors() (a, b geom.Vec) { return j.a.ToWorld(j.anchorA), j.b.ToWorld(j.anchorB) }

// Impulse returns the size of the joint's impulse in the last step. Divide by dt for the force.
func (j *Joint) Impulse() float64 { return j.impulse.Len() }

// Remove takes the joint out of the space. It is safe in a callback, and a second call does nothing.
func (j *Joint) Remove() {
	if j.removed {
		return
	}
	j.removed = true
	j.a.space.joints.noteRemoval()
	j.a.joints.noteRemoval()
	j.b.joints.noteRemoval()
}
