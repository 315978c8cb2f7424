package physics

import "github.com/gymkhana/gymkhana/geom"

// impact is where a moving outline first comes near enough to another.
type impact struct {
	fraction float64  // of the move
	normal   geom.Vec // out of the obstacle
	distance float64  // between the outlines there; less than was asked for only at fraction 0
}

// mostAdvances is far more than two polygons need. Only a rounded corner that is barely grazed takes as many.
const mostAdvances = 40

// firstImpact moves an outline, without turning it, from an offset of start to one of start+move.
// It reports where that first comes within reach of an obstacle. A negative reach is a depth of overlap.
//
// The distance is a convex function of the fraction, so Newton's method closes in from one side and cannot overshoot.
func (s *Space) firstImpact(obstacle, outline []edge, start, move geom.Vec, reach float64) (impact, bool) {
	s.shifted = append(s.shifted[:0], outline...)
	var hit impact
	for range mostAdvances {
		offset := start.Add(move.Scale(hit.fraction))
		for i := range outline {
			s.shifted[i].start = outline[i].start.Add(offset)
		}
		hit.distance, hit.normal = separation(obstacle, s.shifted, reach+skin)
		if hit.distance <= reach+skin {
			return hit, true
		}
		gap, closing := hit.distance-reach, -move.Dot(hit.normal)
		if gap > float64(closing*(1-hit.fraction)) {
			break
		}
		hit.fraction += gap / closing
	}
	return hit, false
}

// separation returns the distance between two outlines, negative if they overlap, and the direction
// from a to b. Where it is more than enough, it may return any gap that is.
func separation(a, b []edge, enough float64) (distance float64, normal geom.Vec) {
	switch {
	case len(b) == 1:
		_, normal, distance = closestOn(a, b[0].start)
		return distance, normal
	case len(a) == 1:
		_, normal, distance = closestOn(b, a[0].start)
		return distance, normal.Neg()
	default:
		return separatingAxis(a, b, enough)
	}
}

// stepMove returns how far the shape's centre has moved in this step.
func (s *Shape) stepMove() geom.Vec { return s.center.Sub(s.lastCenter) }

func (s *Shape) turned() bool { return !s.centered && s.body.angle != s.body.lastAngle }

// collideInPassing fills an empty manifold if two shapes that are apart now met on their way through the step.
func (m *manifold) collideInPassing(a, b *Shape) {
	move := b.stepMove().Sub(a.stepMove())
	if a.Discrete || b.Discrete || move == (geom.Vec{}) {
		return
	}
	// Shapes that only brush each other do not touch, but those with no inside can do no more than that.
	reach := a.radius + b.radius - 2*skin
	if len(a.edges) < 3 && len(b.edges) < 3 {
		reach = max(reach, 0)
	}
	hit, ok := a.body.space.firstImpact(a.edges, b.edges, move.Neg(), move, reach)
	if !ok {
		return
	}
	// The shapes are tried at the angles that they end with, so an overlap at the start may never have been.
	if hit.fraction == 0 && (a.turned() || b.turned()) && move.Dot(hit.normal) >= 0 {
		return
	}
	// The point is that of one shape which was nearest to the middle of the other, the smaller.
	large, small := a, b
	if square(a.Bounds().Size()) < square(b.Bounds().Size()) {
		large, small = b, a
	}
	back := large.stepMove().Scale(1 - hit.fraction)
	at := large.Nearest(small.lastCenter.Lerp(small.center, hit.fraction).Add(back)).Point.Sub(back)
	m.normal, m.count, m.passing = hit.normal, 1, true
	m.points[0] = point{onA: at, onB: at}
}
