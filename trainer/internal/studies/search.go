package studies

import (
	"math"
	"slices"

	"github.com/c-bata/goptuna/tpe"

	"github.com/gymkhana/gymkhana/geom"
)

const (
	// startup is how many settings must have ended before TPE takes over from chance.
	startup = 8
	// quorum is how many settings must have reached a check before any is stopped there.
	quorum = 4
	// draws is how many places TPE weighs against each other for each axis.
	draws = 24
)

// planSearch stops the settings that are below the median at their check, takes the others on, and fills the round with new ones.
func (s *spec) planSearch(st *state, random *geom.Rand) {
	var running, ended []*entry
	for _, e := range st.Entries {
		if score, ok := e.score(); ok && e.failures() == 0 && len(e.Curve) < e.Part {
			e.Curve = append(e.Curve, score.Mean)
		}
	}
	for _, e := range st.Entries {
		reached, _ := e.reached()
		finished := e.Part == s.Parts || reached == len(e.Trials)
		if !e.Stopped && !finished {
			e.Stopped = e.failures() > 0 || e.Curve[e.Part-1] < medianAt(st.Entries, e.Part-1)
		}
		switch {
		case e.setAside(): // which says nothing of its settings
		case e.Stopped || finished:
			ended = append(ended, e)
		default:
			running = append(running, e)
		}
	}
	ended = ranked(ended)
	for len(running) < s.Width && len(st.Entries) < s.Size {
		point := propose(s.Axes, ended, random)
		if s.MiddleFirst && len(st.Entries) == 0 {
			point = middleOf(s.Axes)
		}
		e := newEntry(numbered(len(st.Entries)), 0, setsAt(s.Axes, point), s.Seeds)
		e.Point = point
		st.Entries = append(st.Entries, e)
		running = append(running, e)
	}
	for _, e := range running {
		s.train(st, e)
	}
}

func medianAt(entries []*entry, check int) float64 {
	var scores []float64
	for _, e := range entries {
		if len(e.Curve) > check {
			scores = append(scores, e.Curve[check])
		}
	}
	if len(scores) < quorum {
		return math.Inf(-1)
	}
	slices.Sort(scores)
	return (scores[(len(scores)-1)/2] + scores[len(scores)/2]) / 2
}

// propose is the tree-structured Parzen estimator: on each axis, the place that is
// likeliest among the best quarter of the ranked entries relative to the rest. The densities
// are goptuna's. Its sampler is not used, as it draws from a global source that cannot be seeded.
func propose(axes []axis, ranked []*entry, random *geom.Rand) []float64 {
	point := randomPoint(axes, random)
	if len(ranked) < startup {
		return point
	}
	split := min((len(ranked)+3)/4, 25)
	for i, a := range axes {
		good, bad := newDensity(a, i, ranked[:split]), newDensity(a, i, ranked[split:])
		best := 0.0
		for range draws {
			place := good.draw(random)
			ratio := good.at(place) / bad.at(place)
			if ratio > best {
				best, point[i] = ratio, place
			}
		}
	}
	return point
}

// density is a mixture of normals or, for choices, of points. Both include a prior that covers the whole axis.
type density struct {
	axis
	*tpe.ParzenEstimator
}

func newDensity(a axis, index int, entries []*entry) density {
	var places []float64
	for _, e := range entries {
		places = append(places, e.Point[index])
	}
	n := len(a.Choices)
	if n > 0 {
		for choice := range n {
			places = append(places, (float64(choice)+0.5)/float64(n))
		}
		return density{a, &tpe.ParzenEstimator{Mus: places}}
	}
	slices.Sort(places) // goptuna v0.9.0 scrambles places that are out of order
	return density{a, tpe.NewParzenEstimator(places, 0, 1, tpe.ParzenEstimatorParams{
		ConsiderPrior: true, PriorWeight: 1, ConsiderMagicClip: true,
		Weights: func(n int) []float64 { return slices.Repeat([]float64{1}, n) },
	})}
}

func (d density) draw(random *geom.Rand) float64 {
	for {
		i := random.Int(len(d.Mus))
		if d.Choices != nil {
			return d.Mus[i]
		}
		place := d.Mus[i] + float64(d.Sigmas[i]*random.Normal())
		if place >= 0 && place <= 1 {
			return place
		}
	}
}

// at returns the density at a place, up to a constant factor.
func (d density) at(place float64) (sum float64) {
	for i, mu := range d.Mus {
		if d.Choices == nil {
			z := (place - mu) / d.Sigmas[i]
			sum += geom.Exp(-z*z/2) / d.Sigmas[i]
		} else if d.choice(mu) == d.choice(place) {
			sum++
		}
	}
	return sum
}
