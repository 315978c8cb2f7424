package physics

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/geom"
)

// TestPinnedHash also runs on other platforms, from e2e_test.go.
func TestPinnedHash(t *testing.T) {
	a := newArena(21, true)
	digest := playChaos(newChaos(), 1, 500)
	for range 2000 {
		a.act()
		a.look()
		for _, fraction := range a.fan.Fractions {
			digest = geom.Mix(digest, math.Float64bits(fraction))
		}
	}
	pile := newPile(200, true)
	run(pile, 30)
	got, want := geom.Mix(digest, a.Hash(), pile.Hash()), uint64(0x4a8ad74996b00090)
	if got != want {
		t.Errorf("hash %#x, want %#x: saved replays will no longer match", got, want)
	}
}

func TestResetForgetsHistory(t *testing.T) {
	used := newChaos()
	for seed := range uint64(8) {
		playChaos(used, seed+100, 37)
		got, want := playChaos(used, seed, 150), playChaos(newChaos(), seed, 150)
		if got != want {
			t.Errorf("seed %d: a used space gives %#x, a new one %#x", seed, got, want)
		}
	}
}

func TestBroadPhaseFindsEveryContact(t *testing.T) {
	s, r := newChaos(), geom.Rand(3)
	for step := range 200 {
		b := s.Bodies()[1+r.Int(len(s.Bodies())-1)]
		switch r.Int(8) {
		case 0:
			b.SetPosition(randomPoint(&r, 5))
		case 1:
			b.SetEnabled(!b.Enabled())
		case 2:
			b.Remove()
		case 3:
			addSolid(&r, s.AddBody(1, 1))
		}
		s.Step(tick)
		for _, a := range s.Shapes()[4:] { // each body but the ground has one shape
			for _, b := range s.Shapes()[4:] {
				var m manifold
				if a.id >= b.id {
					continue
				}
				m.collide(a, b)
				want := m.count > 0 && !a.absent() && !b.absent()
				if a.body.Touching(b.body) != want {
					t.Fatalf("step %d: shapes %d and %d: want touching %v", step, a.id, b.id, want)
				}
			}
		}
	}
}

func totals(s *Space) (momentum geom.Vec, energy float64) {
	for _, b := range s.Bodies()[1:] {
		p := b.Velocity().Scale(b.Mass())
		momentum = momentum.Add(p)
		energy += (p.Dot(b.Velocity()) + b.Moment()*b.AngularVelocity()*b.AngularVelocity()) / 2
	}
	return momentum, energy
}

func TestMomentumIsKept(t *testing.T) {
	for seed := range 40 {
		s, r := NewSpace(), geom.Rand(seed)
		addCrowd(s, &r, 5, r.Float(), r.Float())
		s.AddSpring(s.bodies.items[1], s.bodies.items[2], geom.Vec{}, geom.V(0.1, 0), 1, 20, 1)
		s.AddPin(s.bodies.items[3], s.bodies.items[4], geom.Vec{}, geom.V(0.1, 0))
		s.bodies.items[13].SetVelocity(randomPoint(&r, 200))
		before, _ := totals(s)
		run(s, 60)
		after, _ := totals(s)
		if after.Dist(before) > 1e-9 {
			t.Errorf("seed %d: momentum went from %v to %v", seed, before, after)
		}
	}
}

func TestEnergyNeverGrows(t *testing.T) {
	for _, elasticity := range []float64{0, 0.5, 0.9, 1} {
		for _, friction := range []float64{0, 0.7} {
			for seed := range 20 {
				s, r := NewSpace(), geom.Rand(seed)
				addRoom(s, 4, 0, elasticity)
				addCrowd(s, &r, 5, elasticity, friction)
				_, before := totals(s)
				for step := range 200 {
					s.Step(tick)
					_, after := totals(s)
					if after > before*(1+1e-8) {
						t.Fatalf("elasticity %v, friction %v, seed %d, step %d: energy grew from %v to %v", elasticity, friction, seed, step, before, after)
					}
					before = after
				}
			}
		}
	}
}

func TestWhatMayAddEnergyStillDoes(t *testing.T) {
	s := NewSpace()
	s.Gravity = geom.V(0, -10)
	belt := s.AddStaticBody()
	belt.AddSegment(geom.V(-50, 0), geom.V(50, 0), 0).Friction = 1
	belt.SetVelocity(geom.V(2, 0))
	crate := s.AddBody(1, BoxMoment(1, 1, 1))
	crate.AddBox(1, 1).Friction = 1
	crate.SetPosition(geom.V(0, 0.5))
	run(s, 50)
	if crate.Velocity().Dist(geom.V(2, 0)) > 1e-6 {
		t.Errorf("a crate on a belt moves at %v", crate.Velocity())
	}

	s.Gravity = geom.Vec{}
	s.Ground.AddCircle(1, geom.V(0, 20)).Elasticity = 2
	ball := addPlayer(s, 1, geom.V(-2, 20), geom.V(3, 0))
	run(s, 20)
	if ball.Velocity().Dist(geom.V(-6, 0)) > 1e-9 {
		t.Errorf("a ball leaves a bumper at %v", ball.Velocity())
	}
}

func TestSteppingAllocatesNothing(t *testing.T) {
	a, chaos := newArena(11, true), newChaos()
	work := func() {
		for i := range 2000 {
			a.act()
			a.look()
			a.players[0].SetEnabled(i%50 != 0)
		}
		a.Reset()
		run(chaos, 20)
	}
	run(chaos, 300)
	allocations := testing.AllocsPerRun(5, work)
	if allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestRemovedBodyIsHarmless(t *testing.T) {
	s := newPile(200, false)
	s.Step(tick)
	bodies := s.Bodies()[1:]
	for range 2 {
		for _, b := range bodies {
			b.Remove()
			b.SetPosition(geom.V(5, 5))
		}
		run(s, 2)
	}
	found := s.AppendAt(nil, geom.V(5, 5), 1, Filter{})
	if len(found) != 0 || len(s.Bodies()) != 1 {
		t.Errorf("%d shapes found, %d bodies left", len(found), len(s.Bodies()))
	}
}

func TestBetween(t *testing.T) {
	s := NewSpace()
	b := addPlayer(s, 1, geom.V(1, 0), geom.V(4, 0))
	b.SetAngularVelocity(2)
	s.Step(0.5)
	p, angle := b.Between(0.25)
	if p != geom.V(1.5, 0) || angle != 0.25 {
		t.Errorf("a quarter of the way: %v, %v", p, angle)
	}
	b.SetPosition(geom.V(9, 9))
	p, _ = b.Between(0.25)
	if p != geom.V(9, 9) {
		t.Errorf("after a teleport: %v", p)
	}
}

func TestForcesAndImpulses(t *testing.T) {
	s := NewSpace()
	b := s.AddBody(2, 4)
	b.SetPosition(geom.V(5, 5))
	b.ApplyForce(geom.V(0, 8), geom.V(6, 5))
	b.ApplyTorque(8)
	s.Step(0.5)
	b.ApplyImpulse(geom.V(2, 0), geom.V(5, 7))
	if b.Velocity() != geom.V(1, 2) || b.AngularVelocity() != 1 || b.VelocityAt(geom.V(6, 5)) != geom.V(1, 3) {
		t.Errorf("velocity %v, spin %v", b.Velocity(), b.AngularVelocity())
	}
	s.Step(0.5)
	if b.Velocity() != geom.V(1, 2) {
		t.Errorf("the force outlasted its step: %v", b.Velocity())
	}
}

func TestMoments(t *testing.T) {
	for i, c := range [][2]float64{
		{CircleMoment(4, 3), 18},
		{BoxMoment(3, 2, 4), 5},
		{PolygonMoment(3, geom.V(1, 2), geom.V(-1, -2), geom.V(0, 0), geom.V(1, -2), geom.V(-1, 2)), 5},
		{PolygonMoment(3, geom.V(0, 0), geom.V(2, 0)), 4},
	} {
		if math.Abs(c[0]-c[1]) > 1e-12 {
			t.Errorf("case %d: got %v, want %v", i, c[0], c[1])
		}
	}
}

func TestJointsFollowTheirBodies(t *testing.T) {
	s := NewSpace()
	s.Gravity = geom.V(0, -10)
	b := addPlayer(s, 3, geom.V(0, -2), geom.Vec{})
	rod := s.AddPin(s.Ground, b, geom.Vec{}, geom.Vec{})
	run(s, 10)
	force := rod.Impulse() / tick
	if math.Abs(force-30) > 1e-9 {
		t.Errorf("the rod holds %v, want the weight", force)
	}
	b.SetEnabled(false)
	run(s, 1)
	if rod.Impulse() != 0 {
		t.Error("the rod holds a disabled body")
	}
	b.SetEnabled(true)
	rod.Remove()
	run(s, 10)
	if b.Velocity().Y > -1.9 {
		t.Error("the body hangs from a removed rod")
	}
	s.AddPivot(s.Ground, b, geom.Vec{})
	b.Remove()
	if len(s.Joints()) != 0 {
		t.Error("a joint outlived its body")
	}
}

func TestBadArgumentsAreNamed(t *testing.T) {
	for name, call := range map[string]func(*Space){
		"mass is -1":       func(s *Space) { s.AddBody(-1, 1) },
		"moment is 0":      func(s *Space) { s.AddBody(1, 0) },
		"radius is NaN":    func(s *Space) { s.Ground.AddCircle(math.NaN(), geom.Vec{}) },
		"one vertex":       func(s *Space) { s.Ground.AddPolygon(1) },
		"position is {+In": func(s *Space) { s.Ground.SetPosition(geom.V(math.Inf(1), 0)) },
		"angle is NaN":     func(s *Space) { s.Ground.SetAngle(math.NaN()) },
		"dt is -1":         func(s *Space) { s.Step(-1) },
		"only a dynamic":   func(s *Space) { s.Ground.SetMass(1) },
		"its own space":    func(s *Space) { s.AddMotor(s.Ground, NewSpace().Ground, 1) },
		"from a callback": func(s *Space) {
			s.OnBegin = func(*Contact) { s.Step(tick) }
			addRoom(s, 0.4, 0, 0)
			addPlayer(s, 1, geom.Vec{}, geom.Vec{})
			s.Step(tick)
		},
	} {
		func() {
			defer func() {
				message := fmt.Sprint(recover())
				if !strings.Contains(message, name) {
					t.Errorf("got %q, want it to say %q", message, name)
				}
			}()
			call(NewSpace())
		}()
	}
}
