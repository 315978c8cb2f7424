package tilemap

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/geom"
)

// template is an object in a file of its own, from which others take what they do not say themselves.
type template struct {
	object     *element
	sets       []numberedSet
	properties Properties
}

func (r *reader) readObjects(e *element, l *Layer, sets []numberedSet) {
	for _, child := range e.all("object") {
		if r.err != nil {
			return
		}
		o := r.readObject(child, l, sets)
		l.Objects = append(l.Objects, o)
		if o.Tile != nil && o.Visible {
			l.drawOrder = append(l.drawOrder, o)
		}
	}
	if e.text("draworder") != "index" {
		slices.SortStableFunc(l.drawOrder, func(a, b *Object) int { return cmp.Compare(a.bottom, b.bottom) })
	}
}

func (r *reader) readObject(e *element, l *Layer, sets []numberedSet) *Object {
	var fromTemplate Properties
	hasOwnTile := e.has("gid")
	t := r.templateOf(e)
	if t != nil {
		e.template, fromTemplate = t.object, t.properties
		if !hasOwnTile {
			sets = t.sets
		}
	}
	o := r.newObject(e)
	o.layer = l

	id, ok := parseID(cmp.Or(e.text("gid"), "0"))
	if !ok {
		r.fail(e, "gid is %.40q, which is no tile's number", e.text("gid"))
	}
	var anchor, offset geom.Vec
	if id&^flips != 0 {
		o.Tile = r.tile(e, sets, id&^flips)
	}
	if o.Tile != nil {
		o.Class = cmp.Or(o.Class, o.Tile.Class)
		o.Size = geom.V(cmp.Or(o.Size.X, o.Tile.size.X), cmp.Or(o.Size.Y, o.Tile.size.Y))
		anchor, offset = o.Tile.set.anchor, times(o.Tile.set.offset, over(o.Size, o.Tile.size))
		fromTemplate.inherited = &o.Tile.Properties
		r.spend(e, &r.corners, o.Tile.corners(), mostCorners, "corners in its shapes")
	}
	o.Properties = r.properties(e, &fromTemplate)

	r.place(e, o, offset.Sub(times(anchor, o.Size)), func(p geom.Vec) geom.Vec { return l.in.toWorld(p.Add(l.offset)) })
	o.Size = l.in.toUnits(o.Size)
	o.placed = place(o.Center, o.Size, o.Angle, id&(flipX|flipY))
	return o
}

// readCollider reads one of a tile's collision shapes.
func (r *reader) readCollider(e *element, t *Tile) *Object {
	o := r.newObject(e)
	o.Class, o.Properties = cmp.Or(o.Class, t.Class), r.properties(e, &t.Properties)
	r.place(e, o, geom.Vec{}, func(p geom.Vec) geom.Vec { return geom.V(p.X/t.size.X-0.5, 0.5-p.Y/t.size.Y) })
	return o
}

func (r *reader) templateOf(e *element) *template {
	if !e.has("template") {
		return nil
	}
	root := r.document(e, e.text("template"), "template")
	if root == nil {
		return nil
	}
	if r.templates[root] == nil {
		object := cmp.Or(root.first("object"), &element{})
		r.templates[root] = &template{object, r.tileSetsOf(root), r.properties(object, nil)}
	}
	return r.templates[root]
}

// newObject reads all but an object's place. Its Size is still in pixels.
func (r *reader) newObject(e *element) *Object {
	o := &Object{
		ID:      r.whole(e, "id", 0, 0, math.MaxInt32),
		Name:    e.text("name"),
		Class:   e.class(),
		Size:    geom.V(r.number(e, "width", 0), r.number(e, "height", 0)),
		Angle:   float64(-r.number(e, "rotation", 0)*geom.Degree) + 0, // never -0
		Visible: r.flag(e, "visible", true),
	}
	text := e.first("text")
	if text == nil && e.template != nil {
		text = e.template.first("text")
	}
	switch {
	case text != nil:
		o.Kind, o.Text = Text, text.content
	case e.has("polygon"):
		o.Kind = Polygon
	case e.has("polyline"):
		o.Kind = Polyline
	case r.flag(e, "ellipse", false):
		o.Kind = Ellipse
	case r.flag(e, "point", false):
		o.Kind = Point
	}
	return o
}

// place sets an object's centre, points and pieces. Its upper left corner is some pixels from its own place, before it is turned.
func (r *reader) place(e *element, o *Object, corner geom.Vec, fromPixels func(geom.Vec) geom.Vec) {
	origin, heading := geom.V(r.number(e, "x", 0), r.number(e, "y", 0)), geom.Heading(-o.Angle)
	o.bottom = origin.Y
	convert := func(p geom.Vec) geom.Vec { return fromPixels(origin.Add(corner.Add(p).Rotate(heading))) }
	middle := o.Size.Scale(0.5)

	var outline []geom.Vec
	switch o.Kind {
	case Polygon, Polyline:
		outline = r.points(e, e.text("polygon")+" "+e.text("polyline"))
		box := boundsOf(outline)
		middle, o.Size = box.Center(), box.Size()
	case Ellipse:
		for i := range ellipseCorners {
			outline = append(outline, middle.Add(times(middle, geom.Heading(2*math.Pi*float64(i)/ellipseCorners))))
		}
	case Rectangle:
		outline = []geom.Vec{{}, {X: o.Size.X}, o.Size, {Y: o.Size.Y}}
	}
	o.Center = convert(middle)
	for i, p := range outline {
		outline[i] = convert(p)
	}
	if !r.spend(e, &r.corners, len(outline), mostCorners, "corners in its shapes") || o.Size == (geom.Vec{}) || outline == nil {
		return
	}
	switch o.Kind {
	case Polygon:
		o.Points, o.pieces = outline, convexPieces(outline)
	case Polyline:
		o.Points, o.pieces = outline, segmentsOf(outline)
	default:
		o.pieces = [][]geom.Vec{outline}
	}
}

// ellipseCorners is how many the polygon has that stands for an ellipse.
const ellipseCorners = 16

// points reads pairs such as "0,0 16,-8". It returns at least one.
func (r *reader) points(e *element, text string) []geom.Vec {
	var points []geom.Vec
	for pair := range strings.FieldsSeq(text) {
		first, second, _ := strings.Cut(pair, ",")
		x, hasX := parseNumber(first)
		y, hasY := parseNumber(second)
		if !hasX || !hasY || max(math.Abs(x), math.Abs(y)) > furthest {
			r.fail(e, "%.40q is not a point, such as 16,-8", pair)
		}
		if len(points) == longestOutline {
			r.fail(e, "it has more than %d points, which is the limit", longestOutline)
		}
		if r.err != nil {
			break
		}
		points = append(points, geom.V(x, y))
	}
	if points == nil {
		return []geom.Vec{{}}
	}
	return points
}
