package physics

import (
	"math"
	"testing"

	"github.com/gymkhana/gymkhana/geom"
)

// newTileWorld returns 200 x 50 cells, with a box for each solid one, and what steers its runners.
func newTileWorld(count int) (*Space, func(step int)) {
	const width, height = 200, 50
	s := NewSpace()
	s.Gravity = geom.V(0, -30)
	for y := range height {
		for x := range width {
			border := x == 0 || x == width-1 || y == height-1
			hill := y < 8+x/7%3
			ledge := y%6 == 2 && (x+3*y)%16 < 5
			if border || hill || ledge {
				addRect(s.Ground, geom.R(float64(x), float64(y), float64(x+1), float64(y+1)))
			}
		}
	}
	runners := make([]*Body, count)
	for i := range runners {
		runners[i] = s.AddBody(1, math.Inf(1))
		runners[i].SetPosition(geom.V(20+3.25*float64(i), 12))
		if i%2 == 0 {
			runners[i].AddBox(0.6, 0.9)
		} else {
			runners[i].AddCircle(0.4, geom.Vec{})
		}
	}
	return s, func(step int) {
		for i, b := range runners {
			time, v := step+37*i, b.Velocity()
			v.X += 0.1 * (float64(5-time/200%2*10) - v.X)
			if time%100 == 0 {
				v.Y = 12
			}
			b.SetVelocity(v)
		}
	}
}

// newWalker returns five limbs with four driven and limited joints, and what drives them.
func newWalker() (*Space, func(step int)) {
	s := NewSpace()
	s.Gravity = geom.V(0, -10)
	s.Ground.AddSegment(geom.V(-1e5, -1), geom.V(1e5, -1), 1).Friction = 1
	limb := func(mass float64, from, to geom.Vec, radius float64) *Body {
		b, middle := s.AddBody(mass, BoxMoment(mass, from.Dist(to), 2*radius)), from.Lerp(to, 0.5)
		b.SetPosition(middle)
		shape := b.AddSegment(from.Sub(middle), to.Sub(middle), radius)
		shape.Friction, shape.Filter.Group = 1, 1
		return b
	}
	var motors []*Joint
	hinge := func(a, b *Body, at geom.Vec, least, most float64) {
		s.AddPivot(a, b, at)
		motor := s.AddMotor(a, b, 0)
		motor.MaxForce = 30
		motors = append(motors, motor)
		s.AddRotaryLimit(a, b, least, most)
	}
	hip, knee, foot := geom.V(0, 1.1), geom.V(0, 0.6), geom.V(0, 0.1)
	torso := limb(4, geom.V(-0.3, 1.25), geom.V(0.3, 1.25), 0.25)
	for range 2 {
		thigh, shin := limb(1, hip, knee, 0.1), limb(1, knee, foot, 0.1)
		hinge(torso, thigh, hip, -0.8, 1.1)
		hinge(thigh, shin, knee, -1.6, 0)
	}
	return s, func(step int) {
		for i, motor := range motors {
			motor.Rate = float64(step/(13+4*i)%2*8 - 4)
		}
	}
}

// BenchmarkGame is the work of bench/peers/chipmunk_games.c.
func BenchmarkGame(b *testing.B) {
	run := func(name string, build func() (*Space, func(int))) {
		b.Run(name, func(b *testing.B) {
			s, control := build()
			for step := 0; b.Loop(); step++ {
				control(step)
				s.Step(tick)
			}
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "steps/s")
		})
	}
	run("tiles-1", func() (*Space, func(int)) { return newTileWorld(1) })
	run("tiles-50", func() (*Space, func(int)) { return newTileWorld(50) })
	run("walker", newWalker)
}

// BenchmarkSpawn adds and removes a body at each step of the tile world.
func BenchmarkSpawn(b *testing.B) {
	s, _ := newTileWorld(0)
	b.ReportAllocs()
	for b.Loop() {
		bullet := addPlayer(s, 1, geom.V(20, 12), geom.V(9, 0))
		s.Step(tick)
		bullet.Remove()
	}
}
