package physics

import (
	"slices"

	"github.com/gymkhana/gymkhana/geom"
)

// Near is the part of a shape's surface that is nearest to some point.
type Near struct {
	Shape    *Shape   // nil if nothing was found
	Point    geom.Vec // on the surface
	Normal   geom.Vec // out of the surface
	Distance float64  // negative inside the shape
}

// Nearest returns the part of the shape's surface that is nearest to p.
func (s *Shape) Nearest(p geom.Vec) Near {
	point, normal, distance := closestOn(s.edges, p)
	return Near{s, point.Add(normal.Scale(s.radius)), normal, distance - s.radius}
}

// Nearest returns the shape nearest to p, if one is closer than within. It passes over sensors.
func (s *Space) Nearest(p geom.Vec, within float64, filter Filter) Near {
	best := Near{Distance: within}
	for _, shape := range s.candidates(geom.Rect{Min: p, Max: p}.Grow(max(within, 0)), filter) {
		near := shape.Nearest(p)
		if !shape.Sensor && near.Distance < best.Distance {
			best = near
		}
	}
	return best
}

// AppendAt appends the shapes, sensors too, that are no further than within from p, oldest first.
// With a within of 0 those are the shapes that hold p.
func (s *Space) AppendAt(shapes []*Shape, p geom.Vec, within float64, filter Filter) []*Shape {
	for _, shape := range s.candidates(geom.Rect{Min: p, Max: p}.Grow(max(within, 0)), filter) {
		if shape.Nearest(p).Distance <= within {
			shapes = append(shapes, shape)
		}
	}
	return shapes
}

// AppendInBox appends the shapes, sensors too, whose Bounds overlap box, oldest first.
func (s *Space) AppendInBox(shapes []*Shape, box geom.Rect, filter Filter) []*Shape {
	for _, shape := range s.candidates(box, filter) {
		if shape.Bounds().Overlaps(box) {
			shapes = append(shapes, shape)
		}
	}
	return shapes
}

// candidates returns, oldest first, the shapes that pass a filter and may overlap a box.
func (s *Space) candidates(box geom.Rect, filter Filter) []*Shape {
	s.nearby = s.still.appendOverlapping(s.nearby[:0], box)
	s.nearby = s.moving.appendOverlapping(s.nearby, box)
	s.nearby = slices.DeleteFunc(s.nearby, func(shape *Shape) bool {
		return filter.rejects(shape.Filter) || shape.absent()
	})
	slices.SortFunc(s.nearby, byAge)
	return s.nearby
}
