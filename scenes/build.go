package scenes

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/internal/seats"
	"github.com/gymkhana/gymkhana/physics"
)

func init() {
	seats.Of = func(world any) []*seats.Seat { return world.(*World).seats }
}

// NewWorld builds one copy of a scene. Call Reset before stepping it.
func NewWorld(d *Definition) (*World, error) {
	if d.New == nil {
		return nil, fmt.Errorf("%s has no New, so it cannot be played as a scene", d.Name)
	}
	w := &World{definition: d}
	for _, p := range d.Params {
		w.params = append(w.params, p.Default)
	}
	w.nextParams = slices.Clone(w.params)
	if err := w.build(0); err != nil {
		return nil, fmt.Errorf("scene %s: %w", d.Name, err)
	}
	return w, nil
}

// build has New fill the world, for one of the scene's levels.
func (w *World) build(level int) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fault.Panicked(r)
		}
	}()
	d := w.definition
	if d.levels != nil {
		d = d.levels[level]
	}
	w.contents = contents{level: level}
	w.Physics = physics.NewSpace()
	w.rate = cmp.Or(d.TicksPerSecond, 50)
	w.maxTicks = cmp.Or(d.MaxTicks, 5000)
	w.scene = d.New(w)
	return w.finishBuilding()
}

// finishBuilding checks what New has added, and sorts it by behaviour and team.
func (w *World) finishBuilding() error {
	if len(w.seats) == 0 {
		return errors.New("it has no agent: call AddAgent in New")
	}
	if _, ok := w.scene.(Continuer); !ok && w.definition.Episodes > 1 {
		return errors.New("a round of several Episodes needs a Continue method")
	}
	for _, s := range w.seats {
		if err := w.classify(s); err != nil {
			return err
		}
		for len(w.teams) <= s.Team {
			w.teams = append(w.teams, team{})
		}
		w.teams[s.Team].seats = append(w.teams[s.Team].seats, s)
		s.Template = s.Removed()
	}
	for i, t := range w.teams {
		if len(t.seats) == 0 {
			return fmt.Errorf("team %d has no agent: number the teams from 0", i)
		}
	}
	for _, s := range w.stats {
		s.counts = make([]float64, len(w.teams))
	}
	w.builtSeats, w.builtTimers = len(w.seats), len(w.timers)
	w.Physics.Mark()
	return nil
}

// classify finds a seat's behaviour among the world's, or adds it.
func (w *World) classify(s *seats.Seat) error {
	name := s.Behavior.Name
	empty := slices.ContainsFunc(s.Behavior.Branches, func(b agents.Branch) bool { return len(b) == 0 })
	if name == "" || s.Team < 0 || empty || s.Layout.ActionSize() == 0 || s.Layout.ObservationSize() == 0 {
		return fmt.Errorf("behaviour %q needs a name, a team of 0 or more, actions in each branch and a sensor", name)
	}
	s.Kind = slices.IndexFunc(w.behaviors, func(b env.Behavior) bool { return b.Name == name })
	if s.Kind < 0 {
		s.Kind = len(w.behaviors)
		w.behaviors = append(w.behaviors, env.Behavior{Name: name, Layout: s.Layout})
	}
	first := w.behaviors[s.Kind].Layout
	if err := s.Layout.Fits(first); err != nil {
		return fmt.Errorf("an agent differs from the first of behaviour %s: %w", name, err)
	}
	s.Layout = first
	return nil
}

// Describe says what is in the world.
func (w *World) Describe() *env.Description {
	d := w.definition
	described := &env.Description{
		Name: d.Name, Behaviors: w.behaviors, Teams: len(w.teams), Params: d.Params,
		Rival: d.Rival, SwapsSides: d.SwapsSides,
		TicksPerSecond: d.TicksPerSecond, MaxTicks: d.MaxTicks, Episodes: d.Episodes,
	}
	for _, s := range w.seats[:w.builtSeats] {
		scripts := slices.Sorted(maps.Keys(s.Scripts))
		described.Seats = append(described.Seats, env.Seat{Behavior: s.Kind, Team: s.Team, Scripts: scripts})
	}
	for _, s := range w.stats {
		described.Stats = append(described.Stats, s.Name)
	}
	return described
}
