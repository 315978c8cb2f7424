package sensors

import (
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/physics"
)

// Geometry is what [Rays] see in a game that has no physics.Space. Their Look fills it anew for each observation.
type Geometry struct {
	space *physics.Space
	eye   *physics.Body
	pool  []*physics.Shape // each on a body of its own
	used  int
}

// From puts the rays at a place, with the middle one at an angle in radians.
func (g *Geometry) From(at geom.Vec, angle float64) {
	g.eye.SetPosition(at)
	g.eye.SetAngle(angle)
}

// Rect adds an upright rectangle.
func (g *Geometry) Rect(tag string, r geom.Rect) {
	g.add(tag, 0, r.Min, geom.V(r.Max.X, r.Min.Y), r.Max, geom.V(r.Min.X, r.Max.Y))
}

// Circle adds a disc.
func (g *Geometry) Circle(tag string, center geom.Vec, radius float64) { g.add(tag, radius, center) }

// Polygon adds the convex hull of some corners. With two it is a line.
func (g *Geometry) Polygon(tag string, corners ...geom.Vec) { g.add(tag, 0, corners...) }

func (g *Geometry) add(tag string, radius float64, corners ...geom.Vec) {
	if g.used == len(g.pool) {
		g.pool = append(g.pool, g.space.AddStaticBody().AddPolygon(radius, corners...))
	}
	shape := g.pool[g.used]
	g.used++
	shape.Tag = tag
	shape.SetVertices(corners...)
	if shape.Radius() != radius {
		shape.SetRadius(radius)
	}
	shape.Body().SetEnabled(true)
}

// fill lets look describe the game, and returns the body that the rays start from.
func (g *Geometry) fill(look func(*Geometry)) *physics.Body {
	if g.space == nil {
		g.space = physics.NewSpace()
		g.eye = g.space.AddStaticBody()
	}
	g.used = 0
	g.From(geom.Vec{}, 0)
	look(g)
	for _, spare := range g.pool[g.used:] {
		spare.Body().SetEnabled(false)
	}
	return g.eye
}
