package players

import (
	"fmt"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/internal/policy"
)

// Lineup plays some copies of a game, with one Batch for each player and
// behaviour. It is the one loop that training, evaluation and the rest go round:
// Observe, Decide, Step. It serves one goroutine.
type Lineup struct {
	// Copies is the batch that is played.
	Copies env.Batch

	game    *env.Description
	batches []*Batch
	of      [][]*Batch // by player, then behaviour; nil where the player has no such agent
	tables  []table
	route   env.Router
	asked   []bool // by copy, for CopiesAsked
}

// table is who plays in one copy.
type table struct {
	seed    uint64
	players []int           // by team
	states  []*policy.State // by seat
}

// Seating returns a new policy for a seat and all others of its behaviour.
type Seating func(seat env.Seat) (Policy, error)

// Seat returns the Seating of a player.
func Seat(p agents.Player, game *env.Description) Seating {
	return func(seat env.Seat) (Policy, error) { return PolicyOf(p, game, seat) }
}

// NewLineup opens copies of a game, in which player 0 fills every team until Assign says otherwise. Close it when done.
func NewLineup(game *env.Env, copies int) (*Lineup, error) {
	batch, err := game.Open(copies)
	if err != nil {
		return nil, err
	}
	l := &Lineup{Copies: batch, game: &game.Description, tables: make([]table, copies)}
	for i := range l.tables {
		l.tables[i].players = make([]int, game.Teams)
	}
	l.route = func(copy, team, behavior int) *env.Rows {
		return l.of[l.tables[copy].players[team]][behavior].Rows
	}
	return l, nil
}

// Close frees the copies.
func (l *Lineup) Close() { l.Copies.Close() }

// Add adds the next player, counted from 0, who is able to fill the teams for which fills is true.
func (l *Lineup) Add(seating Seating, fills func(team int) bool) error {
	scripts, _ := l.Copies.(env.Scripter)
	byBehavior := make([]*Batch, len(l.game.Behaviors))
	for _, seat := range l.game.Seats {
		if !fills(seat.Team) || byBehavior[seat.Behavior] != nil {
			continue
		}
		p, err := seating(seat)
		if err != nil {
			return err
		}
		byBehavior[seat.Behavior] = newBatch(l.game.Behaviors[seat.Behavior].Layout, p, scripts)
		l.batches = append(l.batches, byBehavior[seat.Behavior])
	}
	l.of = append(l.of, byBehavior)
	return nil
}

// AnyTeam is the fills of a player who can take every team.
func AnyTeam(int) bool { return true }

// Batch returns a player's batch for a behaviour, or nil.
func (l *Lineup) Batch(player, behavior int) *Batch { return l.of[player][behavior] }

// Assign gives one team of a copy to one player, and the other teams to another.
func (l *Lineup) Assign(copy, team, player, others int) {
	players := l.tables[copy].players
	for i := range players {
		players[i] = others
	}
	players[team] = player
}

// Reset starts the round that follows from seed in a copy.
func (l *Lineup) Reset(copy int, seed uint64, params []float64) error {
	t := &l.tables[copy]
	t.seed = seed
	for seat, state := range t.states {
		state.Rand = randOf(seed, seat)
	}
	return l.Copies.Reset(copy, seed, params)
}

// Next starts the episode after one that has ended: the round's next or, if
// that is over, the first of a round whose seed follows from this one's.
func (l *Lineup) Next(copy int, roundOver bool, params []float64) error {
	if roundOver {
		return l.Reset(copy, NextSeed(l.tables[copy].seed), params)
	}
	return l.Copies.Continue(copy, params)
}

// NextSeed returns the seed of the round after the one that followed from seed.
func NextSeed(seed uint64) uint64 { return geom.Mix(seed, 1<<32) }

// State returns what the policies keep for one agent.
func (l *Lineup) State(copy, seat int) *policy.State {
	t := &l.tables[copy]
	for len(t.states) <= seat {
		t.states = append(t.states, &policy.State{Rand: randOf(t.seed, len(t.states))})
	}
	return t.states[seat]
}

// Seats returns how many seats of a copy have a State so far.
func (l *Lineup) Seats(copy int) int { return len(l.tables[copy].states) }

// Restore brings a copy to the end of a log. Its seats' States are then the caller's to restore.
func (l *Lineup) Restore(copy int, log env.Log, hash uint64) error {
	saver, ok := l.Copies.(env.Saver)
	if !ok {
		return fmt.Errorf("%s cannot save its state", l.game.Name)
	}
	l.tables[copy].seed = log.Seed
	l.tables[copy].states = nil
	return saver.Restore(copy, log, hash)
}

// Clear empties the batches for Observe.
func (l *Lineup) Clear() {
	for _, b := range l.batches {
		b.clear()
	}
}

// Observe adds a row to the batches for each agent that must decide.
func (l *Lineup) Observe() error {
	if err := l.Copies.Observe(l.route); err != nil {
		return err
	}
	for _, b := range l.batches {
		for row := range b.Agents {
			agent := &b.Agents[row]
			b.attach(l.State(agent.Copy, agent.Seat))
		}
	}
	return nil
}

// CopiesAsked returns in how many copies the last Observe found an agent that must decide.
func (l *Lineup) CopiesAsked() (count int) {
	l.asked = buffer.Zeros(l.asked, len(l.tables))
	for _, b := range l.batches {
		for row := range b.Agents {
			copy := b.Agents[row].Copy
			if !l.asked[copy] {
				count++
			}
			l.asked[copy] = true
		}
	}
	return count
}

// Decide gives each observed agent its action, and returns their number.
func (l *Lineup) Decide() (decisions int, err error) {
	defer func() {
		if r := recover(); r != nil { // a script is the game's own code
			err = fmt.Errorf("scene %s: %w", l.game.Name, fault.Panicked(r))
		}
	}()
	for _, b := range l.batches {
		if b.Len() == 0 {
			continue
		}
		if err := b.decide(); err != nil {
			return 0, fmt.Errorf("scene %s: %w", l.game.Name, err)
		}
		l.Copies.Act(b.Rows)
		decisions += b.Len()
	}
	return decisions, nil
}

// Play goes round the loop once, for a caller that needs no rows. It returns
// how many agents decided, and the copies whose episode ended.
func (l *Lineup) Play() (decisions int, ended []int, err error) {
	l.Clear()
	if err := l.Observe(); err != nil {
		return 0, nil, err
	}
	decisions, err = l.Decide()
	if err != nil {
		return 0, nil, err
	}
	ended, err = l.Copies.Step(nil)
	return decisions, ended, err
}
