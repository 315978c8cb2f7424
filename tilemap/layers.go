package tilemap

import (
	"cmp"
	"image"
	"math"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/geom"
)

func (r *reader) readMap(e *element) *Map {
	orientation := cmp.Or(e.text("orientation"), "orthogonal")
	if !strings.EqualFold(orientation, "orthogonal") {
		r.fail(e, "the map is %.40s; only orthogonal maps can be read", orientation)
	}
	m := &Map{
		CellPixels: image.Pt(r.size(e, "tilewidth", 1), r.size(e, "tileheight", 1)),
		Background: r.color(e, "backgroundcolor", canvas.Transparent),
		Properties: r.properties(e, nil),
		rows:       r.size(e, "height", 0),
		tiles:      []*Tile{nil},
		leftward:   strings.HasPrefix(e.text("renderorder"), "left"),
		upward:     strings.HasSuffix(e.text("renderorder"), "up"),
	}
	m.parallaxOrigin = m.toWorld(geom.V(r.number(e, "parallaxoriginx", 0), r.number(e, "parallaxoriginy", 0)))
	area := image.Rect(0, 0, r.size(e, "width", 0), m.rows)
	r.readLayers(e, &Layer{Visible: true, Tint: canvas.White, in: m, parallax: geom.V(1, 1)}, r.tileSetsOf(e))

	if r.flag(e, "infinite", false) {
		var used image.Rectangle
		for _, l := range m.Layers {
			used = used.Union(l.area)
		}
		area = cmp.Or(used, area)
	}
	corner := func(cell image.Point) geom.Vec {
		return m.toWorld(geom.V(float64(cell.X*m.CellPixels.X), float64(cell.Y*m.CellPixels.Y)))
	}
	low, high := corner(area.Min), corner(area.Max)
	m.Bounds = geom.R(low.X, low.Y, high.X, high.Y)
	for _, t := range m.tiles[1:] {
		reach := m.toUnits(t.size.Add(geom.V(math.Abs(t.set.offset.X), math.Abs(t.set.offset.Y))))
		m.overhang = max(m.overhang, reach.X, reach.Y)
	}
	return m
}

// readLayers adds the layers inside a map or a group to the map.
func (r *reader) readLayers(parent *element, group *Layer, sets []numberedSet) {
	for _, e := range parent.children {
		if r.err != nil || !slices.Contains([]string{"layer", "objectgroup", "imagelayer", "group"}, e.name) {
			continue
		}
		l := r.newLayer(e, group)
		switch e.name {
		case "group":
			r.readLayers(e, l, sets)
			continue
		case "layer":
			r.readCells(e, l, sets)
		case "objectgroup":
			r.readObjects(e, l, sets)
		default:
			l.repeatX, l.repeatY = r.flag(e, "repeatx", false), r.flag(e, "repeaty", false)
			if e.text("image") != "" {
				l.picture = r.picture(e)
			}
		}
		l.in.Layers = append(l.in.Layers, l)
	}
}

func (r *reader) newLayer(e *element, group *Layer) *Layer {
	return &Layer{
		Name:       e.text("name"),
		Class:      e.text("class"),
		Visible:    group.Visible && r.flag(e, "visible", true),
		Tint:       group.Tint.Tint(r.color(e, "tintcolor", canvas.White)).Fade(r.number(e, "opacity", 1)),
		Properties: r.properties(e, &group.Properties),
		in:         group.in,
		offset:     group.offset.Add(geom.V(r.number(e, "offsetx", 0), r.number(e, "offsety", 0))),
		parallax:   times(group.parallax, geom.V(r.number(e, "parallaxx", 1), r.number(e, "parallaxy", 1))),
	}
}
