package physics

import "slices"

// manyRows is where it starts to pay to solve islands one by one, each for only as many passes as it needs.
const manyRows = 16

// relaxIslands makes the solver's passes over each island of touching bodies by itself.
func (s *Space) relaxIslands() {
	// A counting sort by island keeps the order within each.
	ends := slices.Grow(s.islandEnds[:0], len(s.budgets)+1)[:len(s.budgets)+1]
	clear(ends)
	for i := range s.rows {
		r := &s.rows[i]
		body := r.a
		if body.budget == 0 {
			body = r.b
		}
		r.island = s.budgets.island(body).parent
		ends[r.island+1]++
	}
	s.islandEnds = ends
	if slices.Max(ends) > int32(len(s.rows)/2) { // the largest would take most of the time anyway
		relax(s.rows, nil, s.Iterations)
		return
	}
	for i := range ends[1:] {
		ends[i+1] += ends[i]
	}
	sorted := slices.Grow(s.sortedRows[:0], len(s.rows))[:len(s.rows)]
	for i := range s.rows {
		island := s.rows[i].island
		sorted[ends[island]] = s.rows[i]
		ends[island]++
	}
	s.rows, s.sortedRows = sorted, s.rows

	start := int32(0)
	for _, end := range ends[:len(s.budgets)] {
		relax(sorted[start:end], nil, s.Iterations)
		start = end
	}
}
