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
	// SurfaceVelocity moves the shape's surface, as a conveyor belt's, for friction and for characters.
	// It is in the space's frame, and only its part along the surface counts.
	SurfaceVelocity geom.Vec
	// OneWay makes the shape solid from one side alone: the side that it points to, in the body's frame.
	// With (0, 1), things land on it from above, and pass through it from below and from the sides.
	OneWay geom.Vec
	// Discrete looks for contacts that push nothing, such as a sensor's, only where each step ends.
	// Otherwise they are found all along the way, so that nothing is too fast to be noticed.
	Discrete bool
	// Seams lets the shape catch on the corners of shapes that lie flush, and others on its own.
	// Otherwise such shapes act as one surface.
	Seams bool

	leaf           int32     // 1 + the node of the index that holds it, or below 0 while it is pending
	surfaceContact int32     // 1 + the place of its last in space.surfaceContacts, or 0
	bounds         geom.Rect // unless it is centered
	local          []edge
	localCenter    geom.Vec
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
	corners := boxCorners(width, height)
	return b.AddPolygon(0, corners[:]...)
}

func boxCorners(width, height float64) [4]geom.Vec {
	requirePositive("width", width)
	requirePositive("height", height)
	x, y := width/2, height/2
	return [4]geom.Vec{geom.V(-x, -y), geom.V(x, -y), geom.V(x, y), geom.V(-x, y)}
}

// AddPolygon adds the convex hull of vertices, given in any order in the body's frame, thickened by radius.
func (b *Body) AddPolygon(radius float64, vertices ...geom.Vec) *Shape {
	requireSize("radius", radius)
	if b.removed {
		panic("physics: a shape was added to a removed body")
	}
	s := &Shape{body: b, radius: radius, id: b.space.nextID, loose: nowhere, centered: true}
	s.setOutline(vertices)
	b.space.nextID++
	b.shapes.add(s)
	b.space.shapes.add(s)
	s.index().add(s)
	s.teleport()
	return s
}

// SetRadius changes how far the shape reaches beyond its vertices. Like the two calls below,
// it keeps the shape's contacts and the body's mass and moment, and is safe in a callback.
func (s *Shape) SetRadius(radius float64) {
	requireSize("radius", radius)
	s.radius = radius
	s.measureCore()
	s.teleport()
}

// SetBox makes the shape's vertices those of a rectangle centred on the body.
func (s *Shape) SetBox(width, height float64) {
	corners := boxCorners(width, height)
	s.SetVertices(corners[:]...)
}

// SetVertices replaces the shape's vertices, given in the body's frame:
// a circle's centre, a segment's two ends, or the corners of a polygon.
func (s *Shape) SetVertices(vertices ...geom.Vec) {
	if !s.removed {
		s.setOutline(vertices)
		s.teleport()
	}
}

func (s *Shape) setOutline(vertices []geom.Vec) {
	corners := convexHull(&s.body.space.vertices, vertices)
	n := len(corners)
	if n > cap(s.edges) {
		both := make([]edge, 2*n)
		s.edges, s.local = both[:n:n], both[n:]
	}
	s.countOnBody(-1)
	s.edges, s.local, s.localCenter = s.edges[:n], s.local[:n], geom.Vec{}
	for i, corner := range corners {
		side := corners[(i+1)%n].Sub(corner)
		s.local[i] = edge{corner, side.Unit(), side.Len()}
		s.localCenter = s.localCenter.Add(corner.Scale(1 / float64(n)))
	}
	if n == 1 {
		s.local[0].along = geom.V(1, 0)
	}
	copy(s.edges, s.local)
	s.centered = n == 1 && corners[0] == geom.Vec{}
	s.countOnBody(1)
	s.measureCore()
}

func (s *Shape) measureCore() {
	_, _, inside := closestOn(s.local, s.localCenter)
	s.core = max((s.radius-inside)/2, skin)
}

// countOnBody adds the shape to its body's counts, or with -1 takes it off them.
func (s *Shape) countOnBody(change int32) {
	if !s.centered {
		s.body.turningShapes += change
	}
	if s.localCenter != (geom.Vec{}) {
		s.body.offCenterShapes += change
	}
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
	if s.centered {
		return geom.Rect{Min: s.center, Max: s.center}.Grow(s.radius)
	}
	return s.bounds
}

// Remove takes the shape off its body and ends its contacts. It is safe in a callback, and a second call does nothing.
func (s *Shape) Remove() {
	if s.removed {
		return
	}
	b := s.body
	s.leaveSpace()
	s.countOnBody(-1)
	b.shapes.noteRemoval()
	for { // each OnSeparate may change the list
		i := slices.IndexFunc(b.contacts, func(c *Contact) bool { return c.A == s || c.B == s })
		if i < 0 {
			return
		}
		b.space.end(b.contacts[i])
	}
}

func (s *Shape) leaveSpace() {
	s.removed = true
	s.body.space.shapes.noteRemoval()
	s.index().remove(s)
	s.teleport()
}

// stopsFrom reports whether the shape is solid to what meets it where its outward normal is this.
func (s *Shape) stopsFrom(normal geom.Vec) bool {
	if s.OneWay == (geom.Vec{}) {
		return true
	}
	return s.OneWay.Unit().Rotate(s.body.Heading()).Dot(normal) > oneWayCosine
}

// oneWayCosine lets a one-way shape be a ramp of up to 72 degrees.
const oneWayCosine = 0.3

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
	box, edges := nowhere, s.edges[:len(s.local)]
	for i := range s.local {
		corner := position.Add(s.local[i].start.Rotate(heading))
		edges[i].start, edges[i].along = corner, s.local[i].along.Rotate(heading)
		box = union(box, geom.Rect{Min: corner, Max: corner})
	}
	s.bounds = box.Grow(s.radius)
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
		swept = s.bounds.Grow(skin)
		swept = union(swept, shifted(swept, s.lastCenter.Sub(s.center)))
	}
	if !holds(&s.loose, swept) && !s.removed {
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
