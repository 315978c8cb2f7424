// Package physics simulates rigid bodies in 2D. This drops a ball on a floor:
//
//	space := physics.NewSpace()
//	space.Gravity = geom.V(0, -10)
//	space.Ground.AddSegment(geom.V(-5, 0), geom.V(5, 0), 0)
//
//	ball := space.AddBody(1, physics.CircleMoment(1, 0.5))
//	ball.AddCircle(0.5, geom.Vec{})
//	ball.SetPosition(geom.V(0, 3))
//	for range 100 {
//		space.Step(0.02)
//	}
//	fmt.Printf("%.1f\n", ball.Position().Y) // 0.5
//
// The model and vocabulary are those of Chipmunk2D 7: a [Space] holds bodies,
// a [Body] carries shapes, and contacts and joints push bodies about.
//
// The same calls give the same bits on every platform. Stepping and queries allocate nothing
// once the space has seen its busiest moment. A space is for one goroutine at a time, queries
// included. An argument that makes no sense, such as a negative mass, panics with its name.
package physics

import (
	"math"

	"github.com/gymkhana/gymkhana/geom"
)

// Space is a world of bodies. Make one with [NewSpace]. Its fields may change between steps.
type Space struct {
	// Gravity accelerates every dynamic body.
	Gravity geom.Vec
	// Damping is the share of its velocity that a dynamic body keeps each second. Default 1.
	Damping float64
	// Iterations is the most passes that the solver makes in a step. Default 10.
	Iterations int
	// Slop is the overlap that shapes may keep, so that resting contacts persist. Default 0.01.
	Slop float64
	// Ground is a static body at the origin, for walls and as an anchor for joints.
	Ground *Body

	// OnBegin is called when two shapes start to touch, and OnSeparate once when they stop,
	// whatever the cause. OnPreSolve and OnPostSolve are called at each step between those,
	// before and after the solver; OnPostSolve only if the contact was solved.
	// Callbacks may add, remove, move and query anything, but must not call Step.
	// [Space.AddHandler] adds callbacks for the shapes of two tags.
	OnBegin, OnPreSolve, OnPostSolve, OnSeparate func(c *Contact)

	bodies     list[*Body]
	movers     list[*Body] // the dynamic and kinematic bodies
	shapes     list[*Shape]
	joints     list[*Joint]
	characters list[*Character]
	handlers   []*Handler
	nextID     uint64 // of a shape
	nextSerial uint64 // of a body or joint
	base       mark
	stepping   bool

	still, moving index    // the shapes of static bodies, and of the others
	moved         []*Shape // shapes whose loose boxes changed since pairs was updated
	pairs         []pair
	contacts      []*Contact // this step's, in the order of pairs
	parted        []Contact  // copies of those that ended in this step, for OnSeparate
	spare         []*Contact

	// Scratch memory.
	fresh           []pair
	nearby          []*Shape
	targets         []target
	shifted         []edge
	vertices        []geom.Vec
	sortedRows      []row
	islandEnds      []int32
	rows            []row
	working         []*Joint
	budgets         budgets
	blocked         []obstacle
	surfaceContacts []surfaceContact
	seam            seam

	lastStep float64 // the previous dt, or 0
	rates    rates
}

// overlapKept is the share of an overlap left after a second: a tenth goes every 60th of a second.
const overlapKept = 0.001797010299914431

// rates caches the powers that depend on the length of a step.
type rates struct {
	dt, damping float64
	kept        float64 // share of velocity kept in a step
	correction  float64 // speed at which an error of 1 is corrected
}

// NewSpace returns an empty space with no gravity and no damping.
func NewSpace() *Space {
	s := &Space{Damping: 1, Iterations: 10, Slop: 0.01}
	s.Ground = s.AddStaticBody()
	s.Mark()
	return s
}

// Bodies returns the bodies, disabled ones too, in the order they were added: Ground first.
// The slice belongs to the space. Removing bodies while ranging over it is safe.
func (s *Space) Bodies() []*Body { return s.bodies.lend() }

// BodyCount returns the length of Bodies, in constant time.
func (s *Space) BodyCount() int { return s.bodies.count() }

// Shapes returns the shapes of all Bodies in the order they were added. The slice belongs to the space.
func (s *Space) Shapes() []*Shape { return s.shapes.lend() }

// Step advances the space by dt seconds: it moves the bodies, finds their contacts, then solves
// for the velocities of the next step. Keep dt constant. A dt of 0 does nothing.
func (s *Space) Step(dt float64) {
	if dt == 0 {
		return
	}
	if s.stepping {
		panic("physics: Step called from a callback")
	}
	if dt != s.rates.dt || s.Damping != s.rates.damping {
		requirePositive("dt", dt)
		requireSize("Damping", s.Damping)
		s.rates = rates{dt, s.Damping, geom.Pow(s.Damping, dt), (1 - geom.Pow(overlapKept, dt)) / dt}
	}
	s.stepping = true
	s.move(dt)
	for _, c := range s.characters.items {
		if !c.disabled {
			c.step(dt)
		}
	}
	s.updatePairs()
	if len(s.pairs) > 0 {
		s.preventTunnelling()
		s.findContacts()
		if len(s.contacts) > 0 {
			s.smoothSeams()
		}
	}
	if len(s.contacts)+len(s.parted)+s.joints.count() > 0 {
		s.announceContacts()
		s.solve(dt)
	} else {
		s.accelerate(dt)
	}
	s.lastStep, s.stepping = dt, false
}

func (s *Space) move(dt float64) {
	for _, b := range s.movers.items {
		if b.disabled || b.character != nil {
			continue
		}
		b.lastPosition, b.lastAngle = b.position, b.angle
		b.position = b.position.Add(b.velocity.Add(b.bias).Scale(dt))
		b.angle += float64((b.spin + b.biasSpin) * dt)
		b.bias, b.biasSpin = geom.Vec{}, 0
		for _, shape := range b.shapes.items {
			shape.lastCenter = shape.center
			shape.place()
		}
	}
}

func (s *Space) accelerate(dt float64) {
	kept := s.rates.kept
	for _, b := range s.movers.items {
		if b.disabled || b.kind != Dynamic {
			continue
		}
		b.velocity = b.velocity.Scale(kept).Add(s.Gravity.Add(b.force.Scale(b.invMass)).Scale(dt))
		b.spin = float64(b.spin*kept) + float64(b.torque*b.invMoment*dt)
		b.force, b.torque = geom.Vec{}, 0
	}
}

// Reset stops every body and forgets all forces, contacts and impulses, with no callbacks.
// Once the bodies are placed again, the future is that of a newly built space, bit for bit.
func (s *Space) Reset() {
	for _, b := range s.bodies.items {
		b.velocity, b.spin, b.force, b.torque = geom.Vec{}, 0, geom.Vec{}, 0
		b.settle()
		b.contacts = b.contacts[:0]
	}
	for _, p := range s.pairs {
		if p.contact != nil {
			p.contact.touching, p.contact.count = false, 0
		}
	}
	for _, j := range s.joints.items {
		j.impulse = geom.Vec{}
	}
	s.lastStep = 0
}

// Hash returns a digest of every body's pose, velocity and mass, and whether it is enabled.
func (s *Space) Hash() uint64 {
	var hash uint64
	for _, b := range s.bodies.items {
		if b.removed {
			continue
		}
		for _, x := range [...]float64{b.position.X, b.position.Y, b.angle, b.velocity.X, b.velocity.Y, b.spin, b.mass} {
			hash = geom.Mix(hash, math.Float64bits(x))
		}
		if b.disabled {
			hash = geom.Mix(hash)
		}
	}
	return hash
}
