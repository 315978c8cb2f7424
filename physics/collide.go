package physics

import (
	"math"

	"github.com/gymkhana/gymkhana/geom"
)

// manifold is where two shapes overlap, if count is above 0. The normal points from the first to the second.
type manifold struct {
	normal  geom.Vec
	points  [2]point
	count   int
	passing bool // the shapes met during the step, and are apart again
}

// collide fills an empty manifold.
func (m *manifold) collide(a, b *Shape) {
	reach := a.radius + b.radius
	switch {
	case len(a.edges) == 1 && len(b.edges) == 1:
		between := b.center.Sub(a.center)
		if square(between) >= reach*reach {
			return
		}
		normal := geom.V(1, 0)
		distance := between.Len()
		if distance > 0 {
			normal = between.Scale(1 / distance)
		}
		m.single(a, b, a.center, b.center, normal)
	case !a.Bounds().Grow(skin).Overlaps(b.Bounds()):
	case len(b.edges) == 1:
		onA, normal, distance := closestOn(a.edges, b.center)
		if distance < reach {
			m.single(a, b, onA, b.center, normal)
		}
	case len(a.edges) == 1:
		onB, normal, distance := closestOn(b.edges, a.center)
		if distance < reach {
			m.single(a, b, a.center, onB, normal.Neg())
		}
	default:
		distance, normal := separatingAxis(a.edges, b.edges, reach)
		if distance <= reach {
			if a.body.kind == Static {
				normal = exitNormal(a, b, normal)
			} else if b.body.kind == Static {
				normal = exitNormal(b, a, normal.Neg()).Neg()
			}
			m.clip(a, b, normal)
		}
	}
}

// exitNormal returns the direction in which a wall should push a shape. That is the shortest way out,
// unless the shape is so deep that its core is held, or the way leads through the wall, as in a corner.
func exitNormal(wall, s *Shape, shortest geom.Vec) geom.Vec {
	_, back, distance := closestOn(wall.edges, s.center)
	if back.Dot(shortest) < 0 || distance < wall.radius+s.core+skin {
		return back
	}
	return shortest
}

// single records one point, given the closest points of the two outlines.
func (m *manifold) single(a, b *Shape, onA, onB, normal geom.Vec) {
	m.normal, m.count = normal, 1
	p := &m.points[0]
	p.onA, p.onB, p.feature = onA.Add(normal.Scale(a.radius)), onB.Sub(normal.Scale(b.radius)), 0
}

// separatingAxis is separation for outlines of two or more corners. The normal is the way that b leaves a soonest.
func separatingAxis(a, b []edge, reach float64) (distance float64, normal geom.Vec) {
	gap, face := maxSeparation(a, b, reach)
	normal = face.outward()
	if gap > reach {
		return gap, normal
	}
	across := b
	otherGap, otherFace := maxSeparation(b, a, reach)
	if otherGap > gap {
		gap, face, normal, across = otherGap, otherFace, otherFace.outward().Neg(), a
	}
	if gap > reach || gap < -tiny || face.liesUnder(across, gap) {
		return gap, normal
	}
	// The outlines are apart or in line, so corners may be nearer to each other than faces tell.
	link := shortestLink(a, b)
	reverse := shortestLink(b, a)
	if square(reverse) < square(link) {
		link = reverse.Neg()
	}
	distance = link.Len()
	if distance > max(gap, 0)+tiny {
		return distance, link.Scale(1 / distance)
	}
	return gap, normal
}

// maxSeparation returns the face of a that b is furthest beyond, or the first that it is beyond by more than enough.
func maxSeparation(a, b []edge, enough float64) (gap float64, face *edge) {
	gap, face = math.Inf(-1), &a[0]
	for i := range a {
		start, outward, lowest := a[i].start, a[i].outward(), math.Inf(1)
		for j := range b {
			height := b[j].start.Sub(start).Dot(outward)
			if height < lowest {
				lowest = height
			}
		}
		if lowest > gap {
			gap, face = lowest, &a[i]
			if gap > enough {
				break
			}
		}
	}
	return gap, face
}

// liesUnder reports whether a corner of an outline is straight above the edge, at no more than some height.
func (e *edge) liesUnder(outline []edge, height float64) bool {
	for i := range outline {
		to := outline[i].start.Sub(e.start)
		along := to.Dot(e.along)
		if along >= 0 && along <= e.length && to.Dot(e.outward()) <= height {
			return true
		}
	}
	return false
}

// shortestLink returns the shortest vector from an edge of a to a corner of b.
func shortestLink(a, b []edge) geom.Vec {
	shortest := geom.V(math.Inf(1), 0)
	for i := range a {
		for j := range b {
			link := b[j].start.Sub(a[i].closest(b[j].start))
			if square(link) < square(shortest) {
				shortest = link
			}
		}
	}
	return shortest
}

// clip records the ends of the stretch where the facing edges of two shapes lie across from each other.
func (m *manifold) clip(a, b *Shape, normal geom.Vec) {
	m.normal = normal
	i, j := facing(a.edges, normal), facing(b.edges, normal.Neg())
	edgeA, edgeB := &a.edges[i], &b.edges[j]
	across := normal.Perp()
	// edgeA runs with across, and edgeB against it.
	low := max(edgeA.start.Dot(across), b.edges[(j+1)%len(b.edges)].start.Dot(across))
	high := min(a.edges[(i+1)%len(a.edges)].start.Dot(across), edgeB.start.Dot(across))
	for end, offset := range [...]float64{low, high} {
		onA := edgeA.at(offset, across, normal).Add(normal.Scale(a.radius))
		onB := edgeB.at(offset, across, normal.Neg()).Sub(normal.Scale(b.radius))
		if onB.Sub(onA).Dot(normal) <= 0 && (m.count == 0 || high-low > tiny) {
			m.points[m.count] = point{onA: onA, onB: onB, feature: (i*len(b.edges)+j)*2 + end}
			m.count++
		}
	}
}

// facing returns, of the two edges at the corner furthest in a direction, the one that faces it best.
func facing(edges []edge, direction geom.Vec) int {
	best, furthest := 0, math.Inf(-1)
	for i := range edges {
		reach := edges[i].start.Dot(direction)
		if reach > furthest {
			best, furthest = i, reach
		}
	}
	before := (best + len(edges) - 1) % len(edges)
	if edges[before].outward().Dot(direction) > edges[best].outward().Dot(direction) {
		return before
	}
	return best
}

// at returns the point of the edge at an offset along an axis. If the edge is square to the axis,
// that is the end further toward front.
func (e *edge) at(offset float64, axis, front geom.Vec) geom.Vec {
	slope := e.along.Dot(axis)
	distance := (offset - e.start.Dot(axis)) / slope
	if math.Abs(slope) < tiny {
		distance = math.Copysign(e.length, e.along.Dot(front))
	}
	return e.start.Add(e.along.Scale(clamp(distance, 0, e.length)))
}
