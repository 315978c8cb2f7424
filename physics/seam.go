package physics

import (
	"math"

	"github.com/gymkhana/gymkhana/geom"
)

// A shape that slides along a row of tiles is sunk a little into them, so it meets the side of the next
// tile, which the tile before hides. Such a ghost contact is found by looking at the other shapes that the
// slider touches. It then gets the normal of the surface that the shapes make together.
// Nothing is worked out in advance, so shapes may come, go and move.

// surfaceContact is a contact with a shape, the wall, that may be one part of a larger surface.
type surfaceContact struct {
	*Contact
	wall, slider *Shape
	previous     int32 // 1 + the place of the slider's previous surfaceContact, or 0
	ghost        bool
}

// outward returns the contact's normal, out of the wall.
func (c *surfaceContact) outward() geom.Vec {
	if c.wall == c.A {
		return c.Normal
	}
	return c.Normal.Neg()
}

// onWall returns the wall's side of a point of the contact.
func (c *surfaceContact) onWall(i int) geom.Vec {
	if c.wall == c.A {
		return c.points[i].onA
	}
	return c.points[i].onB
}

// deep reports whether the wall's surface may lie beyond the far side of the slider,
// so that a shape could cover it there without touching the slider.
func (c *surfaceContact) deep() bool {
	_, first := c.Point(0)
	_, last := c.Point(c.count - 1)
	return max(first, last) > 3*c.slider.core
}

// joins reports whether a shape can be one part of a larger surface.
func (s *Shape) joins() bool {
	return !s.Seams && (s.body.kind != Dynamic || s.body.shapes.count() > 1)
}

// joined reports whether two such shapes can be parts of the same surface.
func joined(a, b *Shape) bool {
	return a.body == b.body || a.body.kind != Dynamic && b.body.kind != Dynamic
}

// smoothSeams mends this step's ghost contacts.
func (s *Space) smoothSeams() {
	all := s.surfaceContacts[:0]
	add := func(c *Contact, wall, slider *Shape) {
		all = append(all, surfaceContact{Contact: c, wall: wall, slider: slider, previous: slider.surfaceContact})
		slider.surfaceContact = int32(len(all))
	}
	for _, c := range s.contacts {
		if c.A.Sensor || c.B.Sensor || c.passing || c.touching && c.ignored {
			continue
		}
		if c.A.body.kind != Dynamic && c.B.body.kind != Dynamic {
			continue
		}
		if c.A.joins() && !c.B.Seams {
			add(c, c.A, c.B)
		}
		if c.B.joins() && !c.A.Seams {
			add(c, c.B, c.A)
		}
	}
	s.surfaceContacts = all

	for i := len(all) - 1; i >= 0; i-- {
		slider := all[i].slider
		if slider.surfaceContact == 0 {
			continue
		}
		slider.surfaceContact = 0
		if all[i].previous == 0 && !all[i].deep() {
			continue
		}
		s.seam.contacts, s.seam.tolerance = s.seam.contacts[:0], s.flushTolerance()
		for next := int32(i + 1); next != 0; next = all[next-1].previous {
			s.seam.contacts = append(s.seam.contacts, all[next-1])
		}
		s.seam.smooth()
	}
}

// flushTolerance is the widest gap, or the highest step, between shapes that lie flush.
func (s *Space) flushTolerance() float64 { return skin + s.Slop/10 }

// shieldedFrom reports whether the shape rests on a surface that a wall is part of or lies behind,
// and that faces another way than a normal of that wall.
func (s *Shape) shieldedFrom(wall *Shape, normal geom.Vec) bool {
	for _, c := range s.body.contacts {
		held := surfaceContact{Contact: c, wall: c.Other(s.body)}
		if held.wall.Sensor || c.ignored || !joined(held.wall, wall) || held.outward().Dot(normal) > sameSide {
			continue
		}
		if wall.support(held.outward()) <= held.wall.support(held.outward())+s.body.space.flushTolerance() {
			return true
		}
	}
	return false
}

// seam holds the surface contacts of one slider.
type seam struct {
	contacts  []surfaceContact
	walls     []*Shape // that may cover theirs
	tolerance float64
}

func (s *seam) smooth() {
	s.walls = s.walls[:0]
	for i := range s.contacts {
		c := &s.contacts[i]
		s.walls = append(s.walls, c.wall)
		if c.deep() {
			around := geom.R(c.onWall(0).X, c.onWall(0).Y, c.onWall(c.count-1).X, c.onWall(c.count-1).Y)
			s.walls = append(s.walls, c.wall.body.space.candidates(around.Grow(s.tolerance), c.slider.Filter)...)
		}
	}
	if len(s.walls) == len(s.contacts) && s.agree() {
		return
	}
	for i := range s.contacts {
		c := &s.contacts[i]
		c.ghost = s.hidden(c)
	}
	for mended := true; mended; { // one that is mended may show the way for another
		mended = false
		for i := range s.contacts {
			c := &s.contacts[i]
			if c.ghost && s.mend(c) {
				c.ghost, mended = false, true
			}
		}
	}
}

// agree reports whether all the contacts have one normal, as they nearly always do.
func (s *seam) agree() bool {
	for i := range s.contacts[1:] {
		if s.contacts[i].outward() != s.contacts[i+1].outward() {
			return false
		}
	}
	return true
}

// hidden reports whether other walls cover the part of c's wall that gave its normal: a face, or the foremost corner.
func (s *seam) hidden(c *surfaceContact) bool {
	normal := c.outward()
	height := c.wall.support(normal)
	first, last := c.onWall(0), c.onWall(c.count-1)
	lead := first.Sub(last).Dot(normal)
	return (lead < -skin || s.covered(c, first, normal, height+skin)) && (lead > skin || s.covered(c, last, normal, height+skin))
}

// covered reports whether another wall holds a point, and reaches above a height along a normal.
func (s *seam) covered(c *surfaceContact, at, normal geom.Vec, height float64) bool {
	for _, other := range s.walls {
		if other == c.wall || other.body == c.slider.body || !other.joins() || !joined(other, c.wall) {
			continue
		}
		// What may be passed through hides nothing that may not.
		if other.Sensor || other.OneWay != (geom.Vec{}) && other.OneWay != c.wall.OneWay {
			continue
		}
		if other.support(normal) > height && other.Nearest(at).Distance <= s.tolerance {
			return true
		}
	}
	return false
}

// mend gives a ghost contact the true normal that leads out of its wall soonest, and reports whether there is one.
func (s *seam) mend(c *surfaceContact) bool {
	var best geom.Vec
	least := math.Inf(1)
	depthAlong := func(normal geom.Vec) float64 { return c.wall.support(normal) + c.slider.support(normal.Neg()) }

	// That of a true contact will do, if this wall is level with that one or behind it.
	for i := range s.contacts {
		other := &s.contacts[i]
		normal := other.outward()
		if other.ghost || !joined(other.wall, c.wall) || c.wall.support(normal) > other.wall.support(normal)+s.tolerance {
			continue
		}
		if depthAlong(normal) < least {
			best, least = normal, depthAlong(normal)
		}
	}
	for i := range c.wall.edges {
		normal := c.wall.edges[i].outward()
		if depthAlong(normal) < least && s.continuesSurface(c, &c.wall.edges[i]) {
			best, least = normal, depthAlong(normal)
		}
	}
	if math.IsInf(least, 1) {
		return false
	}
	m := c.manifoldAlong(best)
	if m.count == 0 { // the slider is not over this wall yet
		c.Normal, c.idle = m.normal, true
	} else {
		c.Normal, c.points, c.count = m.normal, m.points, m.count
	}
	return true
}

// continuesSurface reports whether a face of c's wall starts at a seam, and lies open toward the slider.
func (s *seam) continuesSurface(c *surfaceContact, face *edge) bool {
	normal := face.outward()
	if face.length == 0 || c.slider.center.Sub(face.start).Dot(normal) <= c.wall.radius {
		return false
	}
	corner, inward := face.start.Add(normal.Scale(c.wall.radius)), face.along
	if c.onWall(0).Sub(corner).Dot(face.along) > face.length/2 {
		corner, inward = corner.Add(face.along.Scale(face.length)), inward.Neg()
	}
	anyHeight := math.Inf(-1)
	// A segment covers only the very start of a face, and a wedge leaves that open.
	for _, distance := range [...]float64{s.tolerance / 2, min(face.length/2, 10*s.tolerance)} {
		if s.covered(c, corner.Add(inward.Scale(distance)).Add(normal.Scale(2*s.tolerance)), normal, anyHeight) {
			return false
		}
	}
	return s.covered(c, corner, normal, anyHeight)
}

// manifoldAlong returns where the shapes overlap along a normal out of the wall.
func (c *surfaceContact) manifoldAlong(normal geom.Vec) manifold {
	if c.wall != c.A {
		normal = normal.Neg()
	}
	var m manifold
	m.clip(c.A, c.B, normal)
	return m
}

// support returns how far the shape reaches along a unit vector, from the space's origin.
func (s *Shape) support(direction geom.Vec) float64 {
	furthest := math.Inf(-1)
	for i := range s.edges {
		reach := s.edges[i].start.Dot(direction)
		if reach > furthest {
			furthest = reach
		}
	}
	return furthest + s.radius
}
