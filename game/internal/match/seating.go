package match

import (
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/seats"
	"github.com/gymkhana/gymkhana/scenes"
)

// seatsByTeam returns the indices of the seats that a world was built with, the first team's first.
func seatsByTeam(w *scenes.World) (order []int) {
	for team := range w.Teams() {
		for i, s := range w.Describe().Seats {
			if s.Team == team {
				order = append(order, i)
			}
		}
	}
	return order
}

// Names returns the name of each seat's player, as Seating takes them.
func (m *Match) Names() (names []string) {
	for _, seat := range seatsByTeam(m.World) {
		names = append(names, m.Players[seat].Name)
	}
	return names
}

// Seating is Arrange, but also takes a player for each seat, team by team.
func Seating(d *scenes.Definition, players []agents.Player, sets []string) (Setup, error) {
	w, err := worldFor(d, players, sets)
	if err != nil {
		return Setup{}, err
	}
	if len(players) != len(seats.Of(w)) {
		return Arrange(d, players, sets)
	}
	s := Setup{Scene: w.Definition(), Players: make([]agents.Player, len(players))}
	for i, seat := range seatsByTeam(w) {
		s.Players[seat] = players[i]
	}
	return s, nil
}

// Showing gives the first player the first team, and the last one all the others.
func Showing(d *scenes.Definition, players []agents.Player, sets []string) (Setup, error) {
	w, err := worldFor(d, players[:1], sets)
	if err != nil {
		return Setup{}, err
	}
	s := Setup{Scene: w.Definition()}
	for _, seat := range seats.Of(w) {
		s.Players = append(s.Players, players[min(seat.Team, len(players)-1)])
	}
	return s, nil
}

// On returns the setup on another version of its scene. Seats that are new get the last player who is not a person.
func (s Setup) On(d *scenes.Definition) Setup {
	changed := Setup{Scene: d, Seed: s.Seed}
	w, err := scenes.NewWorld(d)
	if err != nil {
		return changed // New says why
	}
	spare := agents.Player{Name: "random"}
	for _, p := range slices.DeleteFunc(slices.Clone(s.Players), IsPerson) {
		spare = p
	}
	changed.Players = slices.Repeat([]agents.Player{spare}, len(seats.Of(w)))
	copy(changed.Players, s.Players)
	return changed
}
