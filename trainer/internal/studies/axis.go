package studies

import (
	"math"
	"slices"
	"strconv"

	"github.com/gymkhana/gymkhana/geom"
)

// axis is a setting that varies: over its Choices, or else from Min to Max.
// A place on it is a number from 0 to 1, and a point has one for each axis.
type axis struct {
	Key        string
	Choices    []string
	Min, Max   float64
	Log, Whole bool
}

func (a axis) choice(place float64) int {
	return min(int(place*float64(len(a.Choices))), len(a.Choices)-1)
}

// value spells the value at a place. Numbers keep four digits of the range's width, which is all that one can read or tune.
func (a axis) value(place float64) string {
	if a.Choices != nil {
		return a.Choices[a.choice(place)]
	}
	x, scale := a.Min+float64(place*(a.Max-a.Min)), a.Max-a.Min
	if a.Log {
		x = a.Min * geom.Pow(a.Max/a.Min, place)
		scale = min(scale, x)
	}
	decimals := 0
	for ; scale < 1000 && !a.Whole; scale *= 10 {
		decimals++
	}
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'f', decimals, 64), 64)
	return strconv.FormatFloat(min(max(x, a.Min), a.Max), 'f', -1, 64)
}

func setsAt(axes []axis, point []float64) (sets []string) {
	for i, a := range axes {
		sets = append(sets, a.Key+"="+a.value(point[i]))
	}
	return sets
}

func middleOf(axes []axis) []float64 { return slices.Repeat([]float64{0.5}, len(axes)) }

func randomPoint(axes []axis, random *geom.Rand) (point []float64) {
	for range axes {
		point = append(point, random.Float())
	}
	return point
}

// nudge moves a point by up to a fifth of each range, and draws a quarter of its choices anew.
func nudge(axes []axis, from []float64, random *geom.Rand) []float64 {
	point := slices.Clone(from)
	for i, a := range axes {
		if a.Choices == nil {
			point[i] = 1 - math.Abs(1-math.Abs(point[i]+random.Range(-0.2, 0.2))) // reflected at the ends
		} else if random.Int(4) == 0 {
			point[i] = random.Float()
		}
	}
	return point
}

// combinations returns every setting of a grid, with the last axis changing fastest.
func combinations(axes []axis) [][]string {
	all := [][]string{nil}
	for _, a := range axes {
		var longer [][]string
		for _, sets := range all {
			for _, choice := range a.Choices {
				longer = append(longer, append(slices.Clip(sets), a.Key+"="+choice))
			}
		}
		all = longer
	}
	return all
}
