package physics

import (
	"math"
	"testing"

	"github.com/gymkhana/gymkhana/geom"
)

// newResting returns a ball of mass 2 on a floor, and a log with a letter for each callback.
func newResting() (*Space, *Body, *string) {
	s, log := NewSpace(), new(string)
	s.Gravity = geom.V(0, -10)
	s.Ground.AddSegment(geom.V(-5, 0), geom.V(5, 0), 0)
	note := func(letter string) func(*Contact) { return func(*Contact) { *log += letter } }
	s.OnBegin, s.OnPreSolve, s.OnPostSolve, s.OnSeparate = note("B"), note("<"), note(">"), note("S")
	return s, addPlayer(s, 2, geom.V(0, 0.495), geom.Vec{}), log
}

func TestOrderOfCallbacks(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*Space, *Body)
		want   string
	}{
		"stay":         {func(*Space, *Body) {}, "<>"},
		"jump":         {func(_ *Space, b *Body) { b.SetVelocity(geom.V(0, 5)) }, "S"},
		"teleport":     {func(s *Space, _ *Body) { s.Ground.SetPosition(geom.V(99, 0)) }, "S"},
		"end":          {func(_ *Space, b *Body) { b.EndContacts() }, "SB<>"},
		"disable":      {func(_ *Space, b *Body) { b.SetEnabled(false) }, "S"},
		"blink":        {func(_ *Space, b *Body) { b.SetEnabled(false); b.SetEnabled(true) }, "SB<>"},
		"remove":       {func(_ *Space, b *Body) { b.Remove(); b.Remove(); b.SetEnabled(true) }, "S"},
		"remove shape": {func(_ *Space, b *Body) { b.Shapes()[0].Remove() }, "S"},
		"reset":        {func(s *Space, _ *Body) { s.Reset() }, "B<>"},
		"sensor":       {func(_ *Space, b *Body) { b.Shapes()[0].Sensor = true }, "<"},
		"ignore":       {func(_ *Space, b *Body) { b.Contacts()[0].Ignore() }, ""},
		"skip":         {func(s *Space, _ *Body) { s.OnPreSolve = (*Contact).Skip }, ""},
		"mask": {func(s *Space, b *Body) {
			s.Shapes()[0].Filter.Categories, b.Shapes()[0].Filter.Mask = 1, 2
		}, "S"},
	} {
		s, ball, log := newResting()
		s.Step(tick)
		c.change(s, ball)
		s.Step(tick)
		if *log != "B<>"+c.want {
			t.Errorf("%s: got %q, want %q", name, *log, "B<>"+c.want)
		}
	}
}

func TestContactReportsItsPointAndImpulse(t *testing.T) {
	s, ball, _ := newResting()
	run(s, 3)
	c := ball.Contacts()[0]
	at, depth := c.Point(0)
	if c.Normal != geom.V(0, 1) || at.Dist(geom.V(0, -0.0025)) > 1e-9 || math.Abs(depth-0.005) > 1e-9 {
		t.Errorf("normal %v, point %v, depth %v", c.Normal, at, depth)
	}
	if c.Impulse().Dist(geom.V(0, 2*10*tick)) > 1e-9 || c.Began() || c.Other(ball).Body() != s.Ground {
		t.Errorf("impulse %v, began %v", c.Impulse(), c.Began())
	}
}

func TestOneWayPlatform(t *testing.T) {
	s, ball, _ := newResting()
	s.OnBegin = func(c *Contact) {
		if c.Normal.Y < 0 {
			c.Ignore()
		}
	}
	ball.SetPosition(geom.V(0, -1))
	ball.SetVelocity(geom.V(0, 8))
	run(s, 200)
	if math.Abs(ball.Position().Y-0.49) > 0.001 {
		t.Errorf("ended at %v, want it on top", ball.Position())
	}
}

func TestCallbacksMayChangeAnything(t *testing.T) {
	for seed := range 30 {
		s, r := newChaos(), geom.Rand(seed)
		open := map[[2]*Shape]bool{}
		meddle := func(c *Contact) {
			b := c.B.Body()
			switch r.Int(150) {
			case 0:
				b.Remove()
			case 1:
				s.Bodies()[1+r.Int(len(s.Bodies())-1)].Remove()
			case 2, 3, 4:
				addSolid(&r, s.AddBody(1, 1)).Body().SetPosition(randomPoint(&r, 5))
			case 5:
				c.B.Remove()
			case 6:
				b.SetEnabled(false)
			case 7:
				b.SetPosition(randomPoint(&r, 5))
			case 8:
				b.EndContacts()
			case 9:
				s.Nearest(b.Position(), 5, Filter{})
			}
		}
		expect := func(name string, wasOpen, isOpen bool) func(*Contact) {
			return func(c *Contact) {
				key := [2]*Shape{c.A, c.B}
				if open[key] != wasOpen || isOpen && (c.A.absent() || c.B.absent()) {
					t.Fatalf("seed %d: unexpected %s for shapes %d and %d", seed, name, c.A.id, c.B.id)
				}
				open[key] = isOpen
				meddle(c)
			}
		}
		s.OnBegin, s.OnSeparate = expect("OnBegin", false, true), expect("OnSeparate", true, false)
		s.OnPreSolve, s.OnPostSolve = expect("OnPreSolve", true, true), expect("OnPostSolve", true, true)
		run(s, 60)
		s.OnSeparate = func(c *Contact) { open[[2]*Shape{c.A, c.B}] = false }
		for _, b := range s.Bodies() {
			b.Remove()
		}
		for key, isOpen := range open {
			if isOpen {
				t.Fatalf("seed %d: shapes %d and %d never separated", seed, key[0].id, key[1].id)
			}
		}
		s.Step(tick)
		if len(s.Shapes()) != 0 {
			t.Fatalf("seed %d: %d shapes are left", seed, len(s.Shapes()))
		}
	}
}
