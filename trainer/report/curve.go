package report

import (
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot/plotter"
)

// maxPoints is about one point for each pixel of a chart's width.
const maxPoints = 300

type point = plotter.XY

// curve has at least one point, and rising steps.
type curve []point

func (c curve) last() point { return c[len(c)-1] }

// thinned replaces neighbours by their mean, leaving at most maxPoints.
func (c curve) thinned() (thin curve) {
	for chunk := range slices.Chunk(c, (len(c)+maxPoints-1)/maxPoints) {
		var sum point
		for _, p := range chunk {
			sum.X += p.X
			sum.Y += p.Y
		}
		thin = append(thin, point{X: sum.X / float64(len(chunk)), Y: sum.Y / float64(len(chunk))})
	}
	return thin
}

// changes keeps the ends, and the points where the value changes.
func (c curve) changes() (kept curve) {
	for i, p := range c {
		if i == 0 || i == len(c)-1 || p.Y != c[i-1].Y {
			kept = append(kept, p)
		}
	}
	return kept
}

// at interpolates the value at a step. Beyond an end it is that end's.
func (c curve) at(step float64) float64 {
	i := sort.Search(len(c), func(i int) bool { return c[i].X >= step })
	if i == 0 || i == len(c) {
		return c[min(i, len(c)-1)].Y
	}
	a, b := c[i-1], c[i]
	return a.Y + (b.Y-a.Y)*(step-a.X)/(b.X-a.X)
}

// band returns the mean, the lowest and the highest of the curves, at the steps
// of the longest. A curve counts only between its ends.
func band(curves []curve) (mean, low, high curve) {
	longest := curves[0]
	for _, c := range curves {
		if c.last().X > longest.last().X {
			longest = c
		}
	}
	for _, p := range longest {
		var values []float64
		for _, c := range curves {
			// Seeds start and stop a few steps apart, which must not pinch the band's ends.
			slack := c.last().X / 50
			if p.X >= c[0].X-slack && p.X <= c.last().X+slack {
				values = append(values, c.at(p.X))
			}
		}
		mean = append(mean, point{X: p.X, Y: floats.Sum(values) / float64(len(values))})
		low = append(low, point{X: p.X, Y: slices.Min(values)})
		high = append(high, point{X: p.X, Y: slices.Max(values)})
	}
	return mean, low, high
}
