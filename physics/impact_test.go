package physics

import (
	"math"
	"testing"

	"github.com/gymkhana/gymkhana/geom"
)

var pellets = map[string]func(b *Body) *Shape{
	"ball":    func(b *Body) *Shape { return b.AddCircle(0.1, geom.Vec{}) },
	"big":     func(b *Body) *Shape { return b.AddCircle(0.3, geom.Vec{}) },
	"box":     func(b *Body) *Shape { return b.AddBox(0.2, 0.2) },
	"capsule": func(b *Body) *Shape { return b.AddSegment(geom.V(-0.1, 0), geom.V(0.1, 0), 0.05) },
	"stick":   func(b *Body) *Shape { return b.AddBox(0.6, 0.1) },
}

func TestABallCannotCrossAThinDynamicBox(t *testing.T) {
	s := NewSpace()
	s.AddBody(1000, BoxMoment(1000, 0.2, 4)).AddBox(0.2, 4)
	ball := s.AddBody(1, 1)
	ball.AddCircle(0.1, geom.Vec{})
	ball.SetPosition(geom.V(-1, 0))
	ball.SetVelocity(geom.V(19, 6))
	run(s, 10)
	if ball.Position().X > 0 {
		t.Errorf("the ball is at %v", ball.Position())
	}
}

// Either of the two may be the one that moves, and either the one that is dynamic.
func TestNothingPassesThroughAPlank(t *testing.T) {
	r := geom.Rand(1)
	heavy := func(s *Space) *Body { return s.AddBody(1000, math.Inf(1)) }
	light := func(s *Space) *Body { return s.AddBody(1, math.Inf(1)) }
	for name, addPellet := range pellets {
		for kinds, add := range [][2]func(*Space) *Body{
			{heavy, light}, {light, heavy}, {light, (*Space).AddStaticBody}, {light, (*Space).AddKinematicBody}, {(*Space).AddKinematicBody, light},
		} {
			for trial := range 400 {
				s := NewSpace()
				plank, pellet := add[0](s), add[1](s)
				if trial%2 == 0 {
					plank.AddBox(0.2, 4)
				} else {
					plank.AddSegment(geom.V(0, -2), geom.V(0, 2), 0.1)
				}
				addPellet(pellet)
				heading := geom.Heading(r.Range(-1, 1))
				pellet.SetPosition(geom.V(0, r.Range(-1.2, 1.2)).Sub(heading.Scale(r.Range(1.5, 3))))
				velocity := heading.Scale([]float64{8, 20, 100, fastest}[r.Int(4)])
				if pellet.Kind() == Static || r.Int(2) == 0 {
					plank.SetVelocity(velocity.Neg())
				} else {
					pellet.SetVelocity(velocity)
				}
				met := false
				s.OnBegin = func(*Contact) { met = true }
				for step := 0; step < 25 && !met; step++ {
					s.Step(tick)
				}
				if !met || pellet.Velocity().X > plank.Velocity().X+1e-6 {
					t.Fatalf("%s, kinds %d, trial %d: passed at %v; met: %v", name, kinds, trial, velocity, met)
				}
			}
		}
	}
}

func TestNoSensorIsSkipped(t *testing.T) {
	r := geom.Rand(2)
	for name, addPellet := range pellets {
		for trial := range 600 {
			s := NewSpace()
			gate := s.AddKinematicBody()
			var sensor *Shape
			switch trial % 3 {
			case 0:
				sensor = gate.AddSegment(geom.V(0, -2), geom.V(0, 2), 0)
			case 1:
				sensor = gate.AddBox(0.05, 4)
			default:
				sensor = gate.AddCircle(0.05, geom.Vec{})
			}
			sensor.Sensor = true
			b := []*Body{s.AddBody(1, 1), s.AddKinematicBody()}[r.Int(2)]
			addPellet(b)
			heading, speed := geom.Heading(r.Range(-1, 1)), []float64{3, 20, 100, fastest}[r.Int(4)]
			b.SetPosition(heading.Scale(-r.Range(1, 2)))
			[]*Body{b, gate}[trial%2].SetVelocity(heading.Scale(speed * float64(1-trial%2*2)))
			log := ""
			s.OnBegin = func(c *Contact) {
				log += "B"
				at, _ := c.Point(0)
				if trial%2 == 0 && at.Len() > 0.7 {
					t.Errorf("%s, trial %d: they met at %v", name, trial, at)
				}
			}
			s.OnSeparate = func(*Contact) { log += "S" }
			run(s, 60)
			if log != "BS" {
				t.Fatalf("%s, trial %d, at speed %v: got %q", name, trial, speed, log)
			}
		}
	}
}

func TestASensorSeesEachCrossingAndNoNearMiss(t *testing.T) {
	for _, c := range []struct {
		height   float64
		discrete bool
		want     int
	}{{1.09, false, 10}, {1.11, false, 0}, {0, true, 0}} {
		s := NewSpace()
		line := s.Ground.AddSegment(geom.V(0, -1), geom.V(0, 1), 0)
		line.Sensor, line.Discrete = true, c.discrete
		b := s.AddBody(1, 1)
		b.AddCircle(0.1, geom.Vec{})
		b.SetPosition(geom.V(-1, c.height))
		b.SetVelocity(geom.V(100, 0))
		crossings := 0
		s.OnBegin = func(*Contact) { crossings++ }
		for range 10 {
			s.Step(tick)
			b.SetVelocity(b.Velocity().Neg())
		}
		if crossings != c.want {
			t.Errorf("%+v: %d crossings", c, crossings)
		}
	}
}
