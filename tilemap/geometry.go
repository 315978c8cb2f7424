package tilemap

import (
	"image"
	"math"
	"slices"

	"github.com/gymkhana/gymkhana/geom"
)

func times(v, w geom.Vec) geom.Vec { return geom.V(float64(v.X*w.X), float64(v.Y*w.Y)) }
func over(v, w geom.Vec) geom.Vec  { return geom.V(v.X/w.X, v.Y/w.Y) }

func boundsOf(points []geom.Vec) geom.Rect {
	box := geom.Rect{Min: points[0], Max: points[0]}
	for _, p := range points {
		box = geom.R(min(box.Min.X, p.X), min(box.Min.Y, p.Y), max(box.Max.X, p.X), max(box.Max.Y, p.Y))
	}
	return box
}

// placement is where a tile's picture lies in the world, as a canvas draws sprites: mirrored if its width is negative.
type placement struct {
	center, size geom.Vec
	angle        float64
}

// place turns a tile's flips into a mirroring and a turn.
func place(center, size geom.Vec, angle float64, cell uint32) placement {
	mirrored, upsideDown := cell&flipX != 0, cell&flipY != 0
	if cell&flipDiagonal != 0 {
		mirrored, upsideDown = upsideDown, !mirrored
		angle -= math.Pi / 2
	}
	if upsideDown {
		mirrored = !mirrored
		angle += math.Pi
	}
	if mirrored {
		size.X = -size.X
	}
	return placement{center, size, angle}
}

// cellCorner returns the lower left corner of a cell, in Tiled's pixels.
func (l *Layer) cellCorner(at image.Point) geom.Vec {
	return l.offset.Add(geom.V(float64(at.X*l.in.CellPixels.X), float64((at.Y+1)*l.in.CellPixels.Y)))
}

// cellAt returns the cell that holds a point of the world.
func (l *Layer) cellAt(p geom.Vec) image.Point {
	cell := geom.V(float64(l.in.CellPixels.X), float64(l.in.CellPixels.Y))
	from := p.Sub(l.in.toWorld(l.offset)).Scale(cell.X)
	whole := func(x float64) int { return int(math.Floor(min(max(x, -2*furthest), 2*furthest))) }
	return image.Pt(whole(from.X/cell.X), -1-whole(from.Y/cell.Y))
}

// placeCell places the tile of a cell. One that is larger than the cell stands on its lower left corner.
func (l *Layer) placeCell(at image.Point, cell uint32) placement {
	tile := l.in.tiles[cell&^flips]
	size := tile.size
	if tile.set.fitsCells {
		size = geom.V(float64(l.in.CellPixels.X), float64(l.in.CellPixels.Y))
	}
	toMiddle := geom.V(size.X, -size.Y)
	if cell&flipDiagonal != 0 {
		toMiddle = geom.V(size.Y, -size.X)
	}
	center := l.cellCorner(at).Add(tile.set.offset).Add(toMiddle.Scale(0.5))
	return place(l.in.toWorld(center), l.in.toUnits(size), 0, cell)
}

func segmentsOf(points []geom.Vec) [][]geom.Vec {
	var segments [][]geom.Vec
	for i := range len(points) - 1 {
		segments = append(segments, points[i:i+2])
	}
	return segments
}

// convexPieces returns a polygon whole if it is convex, and otherwise cuts off triangles until it is.
// Of one that crosses itself, some may be left as edges alone.
func convexPieces(polygon []geom.Vec) [][]geom.Vec {
	left := slices.Compact(slices.Clone(polygon))
	if len(left) > 1 && left[0] == left[len(left)-1] {
		left = left[1:]
	}
	var area float64
	for i, p := range left {
		area += p.Sub(left[0]).Cross(left[(i+1)%len(left)].Sub(left[0]))
	}
	if area < 0 {
		slices.Reverse(left)
	}
	corner := func(i int) (a, b, c geom.Vec) {
		n := len(left)
		return left[(i+n-1)%n], left[i%n], left[(i+1)%n]
	}
	convex := func() bool {
		for i := range left {
			if turn(corner(i)) < 0 {
				return false
			}
		}
		return true
	}

	var pieces [][]geom.Vec
	for i := 0; !convex(); {
		tries := 0
		for ; !isEar(left, i%len(left), corner); i++ {
			tries++
			if tries > len(left) {
				return append(pieces, segmentsOf(append(left, left[0]))...)
			}
		}
		i %= len(left)
		a, b, c := corner(i)
		if turn(a, b, c) > 0 {
			pieces = append(pieces, []geom.Vec{a, b, c})
		}
		left = slices.Delete(left, i, i+1)
	}
	return append(pieces, left)
}

// turn is above 0 if the path through three points turns left.
func turn(a, b, c geom.Vec) float64 { return b.Sub(a).Cross(c.Sub(b)) }

// isEar reports whether the triangle at a corner is a part of the polygon.
func isEar(polygon []geom.Vec, i int, corner func(int) (a, b, c geom.Vec)) bool {
	a, b, c := corner(i)
	inside := func(p geom.Vec) bool {
		return p != a && p != b && p != c && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0
	}
	return turn(a, b, c) == 0 || turn(a, b, c) > 0 && !slices.ContainsFunc(polygon, inside)
}
