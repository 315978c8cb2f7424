package sensors_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/physics"
	"github.com/gymkhana/gymkhana/sensors"
)

func observation(s sensors.Sensor) []float32 {
	dst := make([]float32, s.Spec().Size())
	s.Observe(dst)
	return dst
}

func ExampleRays() {
	space := physics.NewSpace()
	player := space.AddBody(1, math.Inf(1))
	player.SetAngle(90 * geom.Degree)                     // faces +Y
	space.Ground.AddCircle(1, geom.V(0, 6)).Tag = "food"  // ahead
	space.Ground.AddCircle(1, geom.V(3, 0)).Tag = "other" // to the right
	rays := &sensors.Rays{Body: player, Tags: []string{"wall", "food"}, PerSide: 1, Degrees: 90, Length: 10}
	for ray := range slices.Chunk(observation(rays), 4) {
		fmt.Println(ray) // wall, food, miss, share of the length
	}
	// Output:
	// [0 1 0 0.5]
	// [0 0 0 0.2]
	// [0 0 1 1]
}

func TestRaysNeverSeeTheirOwner(t *testing.T) {
	random := geom.Rand(1)
	for range 200 {
		body := physics.NewSpace().AddBody(1, 1)
		body.AddCircle(random.Range(0.1, 2), geom.Vec{}).Tag = "me"
		body.AddCircle(0.5, geom.V(random.Range(-4, 4), random.Range(-4, 4))).Tag = "me"
		body.AddBox(random.Range(0.1, 5), 1).Tag = "me"
		body.SetAngle(random.Range(-7, 7))
		rays := &sensors.Rays{Body: body, Tags: []string{"me"}, PerSide: random.Int(12), Degrees: 180, Radius: float64(random.Int(3)) / 2}
		for ray := range slices.Chunk(observation(rays), 3) {
			if !slices.Equal(ray, []float32{0, 1, 1}) {
				t.Fatalf("a ray gave %v in an empty space", ray)
			}
		}
	}
}

func TestAThickRayMeasuresHowFarItsCentreWent(t *testing.T) {
	space := physics.NewSpace()
	space.Ground.AddSegment(geom.V(5, -9), geom.V(5, 9), 0)
	got := observation(&sensors.Rays{Body: space.AddBody(1, 1), Radius: 1, Length: 8})
	if !slices.Equal(got, []float32{0, 0.5}) {
		t.Errorf("got %v, want a hit at 4 of 8", got)
	}
}

func TestStackIsOldestFirstAndStartsWithZeros(t *testing.T) {
	var x, y float64
	stack := sensors.Stack(3, sensors.Values("v", &x, &y))
	for _, want := range [][]float32{{0, 0, 0, 0, 1, -1}, {0, 0, 1, -1, 2, -2}, {1, -1, 2, -2, 3, -3}, {2, -2, 3, -3, 4, -4}} {
		x, y = x+1, y-1
		if !slices.Equal(observation(stack), want) {
			t.Fatalf("want %v", want)
		}
	}
	stack.(sensors.Resetter).Reset()
	got := observation(stack)
	if !slices.Equal(got, []float32{0, 0, 0, 0, 4, -4}) {
		t.Errorf("after Reset: %v", got)
	}
}

func TestRaysSeeAGamesOwnGeometry(t *testing.T) {
	random := geom.Rand(1)
	var space *physics.Space
	var eye *physics.Body
	own := &sensors.Rays{Tags: []string{"wall", "coin"}, PerSide: 6, Degrees: 170, Radius: 0.2, Look: func(g *sensors.Geometry) {
		space = physics.NewSpace()
		eye = space.AddKinematicBody()
		eye.SetPosition(geom.V(random.Range(-9, 9), 0))
		eye.SetAngle(random.Range(-3, 3))
		g.From(eye.Position(), eye.Angle())
		for range random.Int(200) {
			at := geom.V(random.Range(-30, 30), random.Range(-30, 30))
			switch random.Int(3) {
			case 0:
				g.Circle("coin", at, 0.5)
				space.Ground.AddCircle(0.5, at).Tag = "coin"
			case 1:
				g.Rect("wall", geom.R(at.X, at.Y, at.X+1, at.Y+2))
				space.Ground.AddPolygon(0, at, at.Add(geom.V(1, 0)), at.Add(geom.V(1, 2)), at.Add(geom.V(0, 2))).Tag = "wall"
			default:
				g.Polygon("fence", at, at.Scale(1.2))
				space.Ground.AddSegment(at, at.Scale(1.2), 0)
			}
		}
	}}
	for range 100 {
		got := observation(own)
		want := observation(&sensors.Rays{Body: eye, Tags: own.Tags, PerSide: 6, Degrees: 170, Radius: 0.2})
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}
