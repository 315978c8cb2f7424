package physics

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/geom"
)

// tolerances is the largest difference from Chipmunk allowed in any number of each trace.
var tolerances = map[string]float64{
	"bounce": 1e-9, "arena": 1e-9, "spin": 1e-9, "paddle": 1e-9, "overlaps": 1e-9, "queries": 1e-8,
	"pendulum": 1e-9, "chain": 1e-9, "groove": 1e-9, "spring": 1e-9, "motor": 1e-9,
	"tumble": 1e-9, "slide": 1e-9, "belt": 1e-9, "rope": 1e-9, "knee": 1e-9, "twist": 1e-9,
	"stack": 0.03, "pyramid": 0.03, // the solver does not converge, and visits contacts in another order
}

func TestMatchesChipmunk(t *testing.T) { compareTraces(t, "testdata/traces") }

func compareTraces(t *testing.T, folder string) {
	for name, tolerance := range tolerances {
		t.Run(name, func(t *testing.T) {
			text, err := os.ReadFile(filepath.Join(folder, name+".txt"))
			if err != nil {
				t.Fatal(err)
			}
			var r replay
			compared, worst := 0, 0.0
			for line := range strings.Lines(string(text)) {
				fields := strings.Fields(line)
				numbers := make([]float64, len(fields)-1)
				for i := range numbers {
					if numbers[i], err = strconv.ParseFloat(fields[i+1], 64); err != nil {
						t.Fatal(err)
					}
				}
				got := r.play(fields[0], numbers)
				for i, want := range numbers[len(numbers)-len(got):] {
					compared++
					worst = max(worst, math.Abs(got[i]-want))
					if !(math.Abs(got[i]-want) <= tolerance) {
						t.Errorf("Chipmunk: %swe get %v", line, got)
						break
					}
				}
			}
			if compared < 50 {
				t.Errorf("only %d numbers were compared", compared)
			}
			t.Logf("worst of %d differences: %.1e", compared, worst)
		})
	}
}

// replay follows a trace of testdata/record.c.
type replay struct {
	*Space
	begins, separates float64
}

// play obeys one line. If the line ends in results, it returns ours.
func (r *replay) play(word string, n []float64) []float64 {
	body := func(i int) *Body { return r.bodies.items[int(n[i])] }
	vec := func(i int) geom.Vec { return geom.V(n[i], n[i+1]) }
	switch word {
	case "space":
		if n[0] != 1 {
			panic("unknown version of trace")
		}
		r.Space = NewSpace()
		r.Gravity.Y, r.Damping, r.Iterations, r.Slop = n[1], n[2], int(n[3]), n[4]
		r.OnBegin = func(*Contact) { r.begins++ }
		r.OnSeparate = func(*Contact) { r.separates++ }
	case "body":
		var b *Body
		if n[0] == 0 {
			b = r.AddKinematicBody()
		} else {
			b = r.AddBody(n[0], n[1])
		}
		b.SetPosition(vec(2))
		b.SetAngle(n[4])
		b.SetVelocity(vec(5))
		b.SetAngularVelocity(n[7])
	case "shape":
		var vertices []geom.Vec
		for i := 4; i < len(n); i += 2 {
			vertices = append(vertices, vec(i))
		}
		shape := body(0).AddPolygon(n[3], vertices...)
		shape.Elasticity, shape.Friction = n[1], n[2]
	case "pin":
		r.AddPin(body(0), body(1), vec(2), vec(4))
	case "pivot":
		r.AddPivot(body(0), body(1), vec(2))
	case "groove":
		r.AddGroove(body(0), body(1), vec(2), vec(4), vec(6))
	case "spring":
		r.AddSpring(body(0), body(1), geom.Vec{}, vec(2), n[4], n[5], n[6])
	case "motor":
		r.AddMotor(body(0), body(1), n[2]).MaxForce = n[3]
	case "slide":
		r.AddSlide(body(0), body(1), geom.Vec{}, vec(2), n[4], n[5])
	case "rotary-limit":
		r.AddRotaryLimit(body(0), body(1), n[2], n[3]).MaxForce = n[4]
	case "rotary-spring":
		r.AddRotarySpring(body(0), body(1), n[2], n[3], n[4])
	case "surface":
		r.Shapes()[len(r.Shapes())-1].SurfaceVelocity = vec(0)
	case "step":
		for range int(n[0]) {
			r.Step(n[1])
		}
	case "state":
		b := body(0)
		return []float64{b.Position().X, b.Position().Y, b.Angle(), b.Velocity().X, b.Velocity().Y, b.AngularVelocity()}
	case "events":
		return []float64{r.begins, r.separates}
	case "contact":
		for _, c := range body(0).Contacts() {
			if c.B.Body() == body(1) {
				_, first := c.Point(0)
				_, last := c.Point(c.Count() - 1)
				return []float64{c.Normal.X, c.Normal.Y, max(first, last)}
			}
		}
		return []float64{math.NaN()}
	case "nearest":
		near := r.Nearest(vec(0), math.Inf(1), Filter{})
		return []float64{float64(slices.Index(r.shapes.items, near.Shape)), near.Distance, near.Point.X, near.Point.Y}
	case "box":
		bits := 0.0
		for _, shape := range r.AppendInBox(nil, geom.Rect{Min: vec(0), Max: vec(2)}, Filter{}) {
			bits += math.Ldexp(1, int(shape.id))
		}
		return []float64{bits}
	case "ray":
		path := vec(2).Sub(vec(0))
		hit := r.Cast(Ray{From: vec(0), Direction: path.Unit(), Length: path.Len(), Radius: n[4]})
		return []float64{float64(slices.Index(r.shapes.items, hit.Shape)), hit.Fraction, hit.Point.X, hit.Point.Y, hit.Normal.X, hit.Normal.Y}
	default:
		panic("unknown word in a trace: " + word)
	}
	return nil
}
