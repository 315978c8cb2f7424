package physics

import (
	"math"

	"github.com/gymkhana/gymkhana/geom"
)

// target is a thickened edge as it looks from where rays start: all of a ray's sums that do not depend
// on its direction. Its frame has the rays' start at the origin, and the edge level, at or above it.
type target struct {
	along, up     geom.Vec // the frame's axes
	left, right   float64  // the edge's ends
	height        float64
	gap           float64 // from the origin up to the edge's flat side, or 0
	radiusSquared float64
	heading       float64 // how far ahead an edge must lie to be hit
	number        int     // of its shape, from 1
}

// appendTargets appends the targets that stand for a shape whose outline is thickened by radius.
func (s *Shape) appendTargets(targets []target, from geom.Vec, radius float64, number int) []target {
	edges := s.edges[:1] // a segment's second edge is its first, backward
	if len(s.edges) > 2 {
		edges = s.edges
		_, normal, distance := closestOn(edges, from)
		if distance <= radius {
			// Any ray that heads inward hits at once, as it would a wide circle a little way in.
			t := target{up: normal.Neg(), height: 1, radiusSquared: 4, heading: tiny, number: number}
			if distance < s.radius {
				t.heading = math.Inf(-1)
			}
			return append(targets, t)
		}
	}
	for i := range edges {
		e := &edges[i]
		p := e.start.Sub(from).Unrotate(e.along)
		targets = append(targets, target{})
		t := &targets[len(targets)-1]
		t.along, t.up = e.along, e.along.Perp().Scale(math.Copysign(1, p.Y))
		t.left, t.right, t.height = p.X, p.X+e.length, math.Abs(p.Y)
		t.gap, t.radiusSquared, t.heading, t.number = positive(t.height-radius), radius*radius, tiny, number
		if t.height < s.radius && square(geom.V(clamp(0, t.left, t.right), t.height)) < s.radius*s.radius {
			t.heading = math.Inf(-1) // from inside the shape, every direction hits
		}
	}
	return targets
}

// reach returns how far a ray travels before it hits the target, or +Inf.
func (t *target) reach(direction geom.Vec) float64 {
	d := geom.V(t.along.Dot(direction), t.up.Dot(direction))
	travel := 0.0
	if d.Y > tiny {
		travel = t.gap / d.Y
	} else if t.gap > 0 {
		return math.Inf(1)
	}
	arrival := float64(travel * d.X)
	nearest := geom.V(clamp(arrival, t.left, t.right), t.height)
	if travel > 0 && math.Abs(nearest.X-arrival) <= tiny {
		return travel
	}
	// It does not arrive on the flat side, which leaves the circle about the nearest point of the edge.
	ahead, aside := nearest.Dot(d), nearest.Cross(d)
	room := t.radiusSquared - float64(aside*aside)
	if room >= 0 && ahead > t.heading {
		return positive(ahead - math.Sqrt(room))
	}
	return math.Inf(1)
}

// firstTarget returns the number of the first target that a ray hits within length, or 0, and how far away it is.
func firstTarget(targets []target, direction geom.Vec, length float64) (int, float64) {
	hit := 0
	for i := range targets {
		distance := targets[i].reach(direction)
		if distance < length {
			hit, length = targets[i].number, distance
		}
	}
	return hit, length
}

// reach returns how far a point travels before it comes within radius of the shape's outline, or +Inf.
// A point that starts that near follows the rule of [Ray].
func (s *Shape) reach(from, direction geom.Vec, radius float64) float64 {
	space := s.body.space
	space.targets = s.appendTargets(space.targets[:0], from, radius, 1)
	_, distance := firstTarget(space.targets, direction, math.Inf(1))
	return distance
}
