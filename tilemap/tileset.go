package tilemap

import (
	"cmp"
	"image"
	"slices"
	"sort"
	"strings"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/geom"
)

// tileSet is a sheet of tiles, or a collection of pictures. A tile is made when it is first used.
type tileSet struct {
	sheet           *canvas.Sprite // nil for a collection
	size            image.Point    // of a tile on the sheet
	margin, spacing int
	offset          geom.Vec // of every picture, in pixels
	anchor          geom.Vec // where an object's place is on it, from (0, 0) at its upper left to (1, 1)
	fitsCells       bool     // pictures are drawn at the size of a cell
	Properties

	described map[int]*element
	tiles     map[int]*Tile
}

// numberedSet is a tile set as one map or template numbers it.
type numberedSet struct {
	firstID int
	*tileSet
}

// tileSetsOf returns the tile sets of a map or template, in order of first ID.
func (r *reader) tileSetsOf(parent *element) []numberedSet {
	var sets []numberedSet
	for _, e := range parent.all("tileset") {
		firstID := r.whole(e, "firstgid", 1, 1, 1<<28)
		if e.has("source") {
			e = r.document(e, e.text("source"), "tileset")
		}
		if r.err != nil {
			return nil
		}
		if r.tileSets[e] == nil {
			r.tileSets[e] = r.readTileSet(e)
		}
		sets = append(sets, numberedSet{firstID, r.tileSets[e]})
	}
	slices.SortStableFunc(sets, func(a, b numberedSet) int { return cmp.Compare(a.firstID, b.firstID) })
	return sets
}

func (r *reader) readTileSet(e *element) *tileSet {
	set := &tileSet{described: map[int]*element{}, tiles: map[int]*Tile{}, Properties: r.properties(e, nil)}
	set.anchor, set.fitsCells = anchorOf(e.text("objectalignment")), e.text("tilerendersize") == "grid"
	if e.has("image") {
		set.sheet = r.picture(e)
		set.size = image.Pt(r.size(e, "tilewidth", 1), r.size(e, "tileheight", 1))
		set.margin, set.spacing = r.whole(e, "margin", 0, 0, longestSide), r.whole(e, "spacing", 0, 0, longestSide)
	}
	offset := e.first("tileoffset")
	if offset != nil {
		set.offset = geom.V(r.number(offset, "x", 0), r.number(offset, "y", 0))
	}
	for _, tile := range e.all("tile") {
		set.described[r.whole(tile, "id", 0, 0, 1<<28)] = tile
	}
	return set
}

func anchorOf(alignment string) geom.Vec {
	if alignment == "" || alignment == "unspecified" {
		alignment = "bottomleft"
	}
	side := func(first, last string) float64 {
		switch {
		case strings.Contains(alignment, first):
			return 0
		case strings.Contains(alignment, last):
			return 1
		}
		return 0.5
	}
	return geom.V(side("left", "right"), side("top", "bottom"))
}

// tile returns the tile with a global ID, less its flips, or nil.
func (r *reader) tile(user *element, sets []numberedSet, globalID uint32) *Tile {
	after := sort.Search(len(sets), func(i int) bool { return sets[i].firstID > int(globalID) })
	var tile *Tile
	if after > 0 {
		set := sets[after-1]
		id := int(globalID) - set.firstID
		if set.tiles[id] == nil && r.spend(user, &r.elements, 1, mostElements, "elements") {
			set.tiles[id] = r.readTile(set.tileSet, id)
		}
		tile = set.tiles[id]
	}
	if tile == nil {
		r.fail(user, "it uses tile %d, which none of the tile sets has", globalID)
	}
	return tile
}

func (r *reader) readTile(set *tileSet, id int) *Tile {
	sprite := r.spriteOf(set, id)
	if sprite == nil {
		return nil
	}
	t := &Tile{ID: id, set: set, size: sprite.Size(), Properties: Properties{inherited: &set.Properties}}
	e := cmp.Or(set.described[id], &element{})
	t.Class, t.Properties = e.class(), r.properties(e, &set.Properties)
	for _, frame := range e.all("frame") {
		picture := r.spriteOf(set, r.whole(frame, "tileid", 0, 0, 1<<28))
		if picture == nil {
			r.fail(frame, "the tile set has no tile %s", frame.text("tileid"))
		}
		t.Animation.Frames = append(t.Animation.Frames, picture)
		t.Animation.Seconds = append(t.Animation.Seconds, max(r.number(frame, "duration", 0), 0)/1000)
	}
	if t.Animation.Frames == nil {
		t.Animation.Frames = []*canvas.Sprite{sprite}
	}
	for _, group := range e.all("objectgroup") {
		for _, child := range group.all("object") {
			t.colliders = append(t.colliders, r.readCollider(child, t))
		}
	}
	return t
}

// spriteOf returns the picture of a tile, or nil if the set has no such tile.
func (r *reader) spriteOf(set *tileSet, id int) *canvas.Sprite {
	if set.sheet == nil {
		e := set.described[id]
		if e == nil {
			return nil
		}
		picture := r.picture(e)
		if picture == nil {
			return nil
		}
		read := func(name string, byDefault int) int { return r.whole(e, name, byDefault, 0, longestSide) }
		corner := image.Pt(read("x", 0), read("y", 0))
		return nonEmpty(picture.Part(image.Rectangle{corner, corner.Add(image.Pt(read("width", longestSide), read("height", longestSide)))}))
	}
	step := set.size.Add(image.Pt(set.spacing, set.spacing))
	room := set.sheet.Image().Bounds().Size().Add(image.Pt(set.spacing-set.margin, set.spacing-set.margin))
	columns, rows := room.X/step.X, room.Y/step.Y
	if columns < 1 || id >= columns*rows {
		return nil
	}
	corner := image.Pt(set.margin+id%columns*step.X, set.margin+id/columns*step.Y)
	return set.sheet.Part(image.Rectangle{corner, corner.Add(set.size)})
}

func nonEmpty(s *canvas.Sprite) *canvas.Sprite {
	if s.Image().Bounds().Empty() {
		return nil
	}
	return s
}
