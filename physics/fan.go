package physics

import "github.com/gymkhana/gymkhana/geom"

// fanShapes is the most shapes for which trying every ray on every shape beats searching the index.
const fanShapes = 128

// CastFan casts one ray for each of turns: ray i points along ray.Direction.Rotate(turns[i]).
// It sets the Shape and Fraction of hits[i] to what Cast would return, and leaves the rest.
// In a small space it is many times faster than calling Cast.
func (s *Space) CastFan(ray Ray, turns []geom.Vec, hits []Hit) {
	if len(hits) < len(turns) {
		refuse("the number of hits", len(hits), "at least the number of turns")
	}
	if len(s.shapes) > fanShapes {
		forward := ray.Direction
		for i, turn := range turns {
			ray.Direction = forward.Rotate(turn)
			shape, distance := s.first(&ray)
			hits[i].set(shape, distance, ray.Length)
		}
		return
	}
	targets := s.targets[:0]
	for _, shape := range s.shapes {
		if ray.sees(shape) {
			targets = shape.appendTargets(targets, ray.From, shape.radius+ray.Radius)
		}
	}
	s.targets = targets
	if castInBulk(&ray, targets, turns, hits) {
		return
	}
	for i, turn := range turns {
		shape, distance := firstTarget(targets, ray.Direction.Rotate(turn), ray.Length)
		hits[i].set(shape, distance, ray.Length)
	}
}

func (h *Hit) set(shape *Shape, distance, length float64) {
	h.Shape, h.Fraction = shape, 1
	if shape != nil {
		h.Fraction = distance / length
	}
}
