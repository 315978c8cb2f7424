package physics

import (
	"math"

	"github.com/gymkhana/gymkhana/geom"
)

const tick = 0.02

// addRoom walls in the square that reaches half a side from the origin each way.
func addRoom(s *Space, half, radius, elasticity float64) {
	corner := geom.V(half, half)
	for range 4 {
		s.Ground.AddSegment(corner, corner.Perp(), radius).Elasticity = elasticity
		corner = corner.Perp()
	}
}

// addPlayer adds a circle of radius 0.5 that bounces fully and never spins.
func addPlayer(s *Space, mass float64, at, velocity geom.Vec) *Body {
	b := s.AddBody(mass, math.Inf(1))
	b.AddCircle(0.5, geom.Vec{}).Elasticity = 1
	b.SetPosition(at)
	b.SetVelocity(velocity)
	return b
}

func randomPoint(r *geom.Rand, half float64) geom.Vec {
	return geom.V(r.Range(-half, half), r.Range(-half, half))
}

func randomDirection(r *geom.Rand) geom.Vec { return geom.Heading(r.Range(-math.Pi, math.Pi)) }

// addSolid gives a body a circle, capsule, box or rounded triangle, no further than 0.7 from its position.
func addSolid(r *geom.Rand, b *Body) *Shape {
	switch r.Int(4) {
	case 0:
		return b.AddCircle(r.Range(0.2, 0.5), geom.Vec{})
	case 1:
		return b.AddSegment(geom.V(-0.4, 0), geom.V(0.4, 0), r.Range(0.1, 0.3))
	case 2:
		return b.AddBox(r.Range(0.3, 0.9), r.Range(0.3, 0.9))
	}
	return b.AddPolygon(r.Range(0, 0.1), geom.V(-0.4, -0.25), geom.V(0.4, -0.25), geom.V(0, 0.5))
}

// addCrowd adds side x side solids on a grid about the origin, 1.5 apart.
func addCrowd(s *Space, r *geom.Rand, side int, elasticity, friction float64) {
	for range side * side {
		mass := r.Range(1, 5)
		shape := addSolid(r, s.AddBody(mass, mass*0.1))
		shape.Elasticity, shape.Friction = elasticity, friction
	}
	arrange(s, r, side)
}

func arrange(s *Space, r *geom.Rand, side int) {
	for i, b := range s.Bodies()[1 : 1+side*side] {
		b.SetPosition(geom.V(float64(2*(i%side)-side+1), float64(2*(i/side)-side+1)).Scale(0.75))
		b.SetAngle(r.Range(-3, 3))
		b.SetVelocity(randomPoint(r, 5))
		b.SetAngularVelocity(r.Range(-3, 3))
	}
}

// newChaos returns a room of tumbling solids with a stirrer and every kind of joint.
func newChaos() *Space {
	s, r := NewSpace(), geom.Rand(1)
	s.Gravity, s.Damping = geom.V(0, -10), 0.9
	addRoom(s, 6, 0, 0.8)
	addCrowd(s, &r, 7, 0.6, 0.5)
	b := s.Bodies()
	s.AddPin(b[1], b[2], geom.V(0.1, 0), geom.Vec{})
	s.AddPivot(b[3], b[4], b[3].Position().Lerp(b[4].Position(), 0.5))
	s.AddGroove(s.Ground, b[25], geom.V(-3, 0), geom.V(3, 0), geom.Vec{})
	s.AddSpring(b[8], b[9], geom.Vec{}, geom.V(0, 0.1), 2, 40, 1)
	s.AddMotor(s.Ground, b[25], 3).MaxForce = 50
	s.AddKinematicBody().AddSegment(geom.V(1, 0), geom.V(5, 0), 0.2)
	return s
}

// playChaos starts the room afresh, runs it with a fast shot every tenth step, and digests all that it sees.
func playChaos(s *Space, seed uint64, steps int) uint64 {
	s.Reset()
	r := geom.Rand(seed)
	arrange(s, &r, 7)
	stirrer := s.Bodies()[50]
	stirrer.SetAngle(0)
	stirrer.SetAngularVelocity(1)
	var digest uint64
	s.OnBegin = func(c *Contact) { digest = geom.Mix(digest, c.A.id, c.B.id) }
	s.OnSeparate = s.OnBegin
	for i := range steps {
		if i%10 == 0 {
			s.Bodies()[1+r.Int(49)].SetVelocity(randomPoint(&r, 100))
		}
		s.Step(tick)
		hit := s.Cast(Ray{From: geom.V(0, 5), Direction: randomDirection(&r), Length: 20, Radius: 0.1})
		digest = geom.Mix(digest, math.Float64bits(hit.Fraction))
	}
	return geom.Mix(digest, s.Hash())
}

// arena is the work of the flag scenes: two players, a post and some walls.
type arena struct {
	*Space
	players [2]*Body
	fan     *Fan
	random  geom.Rand
}

func newArena(rays int, rooms bool) *arena {
	a := &arena{Space: NewSpace()}
	a.Damping = geom.Pow(0.96, 50)
	addRoom(a.Space, 10, 0.25, 0)
	for side, i := geom.V(1, 0), 0; rooms && i < 4; side, i = side.Perp(), i+1 {
		a.Ground.AddSegment(geom.Vec{}, side.Scale(3.5), 0.25)
		a.Ground.AddSegment(side.Scale(6.5), side.Scale(10), 0.25)
	}
	a.Ground.AddCircle(0.5, geom.V(1, 2))
	for i := range a.players {
		a.players[i] = addPlayer(a.Space, 10, geom.V(float64(10*i-5), 9), geom.Vec{})
	}
	var turns []geom.Vec
	for i := range rays {
		turns = append(turns, geom.Heading(float64(i-rays/2)*300*geom.Degree/float64(rays-1)))
	}
	a.fan = NewFan(turns)
	return a
}

// act repeats a random action of each player for five steps.
func (a *arena) act() {
	actions := [2]int{a.random.Int(5), a.random.Int(5)}
	for range 5 {
		for i, b := range a.players {
			action := actions[i]
			switch action {
			case 1, 2:
				b.SetVelocity(b.Velocity().Add(b.Heading().Scale(1.5 - float64(action))))
			case 3, 4:
				b.SetAngle(b.Angle() + float64(float64(2*action-7)*3*geom.Degree))
			}
		}
		a.Step(tick)
	}
}

func (a *arena) look() {
	for _, b := range a.players {
		a.fan.Cast(a.Space, &Ray{From: b.Position(), Direction: b.Heading(), Length: 30, Radius: 0.5, Ignore: b})
	}
}

// newPile returns the scene of bench/peers/chipmunk_pile.c: count bodies, 20 rows deep, settling in a trough.
func newPile(count int, boxes bool) *Space {
	s := NewSpace()
	s.Gravity = geom.V(0, -10)
	columns := count / 20
	width := float64(columns) + 0.5
	corners := []geom.Vec{geom.V(0, 40), geom.V(0, 0), geom.V(width, 0), geom.V(width, 40)}
	for i := range 3 {
		s.Ground.AddSegment(corners[i], corners[i+1], 0).Friction = 0.7
	}
	for i := range count {
		row, column := i/columns, i%columns
		b := s.AddBody(1, 0.15)
		b.SetPosition(geom.V(float64(column)+0.5+float64(row%2)/2, float64(row)+0.5))
		if boxes {
			b.AddBox(0.95, 1).Friction = 0.7
		} else {
			b.AddCircle(0.5, geom.Vec{}).Friction = 0.7
		}
	}
	return s
}
