package physics

import (
	"math"

	"github.com/gymkhana/gymkhana/geom"
)

// Character is an upright box that moves as the hero of a platform game does. It stands still on slopes,
// keeps its feet on the ground over crests, climbs steps, jumps up through one-way shapes and rides
// moving ones. Up is against the space's Gravity. Make one with [Space.AddCharacter].
//
// Its body is dynamic: it falls, hangs from joints, and pushes and weighs on other dynamic bodies.
type Character struct {
	*Body
	// Shape is the box. Give it a Tag or a Filter, or resize it to crouch.
	Shape *Shape
	// MaxSlope is the steepest ground that it can stand on, in radians. Default 50 degrees.
	MaxSlope float64
	// StepHeight is the highest step that it walks up or down. Default a quarter of its height.
	StepHeight float64

	characterState
	nearby []*Shape // what it may meet in this step
}

// characterState is all that a character remembers.
type characterState struct {
	// For the next step.
	speed             float64
	walking, dropping bool

	ground         *Shape
	groundNormal   geom.Vec
	groundVelocity geom.Vec
	foot           geom.Vec // where it stood, in the space
	footOnGround   geom.Vec // and in the frame of the ground's body
	momentum       float64  // the sideways speed of the ground that it last left
	wall           *Shape
	crushed        bool
}

// AddCharacter adds a character of mass 1 at the origin.
func (s *Space) AddCharacter(width, height float64) *Character {
	body := s.AddBody(1, math.Inf(1))
	c := &Character{Body: body, Shape: body.AddBox(width, height), MaxSlope: 50 * geom.Degree, StepHeight: height / 4}
	body.character = c
	s.characters.add(c)
	return c
}

// Walk moves the character sideways in the next step, toward +X if speed is above 0. The speed adds to that of
// the ground. In a step without a Walk, a character on the ground stands still, and one in the air flies on.
func (c *Character) Walk(speed float64) {
	requireFiniteNumber("a character's speed", speed)
	c.speed, c.walking = speed, true
}

// Jump sets the character's upward speed, on top of that of rising ground. It works in the air too, so
// ask Grounded first, unless you want a double jump. An upward SetVelocity or impulse also lifts it off.
func (c *Character) Jump(speed float64) {
	requireFiniteNumber("a character's speed", speed)
	up := c.space.up()
	if c.ground != nil {
		speed += positive(c.groundVelocity.Dot(up))
	}
	c.velocity = c.velocity.Add(up.Scale(speed - c.velocity.Dot(up)))
	c.ground = nil
}

// Drop lets the character fall through one-way shapes in the next step.
func (c *Character) Drop() { c.dropping = true }

// Grounded reports whether the character stands on something.
func (c *Character) Grounded() bool { return c.ground != nil && !c.ground.absent() }

// Ground returns the shape that the character stands on and its normal there, or nil.
func (c *Character) Ground() (*Shape, geom.Vec) {
	if !c.Grounded() {
		return nil, geom.Vec{}
	}
	return c.ground, c.groundNormal
}

// Wall returns the shape that stopped the character's sideways move in the last step, or nil.
func (c *Character) Wall() *Shape { return c.wall }

// Crushed reports whether the last step left the character inside something that it could not get out of,
// such as a lift that presses it against the ceiling.
func (c *Character) Crushed() bool { return c.crushed }

// up is against gravity, or +Y if there is none.
func (s *Space) up() geom.Vec {
	if s.Gravity == (geom.Vec{}) {
		return geom.V(0, 1)
	}
	return s.Gravity.Unit().Neg()
}
