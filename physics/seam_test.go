package physics

import (
	"math"
	"testing"

	"github.com/gymkhana/gymkhana/geom"
)

// floors lay a surface from x = -5 to 45 whose top is at y = 0, in a body's frame, out of many shapes.
var floors = map[string]func(b *Body, r *geom.Rand){
	"tiles":       func(b *Body, _ *geom.Rand) { layTiles(b, 1, 1) },
	"small tiles": func(b *Body, _ *geom.Rand) { layTiles(b, 0.2, 4) },
	"bodies": func(b *Body, _ *geom.Rand) {
		for x := -4.5; x < 45; x++ {
			tile := b.Space().AddStaticBody()
			tile.AddBox(1, 1)
			tile.SetPosition(b.ToWorld(geom.V(x, -0.5)))
			tile.SetAngle(b.Angle())
		}
	},
	"uneven boxes that overlap": func(b *Body, r *geom.Rand) {
		for x := -5.0; x < 45; {
			next := x + r.Range(0.3, 2)
			addRect(b, geom.R(x-float64(r.Int(2))/4, -r.Range(0.6, 2), next, 0))
			x = next
		}
	},
	"triangles": func(b *Body, _ *geom.Rand) {
		for x := -5.0; x < 45; x++ {
			b.AddPolygon(0, geom.V(x, 0), geom.V(x+1, 0), geom.V(x+1, -1))
			b.AddPolygon(0, geom.V(x, 0), geom.V(x, -1), geom.V(x+1, -1))
		}
	},
	"thin segments":  func(b *Body, _ *geom.Rand) { laySegments(b, 0) },
	"thick segments": func(b *Body, _ *geom.Rand) { laySegments(b, 0.2) },
}

func addRect(b *Body, r geom.Rect) *Shape {
	return b.AddPolygon(0, r.Min, geom.V(r.Max.X, r.Min.Y), r.Max, geom.V(r.Min.X, r.Max.Y))
}

func layTiles(b *Body, size float64, rows int) {
	for row := range rows {
		for x := -5.0; x < 45; x += size {
			addRect(b, geom.R(x, -size*float64(row), x+size, -size*float64(row+1)))
		}
	}
}

func laySegments(b *Body, radius float64) {
	for x := -5.0; x < 45; x++ {
		b.AddSegment(geom.V(x, -radius), geom.V(x+1, -radius), radius)
	}
}

// sliders add a shape whose bottom is 0.5 below the body's position.
var sliders = map[string]func(b *Body){
	"box":           func(b *Body) { b.AddBox(0.8, 1) },
	"narrow box":    func(b *Body) { b.AddBox(0.25, 1) },
	"circle":        func(b *Body) { b.AddCircle(0.5, geom.Vec{}) },
	"capsule":       func(b *Body) { b.AddSegment(geom.V(0, -0.25), geom.V(0, 0.25), 0.25) },
	"lying capsule": func(b *Body) { b.AddSegment(geom.V(-0.5, 0), geom.V(0.5, 0), 0.5) },
	"two boxes":     func(b *Body) { addRect(b, geom.R(-0.5, -0.5, 0, 0.5)); addRect(b, geom.R(0, -0.5, 0.5, 0.5)) },
}

// Each is dropped or pressed on to a floor, a wall or a slope, and must slide on as over one shape.
func TestFlushShapesAreOneSurface(t *testing.T) {
	for floorName, lay := range floors {
		for sliderName, addShape := range sliders {
			r := geom.Rand(1)
			for trial := range 12 {
				s := NewSpace()
				s.Ground.SetAngle([]float64{0, math.Pi / 2, r.Range(-3, 3)}[trial%3])
				lay(s.Ground, &r)
				along := s.Ground.Heading()
				up := along.Perp()
				s.Gravity = up.Scale(-r.Range(10, 60))
				b := s.AddBody(1, math.Inf(1))
				addShape(b)
				b.SetAngle(s.Ground.Angle())
				b.SetPosition(s.Ground.ToWorld(geom.V(r.Range(0, 1), 0.5+float64(trial%2)*r.Range(0, 3))))
				speed := r.Range(0.5, 12)
				b.SetVelocity(along.Scale(speed))
				for step := range 120 {
					if trial%4 == 0 { // as a player who holds a key
						b.SetVelocity(along.Scale(b.Velocity().Dot(along)).Sub(up.Scale(5)))
					}
					s.Step(tick)
					v := b.Velocity().Unrotate(along)
					if math.Abs(v.X-speed) > 1e-3 || v.Y > 1e-3 {
						t.Fatalf("%s on %s, trial %d, step %d: velocity %v, want %v along", sliderName, floorName, trial, step, v, speed)
					}
					for _, c := range b.Contacts() {
						if math.Abs(c.Normal.Dot(along)) > 1e-2 {
							t.Fatalf("%s on %s, trial %d, step %d: a contact has the normal %v", sliderName, floorName, trial, step, c.Normal)
						}
					}
				}
				at := s.Ground.ToLocal(b.Position())
				if math.Abs(at.X-120*tick*speed-0.5) > 1 || at.Y < 0.05 {
					t.Fatalf("%s on %s, trial %d: ended at %v", sliderName, floorName, trial, at)
				}
			}
		}
	}
}

func slideBox(lay func(s *Space)) *Body {
	s := NewSpace()
	s.Gravity = geom.V(0, -10)
	lay(s)
	b := s.AddBody(1, math.Inf(1))
	b.AddBox(0.8, 1)
	b.SetPosition(geom.V(0, 0.6))
	b.SetVelocity(geom.V(6, 0))
	return b
}

func TestWhatIsNotFlushStillStops(t *testing.T) {
	for name, lay := range map[string]func(s *Space){
		"a low step": func(s *Space) { layTiles(s.Ground, 1, 1); addRect(s.Ground, geom.R(4, 0, 5, 0.1)) },
		"a tile that stands proud": func(s *Space) {
			addRect(s.Ground, geom.R(-5, -1, 4, 0))
			addRect(s.Ground, geom.R(4, -1, 9, 0.1))
		},
		"a wall of tiles": func(s *Space) {
			layTiles(s.Ground, 1, 1)
			for y := 0.0; y < 2; y += 0.25 {
				addRect(s.Ground, geom.R(4, y, 5, y+0.25))
			}
		},
	} {
		b := slideBox(lay)
		run(b.Space(), 150)
		if b.Position().Dist(geom.V(3.6, 0.5)) > 0.03 {
			t.Errorf("%s: the box is at %v", name, b.Position())
		}
	}
}

func TestABoxRunsUpARampFromTheFloor(t *testing.T) {
	for speed := 0.5; speed < 8; speed += 0.1 {
		b := slideBox(func(s *Space) {
			layTiles(s.Ground, 1, 1)
			s.Ground.AddPolygon(0, geom.V(4, 0), geom.V(14, 0), geom.V(14, 5))
		})
		b.SetVelocity(geom.V(speed, 0))
		for b.Velocity().X > 0.999*speed {
			b.Space().Step(tick)
		}
		if b.Velocity().X < 0.5*speed {
			t.Fatalf("at speed %v the foot of the ramp left it %v", speed, b.Velocity())
		}
	}
}

func TestSeamsCanBeKept(t *testing.T) {
	b := slideBox(func(s *Space) {
		layTiles(s.Ground, 1, 1)
		for _, tile := range s.Shapes() {
			tile.Seams = true
		}
	})
	b.SetVelocity(geom.V(0.4, 0))
	run(b.Space(), 300)
	if b.Velocity().X != 0 {
		t.Errorf("the box was not caught: %v", b.Velocity())
	}
}
