package sensors

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/physics"
)

// Rays is a fan of rays from a body, in ML-Agents' layout. The rays come in the
// order ahead, right, left, further right, further left, and so on, where right
// is toward smaller angles. Each gives len(Tags)+2 numbers: a 1 for the tag of
// the nearest shape, a 1 if it hit nothing, and the share of Length that it
// travelled. A shape with another tag blocks the ray too. Rays never see Body.
//
// Do not change the fields after handing the sensor to an agent.
type Rays struct {
	// Name is "rays" if empty.
	Name string
	// Body gives the fan its origin and heading.
	Body *physics.Body
	// Tags are the values of physics.Shape.Tag that the agent can tell apart.
	Tags []string
	// PerSide is the number of rays on each side of the one ahead.
	PerSide int
	// Degrees is the angle from the ray ahead to the outermost; 70 if zero.
	Degrees float64
	// Length is how far a ray reaches; 20 if zero.
	Length float64
	// Radius sweeps a circle along each ray; zero gives thin rays.
	Radius float64
	// Filter picks the shapes that the rays see; the zero value sees all.
	Filter physics.Filter
	// Sensors makes the rays see sensor shapes too.
	Sensors bool

	ray   physics.Ray
	turns []geom.Vec
	hits  []physics.Hit
}

func (r *Rays) degrees() float64 { return cmp.Or(r.Degrees, 70) }
func (r *Rays) length() float64  { return cmp.Or(r.Length, 20) }

// Spec describes the output.
func (r *Rays) Spec() Spec {
	return Spec{
		Name:  cmp.Or(r.Name, "rays"),
		Shape: []int{(2*r.PerSide + 1) * (len(r.Tags) + 2)},
		Detail: fmt.Sprintf("%d rays over %g degrees each way, length %g, radius %g, tags %s",
			2*r.PerSide+1, r.degrees(), r.length(), r.Radius, strings.Join(r.Tags, " ")),
	}
}

// Observe casts the rays.
func (r *Rays) Observe(dst []float32) {
	if r.turns == nil {
		r.spread()
	}
	r.ray.From, r.ray.Direction = r.Body.Position(), r.Body.Heading()
	r.Body.Space().CastFan(r.ray, r.turns, r.hits)
	tags := len(r.Tags)
	for i := range r.hits {
		hit, slots := &r.hits[i], dst[i*(tags+2):][:tags+2]
		if hit.Shape == nil {
			slots[tags] = 1
		} else if tag := slices.Index(r.Tags, hit.Shape.Tag); tag >= 0 {
			slots[tag] = 1
		}
		slots[tags+1] = float32(hit.Fraction)
	}
}

func (r *Rays) spread() {
	r.ray = physics.Ray{Length: r.length(), Radius: r.Radius, Filter: r.Filter, Ignore: r.Body, Sensors: r.Sensors}
	r.turns = []geom.Vec{{X: 1}}
	for i := 1; i <= r.PerSide; i++ {
		angle := float64(r.degrees() * float64(i) / float64(r.PerSide) * geom.Degree)
		r.turns = append(r.turns, geom.Heading(-angle), geom.Heading(angle))
	}
	r.hits = make([]physics.Hit, len(r.turns))
}

// Seen is one ray as it was last cast. Shape is nil if it hit nothing.
type Seen struct {
	From, To geom.Vec
	Shape    *physics.Shape
}

// AppendSeen appends the rays of the last observation to dst, for drawing.
func (r *Rays) AppendSeen(dst []Seen) []Seen {
	for i, hit := range r.hits {
		along := r.ray.Direction.Rotate(r.turns[i]).Scale(r.ray.Length * hit.Fraction)
		dst = append(dst, Seen{r.ray.From, r.ray.From.Add(along), hit.Shape})
	}
	return dst
}
