package seats

import "slices"

// Follow keeps people in play when agents come and go. held has the seat of each person,
// and added those that the world got in play. A person whose agent has been removed
// gets the first of those, of the same behaviour and team, that nobody holds.
func Follow(held, added []*Seat) {
	for i, old := range held {
		if !old.Removed() || old.Playing() {
			continue
		}
		heir := slices.IndexFunc(added, func(s *Seat) bool {
			return s.Kind == old.Kind && s.Team == old.Team && !s.Removed() && !slices.Contains(held, s)
		})
		if heir >= 0 {
			held[i] = added[heir]
		}
	}
}
