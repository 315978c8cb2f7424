package physics

import (
	"math"
	"testing"

	"github.com/gymkhana/gymkhana/geom"
)

// fastest is 20 times a boosted player's top speed.
const fastest = 20 * 24

// addProjectile adds a hammer of two shapes (kind 0), a random solid (1) or a player.
func addProjectile(s *Space, r *geom.Rand, kind int, mass float64) {
	switch kind {
	case 0:
		b := s.AddBody(mass, mass/2)
		b.AddSegment(geom.V(-1, 0), geom.V(0.5, 0), 0.1).Friction = 1
		b.AddCircle(0.3, geom.V(0.5, 0)).Elasticity = 1
	case 1:
		shape := addSolid(r, s.AddBody(mass, mass/10))
		shape.Elasticity, shape.Friction = r.Float(), r.Float()
	default:
		addPlayer(s, mass, geom.Vec{}, geom.Vec{})
	}
}

func TestNoShotEscapes(t *testing.T) { fireShots(t, 20_000) }

// fireShots sends players and other solids about rooms whose walls have no thickness.
// Each room has from three to six walls, a heavy and a light body, and lasts 100 shots of 12 steps.
func fireShots(t *testing.T, shots int) {
	r := geom.Rand(1)
	bounces := 0
	for room := range shots / 100 {
		s := NewSpace()
		s.OnBegin = func(*Contact) { bounces++ }
		sides, start := 3+r.Int(4), r.Range(0, 7)
		corner := func(i int) geom.Vec {
			return geom.Heading(start + 2*math.Pi*float64(i%sides)/float64(sides)).Scale(10)
		}
		elasticity, friction := float64(r.Int(3))/2, float64(r.Int(2))
		for i := range sides {
			wall := s.Ground.AddSegment(corner(i), corner(i+1), 0)
			wall.Elasticity, wall.Friction = elasticity, friction
		}
		for _, mass := range []float64{100, 10} {
			addProjectile(s, &r, room%4, mass)
		}
		for shot := range 100 {
			s.Reset()
			for _, b := range s.Bodies()[1:] {
				b.SetPosition(randomPoint(&r, 3))
				aim := randomDirection(&r)
				if shot%4 == 0 { // into a corner, where two walls only just meet
					aim = corner(0).Sub(b.Position()).Unit()
				}
				b.SetVelocity(aim.Scale(r.Range(0, fastest)))
			}
			for range 12 {
				s.Step(tick)
				for _, b := range s.Bodies()[1:] {
					for i := range sides {
						if !(corner(i+1).Sub(corner(i)).Cross(b.Position().Sub(corner(i))) > 0) {
							t.Fatalf("room %d, shot %d: a body escaped to %v", room, shot, b.Position())
						}
					}
				}
			}
		}
	}
	if bounces < 2*shots {
		t.Errorf("only %d contacts in %d shots", bounces, shots)
	}
}

func TestNoShotFreezes(t *testing.T) {
	r := geom.Rand(9)
	for trial := range 3000 {
		s := NewSpace()
		addRoom(s, 5, 0, r.Float())
		for _, wall := range s.Shapes() {
			wall.Friction = 1
		}
		addProjectile(s, &r, trial%3, 10)
		addProjectile(s, &r, trial%3, 100)
		for _, b := range s.movers.items {
			b.SetPosition(randomPoint(&r, 3))
			b.SetVelocity(randomDirection(&r).Scale(fastest))
		}
		var held [2]int
		for range 80 {
			s.Step(tick)
			for i, b := range s.movers.items {
				held[i]++
				if b.Velocity().Len() < 5 || b.position.Dist(b.lastPosition) > 0.001 {
					held[i] = 0
				}
				if held[i] > 25 {
					t.Fatalf("trial %d: held at %v for half a second, with velocity %v", trial, b.Position(), b.Velocity())
				}
			}
		}
	}
}

func TestCrushedPlayerStaysInside(t *testing.T) {
	r := geom.Rand(2)
	for trial := range 600 {
		s := NewSpace()
		s.Damping = geom.Pow(0.96, 50)
		addRoom(s, 10, 0, 0)
		spot := geom.V(9.5, 9.5)
		if trial%2 == 0 {
			spot.Y = 0
		}
		light := addPlayer(s, 10, spot, geom.Vec{})
		heavy := addPlayer(s, []float64{100, 100, 1e6}[trial%3], spot.Scale(r.Range(0, 0.8)), geom.Vec{})
		thrust := []float64{1, 1, 3, 20}[r.Int(4)] // a tick's gain; 1 is a boosted player's
		heavy.SetVelocity(spot.Unit().Scale(24 * thrust))
		for step := range 200 {
			heavy.SetVelocity(heavy.Velocity().Add(light.Position().Sub(heavy.Position()).Unit().Scale(thrust)))
			s.Step(tick)
			for _, b := range []*Body{light, heavy} {
				if !geom.R(-9.76, -9.76, 9.76, 9.76).Contains(b.Position()) {
					t.Fatalf("trial %d, step %d: mass %v is at %v", trial, step, b.Mass(), b.Position())
				}
			}
			if trial%2 == 0 && thrust == 1 && heavy.Mass() == 100 && heavy.Position().X >= light.Position().X {
				t.Fatalf("trial %d, step %d: the heavy player passed through the light one", trial, step)
			}
			speed := light.Velocity().Len()
			if speed > 3*24*thrust {
				t.Fatalf("trial %d, step %d: the light player was flung at %v", trial, step, speed)
			}
		}
	}
}

func TestFastBodiesKeepTheirBounce(t *testing.T) {
	for speed := 5.0; speed <= fastest; speed *= 1.1 {
		s := NewSpace()
		s.Ground.AddSegment(geom.V(3, -1000), geom.V(3, 1000), 0).Elasticity = 0.5
		ball := addPlayer(s, 10, geom.V(0, 100), geom.V(speed, speed/2))
		heavy := addPlayer(s, 100, geom.V(-5000, 0), geom.V(speed, 0))
		light := addPlayer(s, 10, geom.V(-4995, 0), geom.V(-speed, 0))
		run(s, 40)
		for b, want := range map[*Body]geom.Vec{ball: geom.V(-speed/2, speed/2), heavy: geom.V(speed*7/11, 0), light: geom.V(speed*29/11, 0)} {
			if b.Velocity().Dist(want) > 1e-9 {
				t.Fatalf("at speed %v: velocity %v, want %v", speed, b.Velocity(), want)
			}
		}
	}
}

func TestFastBodySlidesAlongAWall(t *testing.T) {
	s := NewSpace()
	s.Ground.AddSegment(geom.V(-1000, 0), geom.V(1000, 0), 0)
	b := addPlayer(s, 10, geom.V(0, 0.499), geom.Vec{})
	s.Step(tick)
	for range 50 {
		b.SetVelocity(geom.V(100, -100))
		s.Step(tick)
	}
	p := b.Position()
	if math.Abs(p.X-100) > 1e-6 || p.Y < 0.249 {
		t.Errorf("ended at %v, want 100 along the wall", p)
	}
}

func TestFastPaddleStrikesABall(t *testing.T) {
	s := NewSpace()
	paddle := s.AddKinematicBody()
	paddle.AddBox(0.1, 4).Elasticity = 1
	paddle.SetVelocity(geom.V(fastest, 0))
	ball := addPlayer(s, 1, geom.V(15, 0), geom.Vec{})
	run(s, 5)
	if ball.Velocity().Dist(geom.V(2*fastest, 0)) > 1e-9 || paddle.Position().Dist(geom.V(5*tick*fastest, 0)) > 1e-9 {
		t.Errorf("ball's velocity %v, paddle's position %v", ball.Velocity(), paddle.Position())
	}
}

func TestFastBodyPassesWhatItCannotHit(t *testing.T) {
	s := NewSpace()
	s.Ground.AddSegment(geom.V(2, -1), geom.V(2, 1), 0).Sensor = true
	s.Ground.AddSegment(geom.V(4, -1), geom.V(4, 1), 0).Filter.Group = 1
	s.Ground.AddSegment(geom.V(6, -1), geom.V(6, 1), 0).Tag = "curtain"
	s.OnBegin = func(c *Contact) { c.Ignore() }
	b := addPlayer(s, 1, geom.Vec{}, geom.V(fastest, 0))
	b.Shapes()[0].Filter.Group = 1
	run(s, 2)
	if b.Position().X < 15 || b.Velocity().X != fastest {
		t.Errorf("at %v with velocity %v", b.Position(), b.Velocity())
	}
}
