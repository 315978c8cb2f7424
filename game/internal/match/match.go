// Package match plays one round of a scene in real time, with people, scripts
// and models in its seats, or from a replay. Frame rate and speed decide only
// when a tick happens, never what happens in it.
package match

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/internal/players"
	"github.com/gymkhana/gymkhana/internal/seats"
	"github.com/gymkhana/gymkhana/scenes"
)

// The least and the greatest speed.
const (
	MinSpeed = 0.25
	MaxSpeed = 16
)

// restSeconds is how long the end of an episode stays on screen.
const restSeconds = 0.9

// Match is one round.
type Match struct {
	Setup
	World *scenes.World
	Seats []Seat
	// Recording is what is being replayed, or nil.
	Recording *scenes.Recording
	// Events holds what the scene emitted during the last Advance or Step.
	Events []scenes.Event
	// Err is why the match stopped early, if it did.
	Err error

	drivers players.Drivers
	added   map[role]players.Policy // for the agents that are added in play
	pointer pointer
	replay  *scenes.Replay
	owed    float64     // ticks that are due, and the fraction of the next
	rest    float64     // ticks for which the episode's end has been shown
	past    [][]float64 // for each team, its reward and then its stats in the earlier episodes
}

// New starts a match, or says why a player does not fit.
func New(s Setup) (*Match, error) {
	m, err := prepare(s)
	if err != nil {
		return nil, err
	}
	m.guard(func() { m.World.Reset(s.Seed) })
	if m.Err != nil {
		return nil, m.Err
	}
	m.findSeats()
	if err := m.seatPlayers(); err != nil {
		return nil, err
	}
	return m, nil
}

// Replay starts a recorded match.
func Replay(all []*scenes.Definition, r *scenes.Recording) (*Match, error) {
	d, err := r.Definition(all)
	if err != nil {
		return nil, err
	}
	s := Setup{Scene: d, Seed: r.Log.Seed}
	for _, name := range r.Players {
		s.Players = append(s.Players, agents.Player{Name: name})
	}
	m, err := prepare(s)
	if err != nil {
		return nil, err
	}
	m.Recording = r
	m.guard(func() { m.replay, m.Err = m.World.Replay(r.Log) })
	if m.Err != nil {
		return nil, m.Err
	}
	m.findSeats()
	return m, nil
}

func prepare(s Setup) (*Match, error) {
	w, err := scenes.NewWorld(s.Scene)
	if err != nil {
		return nil, err
	}
	if len(s.Players) != len(seats.Of(w)) {
		return nil, fmt.Errorf("%s has %d seats, but there are %d players", s.Scene.Name, len(seats.Of(w)), len(s.Players))
	}
	s.Players = slices.Clone(s.Players)
	m := &Match{Setup: s, World: w}
	for range w.Teams() {
		m.past = append(m.past, make([]float64, 1+len(w.Stats())))
	}
	return m, nil
}

// guard turns a panic in the scene into the match's error.
func (m *Match) guard(run func()) {
	defer func() {
		if r := recover(); r != nil {
			m.Err = m.World.Blame(fault.Panicked(r))
		}
	}()
	run()
}

// Over reports whether nothing is left to play.
func (m *Match) Over() bool {
	return m.Err != nil || m.World.RoundOver() || m.replay != nil && m.replay.Done()
}

// Advance plays the ticks that fall within some seconds of the game's time.
func (m *Match) Advance(seconds float64) {
	m.Events = m.Events[:0]
	m.owed += seconds / m.World.Dt()
	for ; m.owed >= 1; m.owed-- {
		if m.World.Ended() && m.rest*m.World.Dt() < restSeconds {
			m.rest++
		} else if !m.step() {
			m.owed = 1
			return
		}
	}
}

// Step plays one tick or starts the next episode, and reports whether it could.
// It cannot when the match is over, or a person has yet to take their turn.
func (m *Match) Step() bool {
	m.Events, m.owed = m.Events[:0], 1
	return m.step()
}

func (m *Match) step() bool {
	if m.Over() || slices.ContainsFunc(m.Seats, Seat.Waiting) {
		return false
	}
	if m.World.Ended() {
		m.rest = 0
		for team, past := range m.past {
			past[0] = m.Reward(team)
			for i := range m.World.Stats() {
				past[1+i] = m.Stat(team, i)
			}
		}
	}
	m.guard(m.tick)
	m.followPeople()
	m.Events = append(m.Events, m.World.Events()...)
	return m.Err == nil
}

func (m *Match) tick() {
	w := m.World
	switch {
	case m.replay != nil:
		m.Err = m.replay.Step()
		if m.Err == nil && m.replay.Done() && w.Hash() != m.Recording.Hash {
			m.Err = errors.New("the replay's last ticks do not match: the scene has changed since")
		}
	case w.Ended():
		w.Next()
	default:
		if err := m.decide(); err != nil {
			m.Err = w.Blame(err)
			return
		}
		m.Err = w.Tick()
	}
}

// Draw draws the scene as it is between two ticks, and leaves its camera set.
func (m *Match) Draw(c *canvas.Canvas) {
	between := min(m.owed, 1)
	if m.rest > 0 {
		between = 1
	}
	m.guard(func() {
		m.lendBrains()
		m.World.Draw(c, between)
	})
	c.Unwind()
}

// lendBrains tells a scene that draws what a brain thinks which one plays each seat.
func (m *Match) lendBrains() {
	borrower, ok := m.World.Scene().(scenes.Borrower)
	if !ok {
		return
	}
	for _, seat := range m.Seats {
		var brain *agents.Brain
		if seat.Network != nil {
			brain = seat.Network.Brain()
		}
		borrower.Borrow(&seat.Agent, brain)
	}
}

// Reward returns a team's reward so far in the round.
func (m *Match) Reward(team int) float64 { return m.past[team][0] + m.World.TeamReturn(team) }

// Stat returns a team's count so far in the round, for an index of World.Stats.
func (m *Match) Stat(team, index int) float64 {
	return m.past[team][1+index] + m.World.Stats()[index].Of(team)
}

// Record returns the match so far, valid until it goes on.
func (m *Match) Record() *scenes.Recording {
	var names []string
	for _, p := range m.Players {
		names = append(names, ShortName(p.Name))
	}
	return m.World.Recording(names)
}

// Summary gives the state of the match in one line, which is the same for a match and its replay.
func (m *Match) Summary() string {
	text := fmt.Sprintf("%s, seed %d, tick %d:", m.Scene.Name, m.Seed, m.World.Log().Ticks)
	for team := range m.World.Teams() {
		text += fmt.Sprintf(" team %d has %d points and reward %.2f,", team, m.World.Points(team), m.Reward(team))
	}
	return fmt.Sprintf("%s state hash %016x", text, m.World.Hash())
}
