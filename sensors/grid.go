package sensors

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/physics"
)

// Grid is a square map of the shapes around a body. Its output is an Image with
// a channel for each tag, whose rows run along +Y and columns along +X. A cell
// has a 1 for the tag of the nearest shape within half a cell of its centre.
// Other tags, and Body itself, are not seen.
//
// Do not change the fields after handing the sensor to an agent.
type Grid struct {
	// Name is "grid" if empty.
	Name string
	// Body is at the centre of the map.
	Body *physics.Body
	// Tags are the values of physics.Shape.Tag that the agent sees.
	Tags []string
	// Cells is the number of cells along a side; 20 if zero.
	Cells int
	// CellSize is the width of a cell; 1 if zero.
	CellSize float64
	// Turns makes the map turn with the body, which then faces +X on it.
	Turns bool
	// Filter picks the shapes that are seen, sensor shapes too; the zero value sees all.
	Filter physics.Filter

	shapes  []*physics.Shape
	nearest []float64 // by cell
}

func (g *Grid) cells() int        { return cmp.Or(g.Cells, 20) }
func (g *Grid) cellSize() float64 { return cmp.Or(g.CellSize, 1) }

// Spec describes the output.
func (g *Grid) Spec() Spec {
	return Spec{
		Name: cmp.Or(g.Name, "grid"), Shape: []int{len(g.Tags), g.cells(), g.cells()}, Kind: Image, Frames: 1,
		Detail: fmt.Sprintf("cells of %g, turning %t, tags %s", g.cellSize(), g.Turns, strings.Join(g.Tags, " ")),
	}
}

// Observe draws the map.
func (g *Grid) Observe(dst []float32) {
	if g.nearest == nil {
		g.nearest = make([]float64, g.cells()*g.cells())
	}
	for i := range g.nearest {
		g.nearest[i] = g.cellSize() / 2
	}
	at, reach := g.Body.Position(), float64(float64(g.cells())*g.cellSize()*math.Sqrt2/2)
	g.shapes = g.Body.Space().AppendInBox(g.shapes[:0], geom.Rect{Min: at, Max: at}.Grow(reach), g.Filter)
	for _, shape := range g.shapes {
		tag := slices.Index(g.Tags, shape.Tag)
		if tag >= 0 && shape.Body() != g.Body {
			g.mark(dst, shape, tag)
		}
	}
}

// mark gives a shape those of the cells under its bounds to which it is the nearest so far.
func (g *Grid) mark(dst []float32, shape *physics.Shape, tag int) {
	cells, axis := g.cells(), geom.V(1, 0)
	if g.Turns {
		axis = g.Body.Heading()
	}
	middle, bounds := geom.V(1, 1).Scale(float64(cells-1)/2), shape.Bounds()
	center := bounds.Center().Sub(g.Body.Position()).Unrotate(axis).Scale(1 / g.cellSize()).Add(middle)
	radius := bounds.Size().Len()/(2*g.cellSize()) + 1
	cell := func(at float64) int { return int(min(max(at, 0), float64(cells-1))) }
	for y := cell(center.Y - radius); y <= cell(center.Y+radius); y++ {
		for x := cell(center.X - radius); x <= cell(center.X+radius); x++ {
			place := geom.V(float64(x), float64(y)).Sub(middle).Scale(g.cellSize()).Rotate(axis).Add(g.Body.Position())
			i := y*cells + x
			distance := shape.Nearest(place).Distance
			if distance < g.nearest[i] {
				for channel := range g.Tags {
					dst[channel*len(g.nearest)+i] = Bit(channel == tag)
				}
				g.nearest[i] = distance
			}
		}
	}
}
