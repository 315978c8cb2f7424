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
	// Look stands in for Body in a game that has no physics.Space. For each observation it says where
	// the rays start, and adds what they may hit. Each thing added costs time, so leave out those far away.
	Look func(g *Geometry)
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

	geometry Geometry
	ray      physics.Ray
	fan      *physics.Fan
	slots    []int // for each of the fan's shapes, the number that a ray sets on hitting it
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
	if r.fan == nil {
		r.spread()
	}
	body := r.Body
	if r.Look != nil {
		body = r.geometry.fill(r.Look)
	}
	r.ray.From, r.ray.Direction = body.Position(), body.Heading()
	r.fan.Cast(body.Space(), &r.ray)
	// Looking up each shape once leaves the rays no branch to guess wrongly.
	// One with another tag points at the fraction, which is written last.
	missed, fraction := len(r.Tags), len(r.Tags)+1
	slots := append(r.slots[:0], missed)
	for _, shape := range r.fan.Shapes[1:] {
		slot := slices.Index(r.Tags, shape.Tag)
		if slot < 0 {
			slot = fraction
		}
		slots = append(slots, slot)
	}
	r.slots = slots
	fractions := r.fan.Fractions
	for i, hit := range r.fan.Hits {
		at := i * (fraction + 1)
		dst[at+slots[hit]] = 1
		dst[at+fraction] = float32(fractions[i])
	}
}

func (r *Rays) spread() {
	r.ray = physics.Ray{Length: r.length(), Radius: r.Radius, Filter: r.Filter, Ignore: r.Body, Sensors: r.Sensors}
	turns := []geom.Vec{{X: 1}}
	for i := 1; i <= r.PerSide; i++ {
		angle := float64(r.degrees() * float64(i) / float64(r.PerSide) * geom.Degree)
		turns = append(turns, geom.Heading(-angle), geom.Heading(angle))
	}
	r.fan = physics.NewFan(turns)
}

// Seen is one ray as it was last cast. Shape is nil if it hit nothing.
type Seen struct {
	From, To geom.Vec
	Shape    *physics.Shape
}

// AppendSeen appends the rays of the last observation to dst, for drawing.
func (r *Rays) AppendSeen(dst []Seen) []Seen {
	if r.fan == nil {
		return dst
	}
	for i, hit := range r.fan.Hits {
		along := r.fan.Direction(i, r.ray.Direction).Scale(r.ray.Length * r.fan.Fractions[i])
		dst = append(dst, Seen{r.ray.From, r.ray.From.Add(along), r.fan.Shapes[hit]})
	}
	return dst
}
