package physics

import (
	"math"
	"slices"

	"github.com/gymkhana/gymkhana/geom"
)

// Shape is the outline of part of a body: a point, a segment or a convex polygon, thickened by a radius.
// Its fields may change at any time.
type Shape struct {
	body               *Body
	center, lastCenter geom.Vec // in the space, now and at the start of the step
	radius             float64
	core               float64   // radius of the circle about center that nothing solid may enter
	loose              geom.Rect // holds all that the shape swept in this step, with room to spare
	edges              []edge    // in the space, anticlockwise; a circle has one, of length 0
	id                 uint64    // orders shapes by age
	centered           bool      // a circle on its body's position, which turning does not move
	moved, removed     bool

	// Sensor shapes report their contacts but push nothing.
	Sensor bool
	// Filter says what the shape can touch.
	Filter Filter
	// Elasticity is 0 for no bounce and 1 for a full one. A contact multiplies those of its shapes.
	Elasticity float64
	// Friction is Coulomb's coefficient. A contact multiplies those of its shapes.
	Friction float64
	// Tag names what the shape is, for callbacks and sensors.
	Tag string

	leaf        int32 // 1 + the node of the index that holds it, or 0
	local       []edge
	localCenter geom.Vec
}

// edge runs from start for a length, along a unit vector.
type edge struct {
	start, along geom.Vec
	length       float64
}

func (e *edge) outward() geom.Vec { return geom.Vec{X: e.along.Y, Y: -e.along.X} }

func (e *edge) closest(p geom.Vec) geom.Vec {
	return e.start.Add(e.along.Scale(clamp(p.Sub(e.start).Dot(e.along), 0, e.length)))
}

// Filter limits which shapes touch, and which a query finds. The zero Filter accepts everything.
type Filter struct {
	// Group keeps apart shapes that share it, such as the limbs of one creature. 0 is no group.
	Group uint32
	// Categories has a bit for each category that the shape is in. 0 means all of them.
	Categories uint32
	// Mask has a bit for each category that it touches; both sides must agree. 0 means all of them.
	Mask uint32
}

func (f Filter) rejects(g Filter) bool {
	return f.Group != 0 && f.Group == g.Group || disjoint(f.Categories, g.Mask) || disjoint(g.Categories, f.Mask)
}

func disjoint(a, b uint32) bool { return a != 0 && b != 0 && a&b == 0 }

// AddCircle adds a circle whose centre is at offset in the body's frame.
func (b *Body) AddCircle(radius float64, offset geom.Vec) *Shape { return b.AddPolygon(radius, offset) }

// AddSegment adds the line between two points of the body's frame, thickened by radius, which may be 0.
func (b *Body) AddSegment(from, to geom.Vec, radius float64) *Shape {
	return b.AddPolygon(radius, from, to)
}

// AddBox adds a rectangle centred on the body.
func (b *Body) AddBox(width, height float64) *Shape {
	requirePositive("width", width)
	requirePositive("height", height)
	x, y := width/2, height/2
	return b.AddPolygon(0, geom.V(-x, -y), geom.V(x, -y), geom.V(x, y), geom.V(-x, y))
}

// AddPolygon adds the convex hull of vertices, given in any order in the body's frame, thickened by radius.
func (b *Body) AddPolygon(radius float64, vertices ...geom.Vec) *Shape {
	requireSize("radius", radius)
	if b.removed {
		panic("physics: a shape was added to a removed body")
	}
	corners := convexHull(vertices)
	n := len(corners)
	edges := make([]edge, 2*n)
	s := &Shape{body: b, radius: radius, edges: edges[:n], local: edges[n:], id: b.space.nextID, loose: nowhere}
	for i, corner := range corners {
		side := corners[(i+1)%n].Sub(corner)
		s.local[i] = edge{corner, side.Unit(), side.Len()}
		s.localCenter = s.localCenter.Add(corner.Scale(1 / float64(n)))
	}
	if n == 1 {
		s.local[0].along = geom.V(1, 0)
	}
	copy(s.edges, s.local)
	_, _, inside := closestOn(s.local, s.localCenter)
	s.core = max((radius-inside)/2, skin)
	s.centered = n == 1 && corners[0] == geom.Vec{}

	b.turnsShapes = b.turnsShapes || !s.centered
	b.offCenter = b.offCenter || s.localCenter != geom.Vec{}
	b.shapes = append(b.shapes, s)
	b.space.nextID++
	b.space.shapes = append(b.space.shapes, s)
	b.space.index.add(s)
	s.teleport()
	return s
}

// Body returns the body that carries the shape.
func (s *Shape) Body() *Body { return s.body }

// Radius returns how far the shape reaches beyond its vertices.
func (s *Shape) Radius() float64 { return s.radius }

// AppendVertices appends the shape's vertices in the space's frame: a circle's centre,
// a segment's two ends, or a polygon's corners in order of growing angle.
func (s *Shape) AppendVertices(vertices []geom.Vec) []geom.Vec {
	for i := range s.edges {
		vertices = append(vertices, s.edges[i].start)
	}
	return vertices
}

// Bounds returns the smallest upright rectangle that holds the shape.
func (s *Shape) Bounds() geom.Rect {
	box := nowhere
	for i := range s.edges {
		box = union(box, geom.Rect{Min: s.edges[i].start, Max: s.edges[i].start})
	}
	return box.Grow(s.radius)
}

// Remove takes the shape off its body and ends its contacts. It is safe in a callback.
func (s *Shape) Remove() {
	b := s.body
	s.removed, b.space.hasRemoved = true, true
	b.shapes = slices.DeleteFunc(slices.Clone(b.shapes), func(other *Shape) bool { return other == s })
	s.teleport()
	for _, c := range slices.Clone(b.contacts) {
		if c.A == s || c.B == s {
			b.space.end(c)
		}
	}
}

func (s *Shape) absent() bool { return s.removed || s.body.disabled }

// transform brings the shape to its body's pose.
func (s *Shape) transform() {
	position := s.body.position
	if s.centered {
		s.center, s.edges[0].start = position, position
		return
	}
	heading := s.body.Heading()
	s.center = position.Add(s.localCenter.Rotate(heading))
	for i := range s.local {
		s.edges[i].start = position.Add(s.local[i].start.Rotate(heading))
		s.edges[i].along = s.local[i].along.Rotate(heading)
	}
}

// place follows the body during a step, and keeps the path from lastCenter inside the loose box.
func (s *Shape) place() {
	var swept geom.Rect
	if s.centered { // its start is in the box already
		p := s.body.position
		s.center, s.edges[0].start = p, p
		swept = geom.Rect{Min: p, Max: p}.Grow(s.radius + skin)
	} else {
		s.transform()
		swept = s.Bounds().Grow(skin)
		swept = union(swept, shifted(swept, s.lastCenter.Sub(s.center)))
	}
	if !holds(&s.loose, swept) {
		s.loosen()
	}
}

// teleport follows the body between steps.
func (s *Shape) teleport() {
	s.transform()
	s.lastCenter = s.center
	if s.absent() {
		s.setLoose(nowhere)
	} else {
		s.loosen()
	}
}

// closestOn returns the point of an outline closest to p, the outward normal there,
// and the distance to it, which is negative inside a polygon.
func closestOn(edges []edge, p geom.Vec) (point, normal geom.Vec, distance float64) {
	nearest := &edges[0]
	point = nearest.closest(p)
	if len(edges) > 2 {
		least, height, face := math.Inf(1), math.Inf(-1), nearest
		for i := range edges {
			e := &edges[i]
			h := p.Sub(e.start).Dot(e.outward())
			if h > height {
				height, face = h, e
			}
			if h > 0 {
				q := e.closest(p)
				if square(p.Sub(q)) < least {
					least, point, nearest = square(p.Sub(q)), q, e
				}
			}
		}
		if height <= 0 {
			return p.Sub(face.outward().Scale(height)), face.outward(), height
		}
	}
	away := p.Sub(point)
	distance = away.Len()
	if distance < tiny {
		return point, nearest.outward(), distance
	}
	return point, away.Scale(1 / distance), distance
}
