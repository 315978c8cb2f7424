package scenes

import (
	"math"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/seats"
	"github.com/gymkhana/gymkhana/physics"
)

// World is what a scene works with: its agents, physics, timers, random numbers
// and parameters. The methods in this file are a scene's; those in step.go
// drive it. One goroutine uses a World at a time.
type World struct {
	// Rand is the scene's only source of chance. Each round seeds it anew.
	Rand geom.Rand
	// Physics is stepped once after each Tick, unless Tick has called Simulate.
	Physics *physics.Space

	definition *Definition
	contents
	events []Event

	params, nextParams []float64
	rate               float64
	maxTicks           int

	episode, ticks int // within the round, and within the episode
	simulated      bool
	result         Result
	someoneEnded   bool // whether the last tick ended an agent's episode
	log            env.Log
}

// contents is what New has made of a level, and what play has added since.
type contents struct {
	level     int
	scene     Scene
	seats     []*seats.Seat
	behaviors []env.Behavior
	teams     []team
	timers    []*Timer
	stats     []*Stat
	// builtSeats and builtTimers count those that New added. Both are 0 while it runs.
	builtSeats, builtTimers int
}

// team is the agents of one side, and what they share.
type team struct {
	seats       []*seats.Seat
	groupReturn float64 // in this episode
	retired     float64 // the own rewards, in this episode, of agents whose seats others have taken
	points      int     // episodes won in this round
}

// Result says how an episode ended.
type Result struct {
	Ending agents.Ending
	// Winner is the team that won, or Nobody.
	Winner int
}

// Nobody is the Winner of a draw, and of a game that is no contest.
const Nobody = env.Nobody

// Event is something that a player should hear or see happen.
type Event struct {
	Name string
	At   geom.Vec
	// Team is the team that it concerns, or Nobody.
	Team int
}

// Param returns a parameter's value, which changes only between episodes. It
// panics if the Definition has none of that name.
func (w *World) Param(name string) float64 {
	i, err := w.definition.ParamIndex(name)
	if err != nil {
		panic(err)
	}
	return w.params[i]
}

// Ticks returns how many ticks of the episode have begun.
func (w *World) Ticks() int { return w.ticks }

// MaxTicks returns the length at which an episode of this round's level times out.
func (w *World) MaxTicks() int { return w.maxTicks }

// Dt returns the length of a tick in seconds.
func (w *World) Dt() float64 { return 1 / w.rate }

// Simulate steps the physics now, so that the rest of Tick sees its outcome.
func (w *World) Simulate() {
	w.Physics.Step(w.Dt())
	w.simulated = true
}

// End terminates the episode when this tick is over. In a contest it is a draw.
func (w *World) End() { w.Win(Nobody) }

// Win terminates the episode when this tick is over, with a team as its winner.
// Rewards are the scene's to give.
func (w *World) Win(team int) { w.result = Result{agents.Terminated, team} }

// TimeOut cuts the episode short when this tick is over, as MaxTicks does, unless
// it has ended otherwise. In a contest it is a draw.
func (w *World) TimeOut() {
	if !w.Ended() {
		w.result.Ending = agents.TimedOut
	}
}

// AddGroupReward gives a reward that all the agents of a team share.
func (w *World) AddGroupReward(team int, reward float64) {
	if team < 0 || team >= len(w.teams) {
		return // as for Nobody
	}
	t := &w.teams[team]
	t.groupReturn += reward
	for _, s := range t.seats {
		s.AddGroupReward(reward)
	}
}

// Emit reports an event of this tick, which the window turns into sound and effects.
func (w *World) Emit(name string, at geom.Vec, team int) {
	w.events = append(w.events, Event{name, at, team})
}

// Stat is a count that a scene keeps for each team. Evaluation and the training
// metrics report its mean per episode.
type Stat struct {
	Name   string
	counts []float64
}

// AddStat adds a count that is zero when each episode starts. Call it in New.
func (w *World) AddStat(name string) *Stat {
	w.stats = append(w.stats, &Stat{Name: name})
	return w.stats[len(w.stats)-1]
}

// Add raises a team's count.
func (s *Stat) Add(team int, amount float64) { s.counts[team] += amount }

// Of returns a team's count in this episode.
func (s *Stat) Of(team int) float64 { return s.counts[team] }

// Timer counts down in ticks.
type Timer struct {
	world    *World
	deadline int // the tick on which it rings; 0 when stopped
}

// AddTimer adds a timer that is stopped when each episode starts. One that is added in play lasts for the round.
func (w *World) AddTimer() *Timer {
	w.timers = append(w.timers, &Timer{world: w})
	return w.timers[len(w.timers)-1]
}

// Start makes the timer ring after the given time, rounded to whole ticks and at least one.
func (t *Timer) Start(seconds float64) {
	t.deadline = t.world.ticks + max(int(math.Round(float64(seconds*t.world.rate))), 1)
}

// Stop keeps the timer from ringing.
func (t *Timer) Stop() { t.deadline = 0 }

// Running reports whether the timer has yet to ring.
func (t *Timer) Running() bool { return t.deadline > t.world.ticks }

// Rang reports whether the time ran out on this tick.
func (t *Timer) Rang() bool { return t.deadline > 0 && t.deadline == t.world.ticks }

// Left returns the seconds until the timer rings, or 0 if it is not running.
func (t *Timer) Left() float64 { return float64(max(t.deadline-t.world.ticks, 0)) / t.world.rate }
