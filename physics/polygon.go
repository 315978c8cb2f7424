package physics

import (
	"cmp"
	"slices"

	"github.com/gymkhana/gymkhana/geom"
)

// convexHull returns the corners of the hull of points, anticlockwise, by Andrew's monotone chain.
// They lie in scratch, which it grows as needed.
func convexHull(scratch *[]geom.Vec, points []geom.Vec) []geom.Vec {
	if len(points) == 0 {
		panic("physics: a polygon needs at least one vertex")
	}
	for _, p := range points {
		requireFinite("a vertex", p)
	}
	*scratch = slices.Grow((*scratch)[:0], 3*len(points))
	sorted := append(*scratch, points...)
	slices.SortFunc(sorted, func(p, q geom.Vec) int { return cmp.Or(cmp.Compare(p.X, q.X), cmp.Compare(p.Y, q.Y)) })
	sorted = slices.Compact(sorted)
	if len(sorted) == 1 {
		return sorted
	}
	hull := sorted[len(points):len(points)]
	for range 2 { // the lower chain, then the upper
		base := len(hull)
		for _, p := range sorted {
			for n := len(hull); n >= base+2 && hull[n-1].Sub(hull[n-2]).Cross(p.Sub(hull[n-1])) <= 0; n-- {
				hull = hull[:n-1]
			}
			hull = append(hull, p)
		}
		hull = hull[:len(hull)-1]
		slices.Reverse(sorted)
	}
	return hull
}

// CircleMoment returns the moment of inertia of a solid disc about its centre.
func CircleMoment(mass, radius float64) float64 { return float64(mass * radius * radius / 2) }

// BoxMoment returns the moment of inertia of a solid rectangle about its centre. A height of 0 gives a rod's.
func BoxMoment(mass, width, height float64) float64 { return mass * square(geom.V(width, height)) / 12 }

// PolygonMoment returns the moment of inertia, about the origin, of the solid convex hull of vertices.
func PolygonMoment(mass float64, vertices ...geom.Vec) float64 {
	hull := convexHull(new([]geom.Vec), vertices)
	if len(hull) < 3 {
		p, q := hull[0], hull[len(hull)-1]
		return mass * (square(p) + p.Dot(q) + square(q)) / 3
	}
	var weighted, area float64
	for i, p := range hull {
		q := hull[(i+1)%len(hull)]
		weighted += float64(p.Cross(q) * (square(p) + p.Dot(q) + square(q)))
		area += p.Cross(q)
	}
	return mass * weighted / (6 * area)
}
