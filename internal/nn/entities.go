package nn

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/gymkhana/gymkhana/internal/kernel"
)

// entities embeds each present row with two dense layers, scores it once for
// each head, and pools the embeddings by the softmax of those scores. The cost
// is linear in the rows; attention between rows would be quadratic.
type entities struct {
	Attention
	rows, cols int
	embed      [2]*dense
	score      *dense
}

// Limits on Attention.
const (
	maxHeads = 64
	maxPairs = 64
)

// bearingEpsilon keeps the direction of a zero vector at zero.
const bearingEpsilon = 1e-8

func (n *Net) addEntities(name string, in *Input, activation kernel.Activation) (*entities, error) {
	if len(in.Shape) != 2 {
		return nil, fmt.Errorf("entities need a shape [rows, columns], not %v", in.Shape)
	}
	e := &entities{Attention: in.Attention, rows: in.Shape[0], cols: in.Shape[1]}
	e.Width = cmp.Or(e.Width, 32)
	e.Heads = cmp.Or(e.Heads, 4)
	if err := e.check(); err != nil {
		return nil, err
	}
	features := e.cols + e.observerCols() + len(e.Types)
	for _, pair := range e.Rotate {
		features += 2
		if pair.Bearing {
			features += 2
		}
	}
	e.embed[0] = n.addDense(name+".embed.0", features, e.Width, activation)
	e.embed[0].readsInput = true
	e.embed[1] = n.addDense(name+".embed.1", e.Width, e.Width, activation)
	e.score = n.addWeights(name+".score", e.Width, e.Heads) // a bias would cancel in the softmax
	e.score.narrow = e.Heads <= maxNarrow
	e.score.pairable = false
	return e, nil
}

func (e *entities) check() error {
	err := cmp.Or(
		inRange("the embedding's width", e.Width, 1, maxWidth),
		inRange("the number of heads", e.Heads, 1, maxHeads),
		inRange("the number of rotated pairs", len(e.Rotate), 0, maxPairs),
	)
	for i, first := range e.Types {
		least, most := 0, 0
		if i > 0 {
			least, most = e.Types[i-1]+1, e.rows-1
		}
		if err == nil {
			err = inRange(fmt.Sprint("the first row of type ", i), first, least, most)
		}
	}
	if err != nil || len(e.Rotate) == 0 {
		return err
	}
	if !e.Observer {
		return errors.New("rotated pairs need an observer in row 0")
	}
	for _, pair := range append([]Pair{{X: e.Heading[0], Y: e.Heading[1]}}, e.Rotate...) {
		if min(pair.X, pair.Y) < 0 || max(pair.X, pair.Y) >= e.cols || pair.X == pair.Y {
			return fmt.Errorf("a heading or rotated pair has columns %d and %d; it needs two from 0 to %d", pair.X, pair.Y, e.cols-1)
		}
		if !kernel.Finite([]float32{pair.Aspect}) {
			return fmt.Errorf("a rotated pair's aspect is %v", pair.Aspect)
		}
	}
	return nil
}

func (e *entities) observerCols() int {
	if e.Observer {
		return e.cols
	}
	return 0
}

func (e *entities) features() int { return e.Heads*e.Width + e.observerCols() }

// absent reports whether row is all zeros, of either sign, without a branch for each.
func absent(row []float32) bool {
	var bits uint32
	for ; len(row) >= 4; row = row[4:] {
		bits |= math.Float32bits(row[0]) | math.Float32bits(row[1]) | math.Float32bits(row[2]) | math.Float32bits(row[3])
	}
	for _, v := range row {
		bits |= math.Float32bits(v)
	}
	return bits<<1 == 0
}

// writeFeatures writes the features of each present row of x into dst, and counts them.
func (e *entities) writeFeatures(dst kernel.Matrix, x []float32) (count int) {
	cols, kind := e.cols, 0
	observer := x[:e.observerCols()]
	for r := range e.rows {
		row := x[r*cols:][:cols]
		if absent(row) {
			continue
		}
		for kind+1 < len(e.Types) && r >= e.Types[kind+1] {
			kind++
		}
		f := dst.Row(count)
		count++
		f = f[copy(f, row):]
		if len(e.Rotate) > 0 {
			f = e.writeRotated(f, row, observer[e.Heading[0]], observer[e.Heading[1]])
		}
		f = f[copy(f, observer):]
		if len(f) > 0 {
			clear(f)
			f[kind] = 1
		}
	}
	return count
}

// writeRotated starts f with a row's pairs in the frame of a heading, and returns the rest of f.
func (e *entities) writeRotated(f, row []float32, hx, hy float32) []float32 {
	for i := range e.Rotate {
		pair := &e.Rotate[i]
		x, y := row[pair.X], row[pair.Y]
		if pair.Aspect != 0 {
			x *= pair.Aspect
		}
		along, across := x*hx+y*hy, y*hx-x*hy
		f[0], f[1] = along, across
		f = f[2:]
		if pair.Bearing {
			scale := 1 / float32(math.Sqrt(float64(along*along+across*across+bearingEpsilon)))
			f[0], f[1] = along*scale, across*scale
			f = f[2:]
		}
	}
	return f
}
