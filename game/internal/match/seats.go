package match

import (
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/game/internal/input"
	"github.com/gymkhana/gymkhana/internal/players"
	"github.com/gymkhana/gymkhana/internal/seats"
	"github.com/gymkhana/gymkhana/scenes"
)

// Seat is the seat of an agent that the scene's New added, with whoever decides for it.
// A person's moves on to an agent that is added in play, once theirs is removed.
type Seat struct {
	*seats.Seat
	// Driver holds the last observation. It is nil in a replay.
	Driver *players.Driver
	// Controller is set for a person, and Network for a model.
	Controller *input.Controller
	Network    *players.Network
}

// Waiting reports whether the match stands still until the seat's person moves.
func (s Seat) Waiting() bool {
	return s.Controller != nil && s.Deciding() && !s.Controller.Ready(s.Seat)
}

// findSeats comes after the world's Reset, which may build it anew for another level.
func (m *Match) findSeats() {
	for _, seat := range seats.Of(m.World)[:len(m.Players)] {
		m.Seats = append(m.Seats, Seat{Seat: seat})
	}
}

// seatPlayers gives each seat its player.
func (m *Match) seatPlayers() (err error) {
	m.drivers.Reset(m.Seed)
	var people []*Seat
	for i, p := range m.Players {
		if IsPerson(p) {
			people = append(people, &m.Seats[i])
		} else if err := m.Replace(i, p); err != nil {
			return err
		}
	}
	_, pointing := m.World.Scene().(scenes.Picker)
	for person, seat := range people {
		seat.Controller, err = input.NewController(seat.Behavior, person, len(people), pointing)
		if err != nil {
			return err
		}
		seat.Driver = m.driver(seat.Seat, seat.Controller.Policy(seat.Seat))
	}
	m.followPeople()
	return nil
}

func (m *Match) driver(seat *seats.Seat, policy players.Policy) *players.Driver {
	driver := m.drivers.Of(seat, policy)
	driver.Policy = policy
	return driver
}

func (m *Match) policyOf(p agents.Player, index int) (players.Policy, error) {
	game := m.World.Describe()
	return players.PolicyOf(p, game, game.Seats[index])
}

// Replace hands a seat to a player who is not a person, from its next decision on.
func (m *Match) Replace(index int, p agents.Player) error {
	policy, err := m.policyOf(p, index)
	if err != nil {
		return err
	}
	seat := &m.Seats[index]
	m.Players[index], m.added = p, nil
	seat.Driver = m.driver(seat.Seat, policy)
	seat.Network = players.NetworkOf(policy)
	if seat.Network != nil {
		seat.Network.WithValues = true
	}
	return nil
}

// followPeople hands an agent that was added in play to each person who has lost theirs.
func (m *Match) followPeople() {
	added := seats.Of(m.World)[len(m.Seats):]
	if len(added) == 0 {
		return
	}
	var held []*seats.Seat
	for _, s := range m.People() {
		held = append(held, s.Seat)
	}
	seats.Follow(held, added)
	for i := range m.Seats {
		s := &m.Seats[i]
		if s.Controller != nil {
			s.Seat, held = held[0], held[1:]
			s.Driver = m.driver(s.Seat, s.Controller.Policy(s.Seat))
		}
	}
}

// role is a behaviour in a team.
type role struct{ team, kind int }

// policyOfAdded returns who plays an agent that was added in play: the player of the last
// seat with its role who is not a person, or else the scene's strongest.
func (m *Match) policyOfAdded(seat *seats.Seat) (policy players.Policy, err error) {
	wanted := role{seat.Team, seat.Kind}
	if m.added[wanted] != nil {
		return m.added[wanted], nil
	}
	like := -1
	for i, s := range m.Seats {
		if (role{s.Team, s.Kind}) == wanted && (like < 0 || s.Controller == nil) {
			like = i
		}
	}
	player := m.Players[like]
	if IsPerson(player) {
		player, err = Own(m.Scene, Strongest(m.Scene))
		if err != nil {
			return nil, err
		}
	}
	if m.added == nil {
		m.added = map[role]players.Policy{}
	}
	m.added[wanted], err = m.policyOf(player, like)
	return m.added[wanted], err
}

// decide asks everyone who is due.
func (m *Match) decide() error {
	for _, s := range m.Seats {
		if s.Controller != nil {
			s.Controller.Steer(s.Seat)
		}
		if err := s.Driver.Decide(); err != nil {
			return err
		}
	}
	for _, seat := range seats.Of(m.World)[len(m.Seats):] {
		if !seat.Deciding() {
			continue
		}
		policy, err := m.policyOfAdded(seat)
		if err != nil {
			return err
		}
		if err := m.driver(seat, policy).Decide(); err != nil {
			return err
		}
	}
	return nil
}

// HasPeople reports whether a person has a seat.
func (m *Match) HasPeople() bool {
	return slices.ContainsFunc(m.Seats, func(s Seat) bool { return s.Controller != nil })
}
