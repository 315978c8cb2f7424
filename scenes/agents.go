package scenes

import (
	"fmt"
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/ledger"
	"github.com/gymkhana/gymkhana/internal/seats"
	"github.com/gymkhana/gymkhana/sensors"
)

// AddAgent adds an agent to a team, with its sensors. Teams count from 0, and a
// scene with more than one is a contest.
//
// An agent that is added in play, after New, joins at the end of the tick and
// lasts for the round. New must have added one of its behaviour to its team, so
// that the engine knows of them; it may remove that one at once.
func (w *World) AddAgent(b *agents.Behavior, team int, senses ...sensors.Sensor) *agents.Agent {
	seat := seats.New(b, team, senses...)
	seat.Index = len(w.seats)
	if w.builtSeats == 0 {
		w.seats = append(w.seats, seat)
	} else {
		w.spawn(seat)
	}
	return &seat.Agent
}

// RemoveAgent terminates an agent's episode at the end of the tick, as Leave
// does, and takes it out of the round for good. An agent added later takes its place.
func (w *World) RemoveAgent(a *agents.Agent) {
	a.Leave()
	ledger.Of(a).Removed = true
}

// spawn seats an agent that is added in play, where a removed one of its kind was if it can.
func (w *World) spawn(seat *seats.Seat) {
	like := slices.IndexFunc(w.seats[:w.builtSeats], func(s *seats.Seat) bool {
		return s.Behavior.Name == seat.Behavior.Name && s.Team == seat.Team
	})
	if like < 0 {
		panic(fmt.Sprintf("team %d has no %s: add one in New, and remove it there with RemoveAgent if none is to start", seat.Team, seat.Behavior.Name))
	}
	if err := w.classify(seat); err != nil {
		panic(err)
	}
	if seat.Scripts == nil {
		seat.Scripts = w.seats[like].Scripts
	}
	seat.Clear()
	t := &w.teams[seat.Team]
	for i, old := range t.seats {
		if old.Index < w.builtSeats || old.Kind != seat.Kind || !old.Removed() || old.Playing() {
			continue
		}
		own, _ := old.Return()
		t.retired += own
		seat.Index = old.Index
		t.seats[i], w.seats[old.Index] = seat, seat
		return
	}
	t.seats = append(t.seats, seat)
	w.seats = append(w.seats, seat)
}

// dropAdded leaves the agents and timers that New added, as they were then.
func (w *World) dropAdded() {
	w.timers = w.timers[:w.builtTimers]
	w.seats = w.seats[:w.builtSeats]
	for _, s := range w.seats {
		s.Reinstate()
	}
	for i := range w.teams {
		t := &w.teams[i]
		t.seats = slices.DeleteFunc(t.seats, func(s *seats.Seat) bool { return s.Index >= w.builtSeats })
	}
}
