package scenes

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/physics"
)

// NewWorld builds one copy of a scene. Call Reset before stepping it.
func NewWorld(d *Definition) (w *World, err error) {
	w = &World{Physics: physics.NewSpace(), definition: d, rate: cmp.Or(d.TicksPerSecond, 50), maxTicks: cmp.Or(d.MaxTicks, 5000)}
	for _, p := range d.Params {
		w.params = append(w.params, p.Default)
	}
	w.nextParams = slices.Clone(w.params)
	defer func() {
		if r := recover(); r != nil {
			w, err = nil, fmt.Errorf("scene %s: %w", d.Name, Panicked(r))
		}
	}()
	w.scene = d.New(w)
	if err := w.check(); err != nil {
		return nil, fmt.Errorf("scene %s: %w", d.Name, err)
	}
	w.points = make([]int, w.teams)
	for _, s := range w.stats {
		s.counts = make([]float64, w.teams)
	}
	return w, nil
}

func (w *World) check() error {
	if len(w.seats) == 0 {
		return errors.New("it has no agent: call AddAgent in New")
	}
	if _, ok := w.scene.(Continuer); !ok && w.definition.Episodes > 1 {
		return errors.New("a round of several Episodes needs a Continue method")
	}
	for team := range w.teams {
		if !slices.ContainsFunc(w.seats, func(s *agents.Seat) bool { return s.Team == team }) {
			return fmt.Errorf("team %d has no agent: number the teams from 0", team)
		}
	}
	for _, s := range w.seats {
		name := s.Behavior.Name
		empty := slices.ContainsFunc(s.Behavior.Branches, func(b agents.Branch) bool { return len(b) == 0 })
		if name == "" || s.Team < 0 || empty || s.Layout.ActionSize() == 0 || s.Layout.ObservationSize() == 0 {
			return fmt.Errorf("behaviour %q needs a name, a team of 0 or more, actions in each branch and a sensor", name)
		}
		first := w.seats[slices.IndexFunc(w.seats, func(o *agents.Seat) bool { return o.Behavior.Name == name })]
		if err := s.Layout.Fits(first.Layout); err != nil {
			return fmt.Errorf("an agent differs from the first of behaviour %s: %w", name, err)
		}
		s.Layout = first.Layout
	}
	return nil
}

// Definition returns the description of the world's scene.
func (w *World) Definition() *Definition { return w.definition }

// Scene returns the game that the world steps.
func (w *World) Scene() Scene { return w.scene }

// Seats returns a seat for each agent, in the order in which they were added.
func (w *World) Seats() []*agents.Seat { return w.seats }

// Behaviors returns the first seat of each behaviour.
func (w *World) Behaviors() []*agents.Seat {
	var firsts []*agents.Seat
	for _, s := range w.seats {
		if !slices.ContainsFunc(firsts, func(o *agents.Seat) bool { return o.Layout == s.Layout }) {
			firsts = append(firsts, s)
		}
	}
	return firsts
}

// Teams returns the number of teams.
func (w *World) Teams() int { return w.teams }

// TeamNumbers returns the numbers of all teams.
func (w *World) TeamNumbers() []int {
	numbers := make([]int, w.teams)
	for team := range numbers {
		numbers[team] = team
	}
	return numbers
}

// Stats returns the scene's counts.
func (w *World) Stats() []*Stat { return w.stats }

// Events returns what the last tick emitted, valid until the next.
func (w *World) Events() []Event { return w.events }

// Points returns how many of the round's episodes a team has won.
func (w *World) Points(team int) int { return w.points[team] }

// Episode returns which of the round's episodes is being played, from 0.
func (w *World) Episode() int { return w.episode }

// Result says whether the episode has ended, and how.
func (w *World) Result() Result { return w.result }

// Ended reports whether the episode has ended. Next or Reset must then come before Tick.
func (w *World) Ended() bool { return w.result.Ending != agents.NotEnded }

// RoundOver reports whether the round's last episode has ended.
func (w *World) RoundOver() bool { return w.Ended() && w.episode+1 >= w.definition.Episodes }

// TeamReturn sums a team's rewards in this episode, counting a group reward once.
func (w *World) TeamReturn(team int) float64 {
	var sum, shared float64
	for _, s := range w.seats {
		if s.Team == team {
			own, group := s.Return()
			sum, shared = sum+own, group
		}
	}
	return sum + shared
}

// SetParam sets the parameter at an index of Definition.Params, from the next episode on.
func (w *World) SetParam(index int, value float64) {
	w.nextParams[index] = w.definition.Params[index].Clamp(value)
}

// Reset starts the round that follows from seed.
func (w *World) Reset(seed uint64) {
	w.log.start(seed)
	w.Rand, w.episode = geom.Rand(geom.Mix(seed)), 0
	clear(w.points)
	for i, s := range w.seats {
		s.Rand = geom.Rand(geom.Mix(seed, uint64(i)))
	}
	w.Physics.Reset()
	w.beginEpisode()
	w.scene.Reset(w)
	w.settle()
}

// Next starts the episode after one that has ended: the round's next, or the
// first of a new round whose seed follows from this one's.
func (w *World) Next() {
	if w.RoundOver() {
		w.Reset(geom.Mix(w.log.Seed, 1<<32))
		return
	}
	w.episode++
	w.beginEpisode()
	w.scene.(Continuer).Continue(w)
	w.settle()
}

func (w *World) beginEpisode() {
	w.ticks, w.result, w.events = 0, Result{Winner: Nobody}, w.events[:0]
	copy(w.params, w.nextParams)
	w.log.Params = append(w.log.Params, w.params...)
	w.log.Episodes++
	for _, t := range w.timers {
		t.Stop()
	}
	for _, s := range w.stats {
		clear(s.counts)
	}
	for _, s := range w.seats {
		s.Clear()
	}
}

// Tick advances the world by one tick. Each seat that was Deciding must have
// been given an action, through an agents.Batch.
func (w *World) Tick() { w.tick() }

// Advance ticks until a seat must decide, or an episode of a seat or of the scene ends.
func (w *World) Advance() {
	for !w.tick() {
	}
}

// tick reports whether the caller has something to attend to.
func (w *World) tick() bool {
	w.record()
	w.ticks++
	w.events, w.simulated = w.events[:0], false
	w.scene.Tick(w)
	if !w.simulated && w.Physics.BodyCount() > 1 { // more than the ground
		w.Simulate()
	}
	if w.ticks >= w.maxTicks {
		w.TimeOut()
	}
	if w.result.Winner != Nobody {
		w.points[w.result.Winner]++
	}
	return w.settle()
}

func (w *World) settle() (attention bool) {
	for _, s := range w.seats {
		s.Settle(w.result.Ending)
		attention = attention || s.Deciding() || s.Ending() != agents.NotEnded
	}
	return attention || w.Ended()
}

// Hash sums up the state of the world. It is the same on every platform.
func (w *World) Hash() uint64 {
	hash := geom.Mix(uint64(w.Rand), uint64(w.episode), uint64(w.ticks), w.Physics.Hash())
	for _, s := range w.seats {
		hash = geom.Mix(hash, s.Hash())
	}
	return hash
}
