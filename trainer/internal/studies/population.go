package studies

import (
	"fmt"
	"slices"

	"github.com/gymkhana/gymkhana/geom"
)

func (s *spec) addMembers(st *state, random *geom.Rand) {
	for i := range s.Size {
		name, point := fmt.Sprintf("member-%d", i+1), randomPoint(s.Axes, random)
		st.Entries = append(st.Entries, &entry{
			Name: name, Point: point, Sets: setsAt(s.Axes, point), Trials: []*trial{{Name: name, Seed: s.Seeds[0] + uint64(i)}},
		})
	}
}

// planPopulation replaces the worst quarter, and any that failed, by copies of the best quarter with their settings nudged.
func (s *spec) planPopulation(st *state, random *geom.Rand) {
	if st.Round == 1 {
		s.addMembers(st, random)
	} else if st.Round > s.Parts {
		return
	}
	order, quarter := ranked(st.Entries), max(s.Size/4, 1)
	best := slices.DeleteFunc(slices.Clone(order[:quarter]), func(e *entry) bool { return !e.Trials[0].scored() })
	for place, e := range order {
		if len(best) > 0 && (place >= s.Size-quarter || e.failures() > 0) {
			parent := best[random.Int(len(best))]
			e.Trials[0].Seed, e.Trials[0].result = parent.Trials[0].Seed, parent.Trials[0].result
			e.Point = nudge(s.Axes, parent.Point, random)
			e.Sets = setsAt(s.Axes, e.Point)
		}
	}
	for _, e := range st.Entries {
		s.train(st, e)
	}
}
