package scenes

import (
	"fmt"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/internal/players"
)

// Match steps a scene in the caller's own loop, with any players.
type Match struct {
	World *World

	policies [][]players.Policy // by team, then behaviour
	drivers  players.Drivers
}

// NewMatch starts the round that follows from seed, with one player for each
// team. Teams that are left over play at random.
func NewMatch(d *Definition, seed uint64, teams ...agents.Player) (m *Match, err error) {
	w, err := NewWorld(d)
	if err != nil {
		return nil, err
	}
	if len(teams) > w.Teams() {
		return nil, fmt.Errorf("%s has room for %d players, not %d", d.Name, w.Teams(), len(teams))
	}
	m = &Match{World: w}
	game := w.Describe()
	for team := range w.Teams() {
		var player agents.Player
		if team < len(teams) {
			player = teams[team]
		}
		policies, err := policiesOf(player, game, team)
		if err != nil {
			return nil, err
		}
		m.policies = append(m.policies, policies)
	}
	return m, m.Reset(seed)
}

func policiesOf(player agents.Player, game *env.Description, team int) (_ []players.Policy, err error) {
	policies := make([]players.Policy, len(game.Behaviors))
	for _, seat := range game.Seats {
		if seat.Team != team || policies[seat.Behavior] != nil {
			continue
		}
		policies[seat.Behavior], err = players.PolicyOf(player, game, seat)
		if err != nil {
			return nil, err
		}
	}
	return policies, nil
}

// catch, when deferred, turns a panic in the scene into an error, and says where any error arose.
func (m *Match) catch(err *error) {
	if r := recover(); r != nil {
		*err = fault.Panicked(r)
	}
	if *err != nil {
		*err = m.World.Blame(*err)
	}
}

// Reset starts the round that follows from seed.
func (m *Match) Reset(seed uint64) (err error) {
	defer m.catch(&err)
	m.drivers.Reset(seed)
	m.World.Reset(seed)
	return nil
}

// Tick asks the players who are due, and advances the world by one tick. After
// an episode's end it starts the next episode instead, and after a round's the next round.
func (m *Match) Tick() (err error) {
	w := m.World
	if w.RoundOver() {
		return m.Reset(players.NextSeed(w.log.Seed))
	}
	defer m.catch(&err)
	if w.Ended() {
		w.Next()
		return nil
	}
	if err := m.decide(); err != nil {
		return err
	}
	return w.Tick()
}

// Decide asks the players who are due, for a caller that steps the World itself.
func (m *Match) Decide() (err error) {
	defer m.catch(&err)
	return m.decide()
}

func (m *Match) decide() error {
	for _, s := range m.World.seats {
		if err := m.drivers.Of(s, m.policies[s.Team][s.Kind]).Decide(); err != nil {
			return err
		}
	}
	return nil
}
