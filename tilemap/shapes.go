package tilemap

import (
	"cmp"
	"math"
	"slices"

	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/physics"
)

// The properties that AddShapes obeys.
const (
	solidKey      = "solid"
	sensorKey     = "sensor"
	oneWayKey     = "one_way"
	frictionKey   = "friction"
	elasticityKey = "elasticity"
)

// AddShapes gives a body a shape for all that is solid in the map, and returns the shapes. Solid is whatever has
// the property solid, itself or through its layer, and any cell whose tile has collision shapes. Neighbouring
// cells of one class and the same properties are merged into as few rectangles as their rows allow.
//
// A shape's Tag is the class of its collision shape, tile or object, or else its layer's name. The properties
// sensor, one_way, friction and elasticity set its fields. The shapes lie where the map shows them, wherever the body is.
func (m *Map) AddShapes(body *physics.Body) []*physics.Shape {
	b := builder{body: body}
	for _, l := range m.Layers {
		b.addLayer(l, false)
	}
	return b.finish()
}

// AddShapes is Map.AddShapes for one layer, in which all is solid unless its property solid is false.
func (l *Layer) AddShapes(body *physics.Body) []*physics.Shape {
	b := builder{body: body}
	b.addLayer(l, true)
	return b.finish()
}

// AddShapes is Map.AddShapes for one object, solid or not. Put a body that will move at the object's Center first.
func (o *Object) AddShapes(body *physics.Body) []*physics.Shape {
	b := builder{body: body}
	b.addObject(o)
	return b.finish()
}

// material is what shapes must share to be merged.
type material struct {
	tag                  string
	sensor, oneWay       bool
	friction, elasticity float64
}

// materialOf reads a thing's properties, and its layer's for those that it lacks.
func materialOf(class string, own *Properties, l *Layer) material {
	return material{
		tag:        cmp.Or(class, l.Class, l.Name),
		sensor:     own.Bool(sensorKey, l.Bool(sensorKey, false)),
		oneWay:     own.Bool(oneWayKey, l.Bool(oneWayKey, false)),
		friction:   own.Number(frictionKey, l.Number(frictionKey, 1)),
		elasticity: own.Number(elasticityKey, l.Number(elasticityKey, 0)),
	}
}

// builder adds shapes to a body. It holds back upright rectangles, to merge them.
type builder struct {
	body      *physics.Body
	shapes    []*physics.Shape
	boxes     []box
	materials []material
	numbers   map[material]int // places in materials
	corners   []geom.Vec       // scratch
}

type box struct {
	geom.Rect
	material int
}

// part is one convex piece of a tile, in the frame of its colliders.
type part struct {
	corners  []geom.Vec
	material int
}

var wholeTile = []geom.Vec{{X: -0.5, Y: -0.5}, {X: 0.5, Y: -0.5}, {X: 0.5, Y: 0.5}, {X: -0.5, Y: 0.5}}

// corners counts those of the tile's colliders.
func (t *Tile) corners() int {
	count := 0
	for _, o := range t.colliders {
		count++
		for _, piece := range o.pieces {
			count += len(piece)
		}
	}
	return count
}

func (b *builder) number(m material) int {
	if _, ok := b.numbers[m]; !ok {
		if b.numbers == nil {
			b.numbers = map[material]int{}
		}
		b.numbers[m], b.materials = len(b.materials), append(b.materials, m)
	}
	return b.numbers[m]
}

func (b *builder) addLayer(l *Layer, solid bool) {
	parts := map[*Tile][]part{}
	for at, cell := range l.filledCells() {
		tile := l.in.tiles[cell&^flips]
		if _, ok := parts[tile]; !ok {
			parts[tile] = b.partsOf(tile, l, solid)
		}
		for _, p := range parts[tile] {
			b.addPlaced(p, l.placeCell(at, cell))
		}
	}
	for _, o := range l.Objects {
		if o.Bool(solidKey, l.Bool(solidKey, solid)) {
			b.addObject(o)
		}
	}
}

// partsOf returns the solid parts of a tile in a layer.
func (b *builder) partsOf(t *Tile, l *Layer, solid bool) []part {
	if t.colliders == nil && t.Bool(solidKey, l.Bool(solidKey, solid)) {
		return []part{{wholeTile, b.number(materialOf(t.Class, &t.Properties, l))}}
	}
	var parts []part
	for _, o := range t.colliders {
		for _, piece := range o.pieces {
			if o.Bool(solidKey, l.Bool(solidKey, true)) {
				parts = append(parts, part{piece, b.number(materialOf(o.Class, &o.Properties, l))})
			}
		}
	}
	return parts
}

func (b *builder) addObject(o *Object) {
	material := b.number(materialOf(o.Class, &o.Properties, o.layer))
	switch {
	case o.Tile != nil && o.Tile.colliders != nil:
		for _, collider := range o.Tile.colliders {
			for _, piece := range collider.pieces {
				b.addPlaced(part{piece, material}, o.placed)
			}
		}
	case o.Kind == Ellipse && o.Size.X == o.Size.Y && o.Size.X > 0:
		b.addShape(material, o.Size.X/2, append(b.corners[:0], o.Center))
	default:
		for _, piece := range o.pieces {
			b.addPolygon(material, append(b.corners[:0], piece...))
		}
	}
}

func (b *builder) addPlaced(p part, at placement) {
	heading := geom.Heading(at.angle)
	b.corners = b.corners[:0]
	for _, corner := range p.corners {
		b.corners = append(b.corners, at.center.Add(times(corner, at.size).Rotate(heading)))
	}
	b.addPolygon(p.material, b.corners)
}

// addPolygon may change corners.
func (b *builder) addPolygon(material int, corners []geom.Vec) {
	const grid = 1 << 20 // rounding to it makes edges that should meet do so exactly
	for i, p := range corners {
		corners[i] = geom.V(math.Round(p.X*grid)/grid, math.Round(p.Y*grid)/grid)
	}
	if !isUprightRectangle(corners) {
		b.addShape(material, 0, corners)
		return
	}
	next := box{boundsOf(corners), material}
	if len(b.boxes) == 0 || !b.boxes[len(b.boxes)-1].absorb(next) {
		b.boxes = append(b.boxes, next)
	}
}

func isUprightRectangle(corners []geom.Vec) bool {
	r := boundsOf(corners)
	return len(corners) == 4 && slices.Contains(corners, r.Min) && slices.Contains(corners, r.Max) &&
		slices.Contains(corners, geom.V(r.Min.X, r.Max.Y)) && slices.Contains(corners, geom.V(r.Max.X, r.Min.Y))
}

// addShape may change corners.
func (b *builder) addShape(material int, radius float64, corners []geom.Vec) {
	for i, p := range corners {
		corners[i] = b.body.ToLocal(p)
	}
	m, shape := b.materials[material], b.body.AddPolygon(radius, corners...)
	shape.Tag, shape.Sensor, shape.Friction, shape.Elasticity = m.tag, m.sensor, m.friction, m.elasticity
	if m.oneWay {
		shape.OneWay = geom.V(0, 1).Unrotate(b.body.Heading())
	}
	b.shapes = append(b.shapes, shape)
}

// absorb grows the box by one that carries it on to the right, and reports whether it could.
func (b *box) absorb(next box) bool {
	if b.material != next.material || b.Min.Y != next.Min.Y || b.Max.Y != next.Max.Y || next.Min.X < b.Min.X || next.Min.X > b.Max.X {
		return false
	}
	b.Max.X = max(b.Max.X, next.Max.X)
	return true
}

// finish merges the boxes along rows, then along columns, and adds them.
func (b *builder) finish() []*physics.Shape {
	for _, alongColumns := range [...]bool{false, true} {
		slices.SortFunc(b.boxes, func(p, q box) int {
			return cmp.Or(cmp.Compare(p.material, q.material), cmp.Compare(p.Min.Y, q.Min.Y), cmp.Compare(p.Max.Y, q.Max.Y),
				cmp.Compare(p.Min.X, q.Min.X), cmp.Compare(p.Max.X, q.Max.X))
		})
		merged := b.boxes[:0]
		for _, next := range b.boxes {
			stacked := alongColumns && b.materials[next.material].oneWay // each is a platform of its own
			if len(merged) == 0 || stacked || !merged[len(merged)-1].absorb(next) {
				merged = append(merged, next)
			}
		}
		for i, r := range merged { // so that the next round sees columns as rows, and the last puts them back
			merged[i].Rect = geom.R(r.Min.Y, r.Min.X, r.Max.Y, r.Max.X)
		}
		b.boxes = merged
	}
	for _, r := range b.boxes {
		b.addShape(r.material, 0, append(b.corners[:0], r.Min, geom.V(r.Max.X, r.Min.Y), r.Max, geom.V(r.Min.X, r.Max.Y)))
	}
	return b.shapes
}
