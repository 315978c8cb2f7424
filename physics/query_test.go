package physics

import (
	"math"
	"slices"
	"testing"

	"github.com/gymkhana/gymkhana/geom"
)

// scatter adds shapes of every kind, some of them thin, sensors or in a group.
func scatter(s *Space, r *geom.Rand, count int, half float64) {
	for range count {
		b := s.AddKinematicBody()
		if r.Int(3) == 0 {
			b.AddSegment(randomPoint(r, 3), randomPoint(r, 3), float64(r.Int(2))/4)
		} else {
			addSolid(r, b)
		}
		b.Shapes()[0].Sensor, b.Shapes()[0].Filter.Group = r.Int(8) == 0, uint32(r.Int(4))
		b.SetPosition(randomPoint(r, half))
		b.SetAngle(r.Range(-3, 3))
		b.SetVelocity(randomPoint(r, 20))
	}
}

// march finds a hit by stepping along the ray as far as is safe, which shares no formula with Cast.
func march(ray Ray, shape *Shape) float64 {
	near := shape.Nearest(ray.From)
	if near.Distance < 0 || near.Distance <= ray.Radius && near.Normal.Dot(ray.Direction) < 0 {
		return 0
	}
	for travel := 0.0; travel < ray.Length; {
		gap, closing := near.Distance-ray.Radius, -near.Normal.Dot(ray.Direction)
		if travel > 0 && gap < 4*tiny {
			return travel + gap/closing
		}
		if closing <= 0 {
			break
		}
		travel += gap / closing / 2
		near = shape.Nearest(ray.From.Add(ray.Direction.Scale(travel)))
	}
	return math.Inf(1)
}

func TestQueriesAgreeWithBruteForce(t *testing.T) {
	for _, count := range []int{5, 30, 300, 5000} {
		s, r, half := NewSpace(), geom.Rand(count), 2*math.Sqrt(float64(count))
		scatter(s, &r, count, half)
		for trial := range min(3000, 500_000/count) {
			b := s.Bodies()[1+r.Int(count)]
			switch r.Int(10) {
			case 0:
				s.Step(tick * r.Float() / 10)
			case 1:
				b.SetPosition(randomPoint(&r, half))
			case 2:
				b.SetEnabled(r.Int(3) > 0)
			case 3:
				b.Remove()
				scatter(s, &r, 1, half)
			}
			ray := Ray{
				From: randomPoint(&r, half), Direction: randomDirection(&r), Length: r.Range(1, 40), Radius: float64(r.Int(3)) / 2,
				Filter: Filter{Group: uint32(r.Int(2))}, Ignore: s.Bodies()[r.Int(count)], Sensors: r.Int(2) == 0,
			}
			target := s.Shapes()[r.Int(count)]
			if trial%2 == 0 { // graze it, or miss it by a hair
				side := ray.Direction.Perp()
				corner := slices.MaxFunc(target.AppendVertices(nil), func(p, q geom.Vec) int { return int(math.Copysign(1, p.Sub(q).Dot(side))) })
				ray.From = corner.Add(side.Scale(target.Radius() + ray.Radius + []float64{-1e-3, -1e-5, 1e-5, 1e-3}[r.Int(4)])).Sub(ray.Direction.Scale(r.Range(0, 3)))
			}
			checkQueries(t, s, ray)
		}
	}
}

func checkQueries(t *testing.T, s *Space, ray Ray) {
	t.Helper()
	box := geom.Rect{Min: ray.From, Max: ray.From.Add(geom.V(3, 2))}
	var boxed, around []*Shape
	distance, nearest := ray.Length, Near{Distance: 4}
	for _, shape := range s.Shapes() {
		if !shape.Body().Enabled() || ray.Filter.Group != 0 && shape.Filter.Group == ray.Filter.Group {
			continue
		}
		if shape.Body() != ray.Ignore && (ray.Sensors || !shape.Sensor) {
			distance = min(distance, march(ray, shape))
		}
		near := shape.Nearest(ray.From)
		if near.Distance < nearest.Distance && !shape.Sensor {
			nearest = near
		}
		if near.Distance <= ray.Radius {
			around = append(around, shape)
		}
		if shape.Bounds().Overlaps(box) {
			boxed = append(boxed, shape)
		}
	}
	hit := s.Cast(ray)
	if math.Abs(hit.Fraction*ray.Length-distance) > 1e-6 || (hit.Shape == nil) != (distance == ray.Length) {
		t.Fatalf("%+v: hit at %v, want %v", ray, hit.Fraction*ray.Length, distance)
	}
	if s.Nearest(ray.From, 4, ray.Filter) != nearest || !slices.Equal(s.AppendAt(nil, ray.From, ray.Radius, ray.Filter), around) {
		t.Fatalf("a point query at %v disagrees", ray.From)
	}
	if !slices.Equal(s.AppendInBox(nil, box, ray.Filter), boxed) {
		t.Fatalf("the query of box %v disagrees", box)
	}
}

func TestFanEqualsItsRays(t *testing.T) {
	r := geom.Rand(4)
	for room := range 300 {
		s := NewSpace()
		if room%30 == 0 {
			scatter(s, &r, fanShapes, 20)
		}
		addRoom(s, 6, float64(r.Int(2))/4, 0)
		scatter(s, &r, r.Int(40), 6)
		turns := make([]geom.Vec, r.Int(70))
		for i := range turns {
			turns[i] = randomDirection(&r)
			if i%3 == 0 {
				turns[i] = []geom.Vec{{X: 1}, {Y: 1}, {X: -1}, {Y: -1}}[r.Int(4)]
			}
		}
		fan := NewFan(turns)
		for trial := range 20 {
			ray := Ray{From: randomPoint(&r, 6), Direction: randomDirection(&r), Length: r.Range(0, 15), Radius: float64(r.Int(2)) / 2, Sensors: trial%2 == 0}
			if trial%4 == 0 { // square on, and often exactly touching or in line with a wall
				ray.From, ray.Direction = geom.V(float64(r.Int(7))/4+5, float64(r.Int(49))/4-6), geom.V(1, 0)
			}
			fan.Cast(s, &ray)
			for i, turn := range turns {
				one := ray
				one.Direction = ray.Direction.Rotate(turn)
				want := s.Cast(one)
				if fan.Shapes[fan.Hits[i]] != want.Shape || math.Float64bits(fan.Fractions[i]) != math.Float64bits(want.Fraction) {
					t.Fatalf("%+v: the fan hits at %v, the ray at %v", one, fan.Fractions[i], want.Fraction)
				}
			}
		}
	}
}

func TestRayThatStartsOverlapping(t *testing.T) {
	for name, add := range map[string]func(*Body){
		"segment": func(b *Body) { b.AddSegment(geom.V(-5, -0.25), geom.V(5, -0.25), 0.25) },
		"polygon": func(b *Body) { b.AddPolygon(0, geom.V(-5, 0), geom.V(0.1, 0), geom.V(0, -3)) },
		"circle":  func(b *Body) { b.AddCircle(2, geom.V(0, -2)) },
	} {
		s := NewSpace()
		add(s.Ground)
		for _, c := range []struct{ height, degrees, want float64 }{
			{0.49, -90, 0}, {0.49, -1, 0}, {0.5, -45, 0}, // deeper
			{0.49, 0, 1}, {0.49, 180, 1}, {0.49, -180, 1}, {0.5, 360, 1}, {0.49, 90, 1}, // along or away
			{-0.1, 90, 0}, {-0.1, 0, 0}, // from inside
		} {
			ray := Ray{From: geom.V(0, c.height), Direction: geom.Heading(c.degrees * geom.Degree), Length: 30, Radius: 0.5}
			hit := s.Cast(ray)
			if hit.Fraction != c.want || (hit.Shape == nil) != (c.want == 1) {
				t.Errorf("%s, %+v: got %+v", name, c, hit)
			}
		}
	}
}

func TestThinRayCannotSlipThroughACorner(t *testing.T) {
	s, r := NewSpace(), geom.Rand(5)
	addRoom(s, 10, 0, 0)
	s.Ground.SetAngle(0.3)
	for range 5000 {
		from := randomPoint(&r, 5)
		if s.Cast(Ray{From: from, Direction: s.Ground.ToWorld(geom.V(10, 10)).Sub(from).Unit(), Length: 40}).Shape == nil {
			t.Fatalf("a ray from %v left the room", from)
		}
	}
}

func TestRayOfNoLength(t *testing.T) {
	for name, add := range map[string]func(*Body) *Shape{
		"segment": func(b *Body) *Shape { return b.AddSegment(geom.V(-5, 0), geom.V(5, 0), 1) },
		"polygon": func(b *Body) *Shape { return b.AddBox(2, 2) },
		"circle":  func(b *Body) *Shape { return b.AddCircle(1, geom.Vec{}) },
	} {
		s := NewSpace()
		shape := add(s.Ground)
		fan := NewFan([]geom.Vec{{X: 1}})
		for _, direction := range []geom.Vec{{}, {X: 1}, {Y: -1}} {
			for height, want := range map[float64]Hit{0: {Shape: shape}, 0.5: {Shape: shape}, 1.5: {Fraction: 1}} {
				ray := Ray{From: geom.V(0, height), Direction: direction}
				hit := s.Cast(ray)
				fan.Cast(s, &ray)
				if hit.Shape != want.Shape || hit.Fraction != want.Fraction || fan.Shapes[fan.Hits[0]] != want.Shape || fan.Fractions[0] != want.Fraction {
					t.Errorf("%s, %+v: the ray gives %+v, the fan %v", name, ray, hit, fan.Fractions)
				}
			}
		}
	}
}
