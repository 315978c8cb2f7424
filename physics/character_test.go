package physics

import (
	"math"
	"testing"

	"github.com/gymkhana/gymkhana/geom"
)

// newHero returns a character of 0.6 by 1 with its feet at the origin.
func newHero() (*Space, *Character) {
	s := NewSpace()
	s.Gravity = geom.V(0, -30)
	c := s.AddCharacter(0.6, 1)
	c.SetPosition(geom.V(0, 0.5))
	return s, c
}

// walk returns how many of the steps ended in the air.
func walk(c *Character, speed float64, steps int) (airborne int) {
	for range steps {
		c.Walk(speed)
		c.Space().Step(tick)
		if !c.Grounded() {
			airborne++
		}
	}
	return airborne
}

func expectFeet(t *testing.T, c *Character, x, y float64) {
	t.Helper()
	feet := c.Position().Sub(geom.V(0, 0.5))
	if feet.Dist(geom.V(x, y)) > 0.03 {
		t.Errorf("its feet are at %.3f, want (%v, %v)", feet, x, y)
	}
}

func TestCharacterWalksOverEveryFloor(t *testing.T) {
	for name, lay := range floors {
		t.Run(name, func(t *testing.T) {
			s, c := newHero()
			r := geom.Rand(1)
			lay(s.Ground, &r)
			if walk(c, 7, 250) > 0 || c.Wall() != nil || len(c.Contacts()) == 0 {
				t.Errorf("it left the ground, or met the wall %v", c.Wall())
			}
			expectFeet(t, c, 35, 0)
		})
	}
}

func TestCharacterKeepsToSlopes(t *testing.T) {
	for _, speed := range []float64{1, 5, 20} {
		for _, step := range []float64{0, 0.25} {
			s, c := newHero()
			c.StepHeight = step
			layTiles(s.Ground, 1, 1)
			s.Ground.AddPolygon(0, geom.V(2, 0), geom.V(5, 3), geom.V(5, 0))
			s.Ground.AddPolygon(0, geom.V(8, 0), geom.V(5, 3), geom.V(5, 0))
			airborne := walk(c, speed, int(4/speed/tick+0.5))
			expectFeet(t, c, 4, 2.3)
			run(s, 100)
			expectFeet(t, c, 4, 2.3)
			airborne += walk(c, speed, int(6/speed/tick+0.5))
			expectFeet(t, c, 10, 0)
			if airborne > 0 {
				t.Errorf("at speed %v it spent %d steps in the air", speed, airborne)
			}
		}
	}
}

func TestCharacterCannotClimbASteepSlope(t *testing.T) {
	s, c := newHero()
	layTiles(s.Ground, 1, 1)
	slope := s.Ground.AddPolygon(0, geom.V(2, 0), geom.V(7, 10), geom.V(7, 0))
	walk(c, 6, 100)
	expectFeet(t, c, 1.7, 0)
	if c.Wall() != slope {
		t.Error("the slope is no wall")
	}
	for range 300 {
		if c.Grounded() {
			c.Jump(10)
		}
		walk(c, 6, 1)
		if c.Position().Y > 2.4 {
			t.Fatalf("it climbed to %v", c.Position())
		}
	}
}

func TestCharacterClimbsStepsButNotWalls(t *testing.T) {
	s, c := newHero()
	layTiles(s.Ground, 1, 1)
	for i := 0.0; i < 4; i++ {
		addRect(s.Ground, geom.R(1+i/2, i/4, 9, (i+1)/4))
	}
	addRect(s.Ground, geom.R(5, 1, 9, 1.3))
	airborne := walk(c, 4, 100)
	expectFeet(t, c, 4.7, 1)
	airborne += walk(c, -4, 45)
	expectFeet(t, c, 1.1, 0.25)
	if airborne > 0 {
		t.Errorf("it spent %d steps in the air", airborne)
	}
}

func TestCharacterSlidesDownAWallOfTiles(t *testing.T) {
	s, c := newHero()
	for y := -30.0; y < 5; y++ {
		addRect(s.Ground, geom.R(0.5, y, 1.5, y+1))
	}
	if walk(c, 8, 50) != 50 || math.Abs(c.Velocity().Y+30) > 1e-9 || c.Wall() == nil {
		t.Errorf("it falls at %v", c.Velocity())
	}
}

func TestCharacterJumpsAndBumpsItsHead(t *testing.T) {
	for _, gravity := range []float64{-30, 30} { // y may point down
		s, c := newHero()
		up := -gravity / 30
		s.Gravity.Y = gravity
		c.SetPosition(geom.V(0, up/2))
		addRect(s.Ground, geom.R(-5, 0, 9, -up))
		addRect(s.Ground, geom.R(3, 2*up, 9, 3*up))
		for _, want := range []float64{12 * 12 / 60.0, 1} {
			run(s, 1)
			c.Jump(12)
			highest := 0.0
			for range 60 {
				s.Step(tick)
				highest = max(highest, up*c.Position().Y-0.5)
			}
			if math.Abs(highest-want) > 0.15 || !c.Grounded() {
				t.Errorf("it rose by %v, want %v", highest, want)
			}
			walk(c, 4, 50)
		}
	}
}

func TestCharacterAndOneWayPlatforms(t *testing.T) {
	s, c := newHero()
	layTiles(s.Ground, 1, 1)
	for x := -2.0; x < 6; x++ {
		addRect(s.Ground, geom.R(x, 1.3, x+1, 1.5)).OneWay = geom.V(0, 1)
		s.Ground.AddSegment(geom.V(x, 0.5), geom.V(x+1, 0.5), 0).OneWay = geom.V(0, 1)
	}
	walk(c, 2, 50)
	expectFeet(t, c, 2, 0)
	c.Jump(11)
	walk(c, 2, 50)
	expectFeet(t, c, 4, 1.5)
	for _, below := range []float64{0.5, 0, 0} {
		c.Drop()
		walk(c, 0, 30)
		expectFeet(t, c, 4, below)
	}
}

func TestCharacterRidesPlatforms(t *testing.T) {
	for _, oneWay := range []geom.Vec{{}, {Y: 1}} {
		for _, teleports := range []bool{false, true} {
			s, c := newHero()
			lift := s.AddKinematicBody()
			addRect(lift, geom.R(-2, -0.2, 0, 0)).OneWay = oneWay
			addRect(lift, geom.R(0, -0.2, 2, 0)).OneWay = oneWay
			run(s, 1)
			for _, velocity := range []geom.Vec{{X: 5}, {Y: 9}, {Y: -12}, {X: -8, Y: 6}, {}} {
				for range 20 {
					if teleports {
						lift.SetPosition(lift.Position().Add(velocity.Scale(tick)))
					} else {
						lift.SetVelocity(velocity)
					}
					if walk(c, 0, 1) > 0 {
						t.Fatalf("it left a platform that moves at %v", velocity)
					}
				}
				expectFeet(t, c, lift.Position().X, lift.Position().Y)
			}
			lift.SetVelocity(geom.V(5, 2))
			run(s, 1)
			c.Jump(10)
			walk(c, 0, 60)
			if math.Abs(c.Position().X-lift.Position().X) > 0.15 || !c.Grounded() {
				t.Errorf("it jumped straight up, and is at %v with the platform at %v", c.Position(), lift.Position())
			}
		}
	}
}

func TestCharacterIsPushedAndCrushed(t *testing.T) {
	s, c := newHero()
	layTiles(s.Ground, 1, 1)
	s.Ground.AddSegment(geom.V(3, 0), geom.V(3, 5), 0)
	press := s.AddKinematicBody()
	addRect(press, geom.R(-3, 0, -1, 3))
	press.SetVelocity(geom.V(2, 0))
	run(s, 50)
	expectFeet(t, c, 1.3, 0)
	if c.Crushed() {
		t.Error("it is crushed in the open")
	}
	run(s, 40)
	expectFeet(t, c, 2.7, 0)
	if !c.Crushed() {
		t.Error("it is not crushed against the wall")
	}
}

func TestCharacterAmongDynamicBodies(t *testing.T) {
	for mass, moves := range map[float64]bool{1: true, 500: false} {
		s, c := newHero()
		addRect(s.Ground, geom.R(-5, -1, 50, 0)).Friction = 1
		crate := s.AddBody(mass, math.Inf(1))
		crate.AddBox(1, 1).Friction = 0.5
		crate.SetPosition(geom.V(2, 0.5))
		walk(c, 4, 100)
		if crate.Position().X > 4 != moves || c.Position().X > crate.Position().X-0.78 {
			t.Errorf("a crate of mass %v is at %v, and the character at %v", mass, crate.Position(), c.Position())
		}
		c.SetPosition(crate.Position().Add(geom.V(0, 2)))
		walk(c, 0, 50)
		ground, _ := c.Ground()
		if ground == nil || ground.Body() != crate {
			t.Errorf("it does not stand on the crate")
		}
	}
}

func TestCharacterOnBeltsAndSprings(t *testing.T) {
	s, c := newHero()
	addRect(s.Ground, geom.R(-5, -1, 50, 0)).SurfaceVelocity = geom.V(3, 0)
	run(s, 1)
	walk(c, 1, 50)
	expectFeet(t, c, 4, 0)
	c.SetVelocity(geom.V(2, 9))
	run(s, 10)
	if c.Grounded() || c.Velocity().X != 2 {
		t.Errorf("after a throw it moves at %v", c.Velocity())
	}
}

// It must never enter a tile, and a used space must act as a new one.
func TestCharacterInARandomCave(t *testing.T) {
	build := func(seed int) *Character {
		s, c := newHero()
		r := geom.Rand(seed)
		for x := -10.0; x <= 10; x++ {
			for y := -10.0; y <= 10; y++ {
				corners := []geom.Vec{geom.V(x, y), geom.V(x+1, y), geom.V(x+1, y+1), geom.V(x, y+1)}
				geom.Shuffle(&r, corners)
				if max(math.Abs(x), math.Abs(y)) == 10 {
					s.Ground.AddPolygon(0, corners...)
				} else if r.Int(5) == 0 && max(math.Abs(x), math.Abs(y)) > 1 {
					s.Ground.AddPolygon(0, corners[r.Int(2):]...)
				}
			}
		}
		return c
	}
	play := func(c *Character, r geom.Rand) uint64 {
		c.Space().Reset()
		c.SetPosition(geom.Vec{})
		for step := range 1000 {
			if r.Int(15) == 0 {
				c.Jump(r.Range(-40, 40))
			}
			walk(c, float64(step/20%5-2)*r.Range(0, 25), 1)
			for _, contact := range c.Contacts() {
				_, depth := contact.Point(0)
				if depth > 0.01 || c.Crushed() || c.Position().Len() > 14 {
					t.Fatalf("step %d: it is %v deep at %v", step, depth, c.Position())
				}
			}
		}
		return c.Space().Hash()
	}
	for seed := range 30 {
		used := build(seed)
		play(used, 99)
		if play(used, geom.Rand(seed)) != play(build(seed), geom.Rand(seed)) {
			t.Errorf("seed %d: a used space differs from a new one", seed)
		}
	}
}
