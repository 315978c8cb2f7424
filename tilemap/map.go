// Package tilemap reads levels made in the Tiled editor. This loads one, makes it solid, and draws it:
//
//	level, err := tilemap.Load(os.DirFS("levels"), "cave.tmx")
//	if err != nil {
//		log.Fatal(err)
//	}
//	space := physics.NewSpace()
//	level.AddShapes(space.Ground)
//	for _, coin := range level.Objects("coin") {
//		fmt.Println("a coin at", coin.Center)
//	}
//
//	var c canvas.Canvas
//	c.Begin(640, 360)
//	c.Camera(level.Bounds)
//	level.Draw(&c, 0)
//
// Places are in the world's units, not in Tiled's pixels: a cell is 1 wide, y points up, and the map's
// lower left corner is the origin. Nothing changes a loaded map, so all copies of a scene can share it.
package tilemap

import (
	"image"
	"iter"
	"strings"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/geom"
)

// Map is an orthogonal Tiled map.
type Map struct {
	// Name is the map's file.
	Name string
	// Files lists, in order of name, every file that the map was read from: itself, tile sets, templates and pictures.
	Files []string
	// Bounds holds all the cells.
	Bounds geom.Rect
	// CellPixels is the size of a cell in Tiled. Divide a length in pixels by its X to get units.
	CellPixels image.Point
	// Background is canvas.Transparent if the map has none.
	Background canvas.Color
	// Layers are in the order of drawing. Those of a group take its place.
	Layers []*Layer
	Properties

	rows           int     // as the file gives them; y is 0 below the last
	tiles          []*Tile // those that cells use, from 1
	leftward       bool    // the order in which cells are drawn
	upward         bool
	overhang       float64 // how far a tile's picture can reach beyond its cell
	parallaxOrigin geom.Vec
}

// Layer returns the first layer with a name, in any letter case, or nil.
func (m *Map) Layer(name string) *Layer {
	for _, l := range m.Layers {
		if strings.EqualFold(l.Name, name) {
			return l
		}
	}
	return nil
}

// Objects returns the objects of a class, in any letter case, from all layers.
func (m *Map) Objects(class string) []*Object {
	var found []*Object
	for _, l := range m.Layers {
		for _, o := range l.Objects {
			if strings.EqualFold(o.Class, class) {
				found = append(found, o)
			}
		}
	}
	return found
}

// Object returns the object with an ID, such as a property of type object holds, or nil.
func (m *Map) Object(id int) *Object {
	for _, l := range m.Layers {
		for _, o := range l.Objects {
			if o.ID == id {
				return o
			}
		}
	}
	return nil
}

// toWorld converts a place in Tiled's pixels.
func (m *Map) toWorld(pixels geom.Vec) geom.Vec {
	return m.toUnits(geom.V(pixels.X, float64(m.rows*m.CellPixels.Y)-pixels.Y))
}

func (m *Map) toUnits(pixels geom.Vec) geom.Vec {
	return geom.V(pixels.X/float64(m.CellPixels.X), pixels.Y/float64(m.CellPixels.X))
}

// Layer holds tiles, objects or one picture. It has the offset, tint and properties of its groups too.
type Layer struct {
	Name, Class string
	// Visible says whether Map.Draw draws it. A hidden layer can still be solid.
	Visible bool
	// Tint includes the layer's opacity.
	Tint canvas.Color
	// Objects are in the file's order.
	Objects []*Object
	Properties

	in       *Map
	offset   geom.Vec // in Tiled's pixels
	parallax geom.Vec

	area  image.Rectangle // of the cells, with y down
	cells []uint32        // row by row: a place in in.tiles, and the flips

	drawOrder []*Object

	picture          *canvas.Sprite
	repeatX, repeatY bool
}

// The bits of a cell that flip its tile.
const (
	flipX        = 1 << 31
	flipY        = 1 << 30
	flipDiagonal = 1 << 29
	flips        = 0xf << 28 // the last is for hexagonal maps
)

func (l *Layer) cell(at image.Point) uint32 {
	if !at.In(l.area) {
		return 0
	}
	at = at.Sub(l.area.Min)
	return l.cells[at.Y*l.area.Dx()+at.X]
}

// TileAt returns the tile in the cell that holds a point, or nil.
func (l *Layer) TileAt(p geom.Vec) *Tile { return l.in.tiles[l.cell(l.cellAt(p))&^flips] }

// Tiles yields the middle and the tile of each cell that is not empty, row by row from the top.
func (l *Layer) Tiles() iter.Seq2[geom.Vec, *Tile] {
	return func(yield func(geom.Vec, *Tile) bool) {
		for at, cell := range l.filledCells() {
			middle := geom.V(float64(l.in.CellPixels.X), -float64(l.in.CellPixels.Y)).Scale(0.5)
			if !yield(l.in.toWorld(l.cellCorner(at).Add(middle)), l.in.tiles[cell&^flips]) {
				return
			}
		}
	}
}

func (l *Layer) filledCells() iter.Seq2[image.Point, uint32] {
	return func(yield func(image.Point, uint32) bool) {
		for i, cell := range l.cells {
			if cell != 0 && !yield(l.area.Min.Add(image.Pt(i%l.area.Dx(), i/l.area.Dx())), cell) {
				return
			}
		}
	}
}

// Tile is one tile of a tile set.
type Tile struct {
	// ID is its number in the tile set.
	ID    int
	Class string
	// Animation has one frame if the tile is not animated.
	Animation canvas.Animation
	Properties

	set       *tileSet
	size      geom.Vec  // of its picture, in pixels
	colliders []*Object // in a frame where the picture runs from (-0.5, -0.5) to (0.5, 0.5)
}

// Kind says what an Object is.
type Kind uint8

// The kinds of object. A tile object is a Rectangle with a Tile.
const (
	Rectangle Kind = iota
	Ellipse
	Point
	Polygon
	Polyline
	Text
)

// Object is something placed on an object layer. It has the class and properties of its template and tile too.
type Object struct {
	ID          int
	Name, Class string
	Kind        Kind
	// Center is the middle of its Size, which it has before it is turned by Angle, in radians.
	Center, Size geom.Vec
	Angle        float64
	// Points are the corners of a Polygon or a Polyline, in the world.
	Points []geom.Vec
	// Tile is its picture, or nil.
	Tile *Tile
	// Text is what a Text says. The map does not draw it.
	Text    string
	Visible bool
	Properties

	layer  *Layer       // nil for a tile's collider
	placed placement    // of its tile
	pieces [][]geom.Vec // convex, and together its outline
	bottom float64      // its y in Tiled, by which objects are drawn
}
