package physics

import (
	"fmt"
	"math"
	"testing"

	"github.com/gymkhana/gymkhana/geom"
)

func TestHandlersGetTheirShapesInOrder(t *testing.T) {
	s, ball, log := newResting()
	s.Shapes()[0].Tag, s.Shapes()[1].Tag = "floor", "ball"
	for i, tags := range [][2]string{{"ball", "floor"}, {"floor", AnyTag}, {"ball", "coin"}, {"ball", ""}} {
		h := s.AddHandler(tags[0], tags[1])
		h.OnBegin = func(c *Contact) { *log += fmt.Sprintf("%d:%s%+.0f ", i, c.A.Tag, c.Normal.Y) }
		h.OnPostSolve = func(c *Contact) { *log += fmt.Sprintf("%d:%+.1f ", i, c.Impulse().Y) }
		h.OnSeparate = func(c *Contact) { *log += fmt.Sprintf("%d:%s ", i, c.A.Tag) }
	}
	s.Step(tick)
	s.Shapes()[1].Tag = "coin"
	ball.Remove()
	want := "0:ball-1 1:floor+1 B<0:-0.4 1:+0.4 >0:coin 1:floor S"
	if *log != want {
		t.Errorf("got %q, want %q", *log, want)
	}
}

func TestAHandlerThatRemovesEndsTheContactForAll(t *testing.T) {
	s, ball, log := newResting()
	ball.Shapes()[0].Tag = "ball"
	first, second := s.AddHandler("ball", AnyTag), s.AddHandler(AnyTag, "ball")
	first.OnBegin = func(c *Contact) {
		c.A.Body().Remove()
		*log += "removed " + c.A.Tag
	}
	first.OnSeparate = func(c *Contact) { *log += c.A.Tag + " left, " }
	second.OnBegin = func(*Contact) { *log += "late" }
	second.OnSeparate = second.OnBegin
	run(s, 2)
	if *log != "ball left, removed ball" {
		t.Errorf("got %q", *log)
	}
}

func TestOneWayShape(t *testing.T) {
	for _, speed := range []float64{8, 60} {
		s, ball, _ := newResting()
		s.Shapes()[0].OneWay = geom.V(0, 1)
		ball.SetPosition(geom.V(0, -1))
		ball.SetVelocity(geom.V(0, speed))
		run(s, 800)
		if math.Abs(ball.Position().Y-0.49) > 0.001 {
			t.Errorf("ended at %v, want it on top", ball.Position())
		}
	}
}

func TestResizing(t *testing.T) {
	s, ball, log := newResting()
	shape := ball.Shapes()[0]
	s.OnPreSolve, s.OnPostSolve = nil, nil
	for _, c := range []struct {
		resize func()
		height float64
	}{
		{func() { shape.SetRadius(0.8) }, 0.8},
		{func() { shape.SetVertices(geom.V(0, -0.2), geom.V(0, 0.2)) }, 1},
		{func() { shape.SetRadius(0); shape.SetBox(1, 2.6) }, 1.3},
	} {
		run(s, 1)
		c.resize()
		top := s.Cast(Ray{From: geom.V(0, 9), Direction: geom.V(0, -1), Length: 9}).Point.Y
		if math.Abs(top-ball.Position().Y-c.height) > 1e-9 {
			t.Errorf("a ray finds the top at %v", top)
		}
		run(s, 100)
		if math.Abs(ball.Position().Y-c.height) > 0.011 {
			t.Errorf("it rests at %v, want %v", ball.Position(), c.height)
		}
	}
	if *log != "B" || testing.AllocsPerRun(3, func() { shape.SetBox(1, 2.5) }) > 0 {
		t.Errorf("resizing allocates, or ended the contact: %q", *log)
	}
}

// A level that is built anew for each round must play as it does in a new space, and leave nothing behind.
func TestSpawningLeavesNoTrace(t *testing.T) {
	play := func(s *Space, r geom.Rand) uint64 {
		s.Reset()
		for _, b := range s.Bodies()[1:] {
			b.Remove()
		}
		layTiles(s.AddStaticBody(), 1, 2)
		var last *Body
		for range 150 {
			b := s.AddBody(1, 0.2)
			addSolid(&r, b).Tag = []string{"", "", "mine"}[r.Int(3)]
			b.SetPosition(geom.V(r.Range(0, 20), 4))
			if last != nil && last.Enabled() && r.Int(3) == 0 {
				s.AddSlide(last, b, geom.Vec{}, geom.Vec{}, 0, 20)
			}
			last = b
			s.Step(tick)
		}
		return s.Hash()
	}
	newSpace := func() *Space {
		s := NewSpace()
		s.Gravity = geom.V(0, -10)
		s.AddHandler("mine", AnyTag).OnBegin = func(c *Contact) {
			c.A.Body().Remove()
			if c.B.Body().Kind() == Static {
				c.B.Remove()
			}
		}
		return s
	}
	used := newSpace()
	for seed := range geom.Rand(20) {
		if play(used, seed) != play(newSpace(), seed) {
			t.Errorf("seed %d: a used space differs from a new one", seed)
		}
	}
	held := len(used.shapes.items) + len(used.still.sorted) + len(used.moving.sorted) + len(used.joints.items)
	if held > 1000 || used.BodyCount() != len(used.Bodies()) {
		t.Errorf("%d things are held, and %d bodies counted", held, used.BodyCount())
	}
}

func TestStrictJointsStopAtTheirBounds(t *testing.T) {
	for _, speed := range []float64{-90, -7, 7, 90} {
		s := NewSpace()
		b := s.AddBody(1, 1)
		b.SetPosition(geom.V(5, 0))
		s.AddRotaryLimit(s.Ground, b, -0.5, 1).Strict = true
		s.AddSlide(s.Ground, b, geom.Vec{}, geom.Vec{}, 4, 6).Strict = true
		s.Step(tick)
		b.ApplyForce(geom.V(speed/tick, 0), b.Position())
		b.ApplyTorque(speed / tick)
		for range 30 {
			s.Step(tick)
			if math.Abs(b.Angle()-0.25) > 0.75+1e-9 || math.Abs(b.Position().X-5) > 1+1e-9 {
				t.Fatalf("at speed %v it got to %v and angle %v", speed, b.Position(), b.Angle())
			}
		}
		if math.Abs(b.Angle()-0.25) < 0.75-1e-9 || math.Abs(b.Position().X-5) < 1-1e-9 {
			t.Errorf("at speed %v it stopped short, at %v and angle %v", speed, b.Position(), b.Angle())
		}
	}
}

func TestRewindLeavesWhatWasMarked(t *testing.T) {
	build := func() *Space {
		s := newChaos()
		s.AddHandler(AnyTag, AnyTag)
		s.Mark()
		return s
	}
	used, r := build(), geom.Rand(1)
	for round := range uint64(4) {
		for range 40 {
			b := used.AddBody(1, 1)
			addSolid(&r, b)
			addSolid(&r, used.Bodies()[r.Int(50)])
			used.AddSlide(used.Bodies()[1], used.Bodies()[2], geom.Vec{}, geom.Vec{}, 0, 3)
			used.AddCharacter(0.5, 1).SetPosition(randomPoint(&r, 5))
			used.Step(tick)
			if r.Int(2) == 0 {
				b.Remove()
			}
		}
		used.AddHandler(AnyTag, AnyTag).OnBegin = (*Contact).Ignore
		used.OnSeparate = func(*Contact) { t.Error("Rewind called back") }
		used.Rewind()
		if playChaos(used, round, 100) != playChaos(build(), round, 100) {
			t.Errorf("round %d: a rewound space differs from a new one", round)
		}
	}
	if testing.AllocsPerRun(2, used.Rewind) > 0 {
		t.Error("Rewind allocates with nothing to remove")
	}
}
