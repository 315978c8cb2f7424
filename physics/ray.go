package physics

import (
	"math"

	"github.com/gymkhana/gymkhana/geom"
)

// Ray is a circle, or with no Radius a point, sent along a line.
//
// A ray that starts overlapping a shape hits it at fraction 0 if From is inside the shape or the ray
// heads deeper into it. Otherwise it ignores that shape, so it sees along and away from a wall it touches.
type Ray struct {
	From      geom.Vec
	Direction geom.Vec // a unit vector; it may be zero if Length is
	Length    float64  // finite; at 0 the ray hits only by the rule above
	Radius    float64
	Filter    Filter
	Ignore    *Body // usually the body that is looking
	Sensors   bool  // also hit sensor shapes
}

// Hit is the first thing that a ray meets. Of shapes at the same distance it is the oldest.
type Hit struct {
	Shape    *Shape   // nil on a miss
	Fraction float64  // of the ray's length; 1 on a miss
	Point    geom.Vec // on the shape's surface; the ray's end on a miss
	Normal   geom.Vec // out of the surface; zero on a miss
}

// notices reports whether the ray can hit a shape, if its filter allows.
func (r *Ray) notices(s *Shape) bool {
	return s.body != r.Ignore && (r.Sensors || !s.Sensor) && !s.absent()
}

// Cast returns the first hit of a ray.
func (s *Space) Cast(ray Ray) Hit {
	shape, distance := s.first(&ray)
	if shape == nil {
		return Hit{Fraction: 1, Point: ray.From.Add(ray.Direction.Scale(ray.Length))}
	}
	stop := ray.From.Add(ray.Direction.Scale(distance))
	near := shape.Nearest(stop)
	if distance > 0 && shape.radius+ray.Radius == 0 { // stop is on the outline itself, so step back to learn the side
		near.Normal = shape.Nearest(stop.Sub(ray.Direction.Scale(skin))).Normal
	}
	return Hit{shape, distance / ray.span(), near.Point, near.Normal}
}

// span is the ray's length, kept above 0 so that a hit at the very start counts.
func (r *Ray) span() float64 {
	if r.Length == 0 {
		return math.SmallestNonzeroFloat64
	}
	return r.Length
}

// first returns the shape that a ray hits and the distance to it, or nil and the ray's length.
func (s *Space) first(ray *Ray) (hit *Shape, distance float64) {
	distance = ray.span()
	try := func(shapes []*Shape) {
		for _, shape := range shapes {
			if !ray.mayCross(shape.loose, distance) || !ray.notices(shape) || ray.Filter.rejects(shape.Filter) {
				continue
			}
			d := shape.reach(ray.From, ray.Direction, shape.radius+ray.Radius)
			if d < distance || d == distance && hit != nil && shape.id < hit.id {
				hit, distance = shape, d
			}
		}
	}
	for _, x := range [...]*index{&s.still, &s.moving} {
		x.refresh()
		try(x.pending)
		for i := 0; i < len(x.nodes); {
			n := &x.nodes[i]
			if ray.mayCross(n.box, distance) {
				try(x.sorted[n.from:n.to])
				i++
			} else {
				i = int(n.skip)
			}
		}
	}
	return hit, distance
}

// mayCross reports whether the ray's first stretch of some length comes near a box.
func (r *Ray) mayCross(box geom.Rect, length float64) bool {
	half, d := box.Size().Scale(0.5), r.Direction
	to := box.Center().Sub(r.From)
	slant := geom.V(math.Abs(d.X), math.Abs(d.Y))
	depth := half.Dot(slant) + r.Radius
	ahead := to.Dot(d)
	return math.Abs(d.Cross(to)) <= half.Dot(geom.V(slant.Y, slant.X))+r.Radius && -depth <= ahead && ahead <= length+depth
}
