package collect

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
)

// maxIdleEpisodes is how many episodes a world may play without a step before that is an error.
const maxIdleEpisodes = 100

// Group is some worlds that one thread steps together.
type Group struct {
	// Team is the team that learns here, or Everyone.
	Team int
	// Ghosts holds, for each behaviour, the policy of its agents in other teams
	// under self-play, or nil. The caller swaps their brains.
	Ghosts []*agents.Network

	// Episodes, Games and OpponentSteps are those of the last Collect.
	Episodes      []Episode
	Games         []Game
	OpponentSteps int
	// Stats sums each of the scene's stats over Games, for the learning team.
	Stats []float64

	setup     *Setup
	rand      geom.Rand
	worlds    []world
	behavior  []int   // for each seat: its place in learners, or None
	teams     [][]int // the learning seats of each team
	learners  []learner
	opponents *scenes.Lineup
	players   []int // for the lineup: 0 for each opposing team
	busy      *scenes.World
	moving    []*int32
}

// Episode is one learning agent's finished episode.
type Episode struct {
	Behavior            int
	Return, GroupReturn float64
	Decisions           int
}

// Game is one finished episode of the scene, from the learning team's side.
type Game struct{ Won, Lost bool }

type world struct {
	*scenes.World
	seats []seat
	idle  int // episodes since its last step
}

type seat struct {
	open int32 // the row of its last decision, or None
	// For a cooperative behaviour: the team's return at that decision, and
	// whether the agent has fallen since and awaits an heir.
	teamReturn float64
	fallen     bool
}

type learner struct {
	rollout *Rollout
	network *agents.Network
	batch   *agents.Batch
	seats   int // in all of the group's worlds
	goal    int // the rollout's Steps at which to stop

	cooperative bool

	previous []int32   // for each row of the batch: its agent's row before, or None
	final    []float32 // the last observation of an episode
}

func newGroup(setup *Setup, copies, team int, seed uint64) (*Group, error) {
	g := &Group{Team: team, setup: setup, rand: geom.Rand(seed), Ghosts: make([]*agents.Network, len(setup.Brains))}
	for range copies {
		w, err := scenes.NewWorld(setup.Scene)
		if err != nil {
			return nil, err
		}
		g.worlds = append(g.worlds, world{World: w, seats: make([]seat, len(w.Seats()))})
	}
	for i, brain := range setup.Brains {
		l := brain.Layout
		network := &agents.Network{Brain: brain, Exploring: true, WithValues: brain.Actor.Net.MemorySize() > 0}
		shape := Shape{l.ObservationSize(), l.Choices(), l.ActionSize(), network.MemorySize()}
		g.learners = append(g.learners, learner{rollout: &Rollout{Shape: shape, Films: newFilms(l), Entities: entitySpans(l)}, network: network, batch: agents.NewBatch(l, network)})
		g.learners[i].cooperative = slices.Contains(setup.Cooperative, brain.Behavior)
	}
	example := g.worlds[0].World
	g.Stats, g.teams = make([]float64, len(example.Stats())), make([][]int, example.Teams())
	for i, s := range example.Seats() {
		b := None
		if team == Everyone || s.Team == team {
			b, g.teams[s.Team] = g.brainOf(s), append(g.teams[s.Team], i)
			g.learners[b].seats += copies
			for _, w := range g.worlds {
				w.Seats()[i].Memory = make([]float32, g.learners[b].rollout.Shape.Memory)
			}
		}
		g.behavior = append(g.behavior, b)
	}
	return g, g.seatOpponents(example)
}

func (g *Group) brainOf(s *agents.Seat) int {
	return slices.IndexFunc(g.setup.Brains, func(b *agents.Brain) bool { return b.Behavior == s.Behavior.Name })
}

func (g *Group) seatOpponents(example *scenes.World) error {
	var opposing []int
	for team := range example.Teams() {
		g.players = append(g.players, scenes.Nobody)
		if g.Team != Everyone && team != g.Team {
			g.players[team], opposing = 0, append(opposing, team)
		}
	}
	g.opponents = scenes.NewLineup(example)
	if g.setup.Opponent != nil {
		return g.opponents.Add(g.setup.Opponent.Policy, opposing...)
	}
	return g.opponents.Add(func(s *agents.Seat) (agents.Policy, error) {
		b := g.brainOf(s)
		g.Ghosts[b] = &agents.Network{Brain: g.setup.Brains[b]}
		return g.Ghosts[b], nil
	}, opposing...)
}

// Learns reports whether a behaviour has learning agents in this group.
func (g *Group) Learns(behavior int) bool { return g.learners[behavior].seats > 0 }

// catch turns a panic in the scene's code into an error that says where.
func (g *Group) catch(err *error) {
	if r := recover(); r != nil {
		*err = g.busy.Blame(scenes.Panicked(r))
	}
}

func (g *Group) restart() (err error) {
	defer g.catch(&err)
	for _, w := range g.worlds {
		g.busy = w.World
		for i := range w.seats {
			w.seats[i] = seat{open: None}
		}
		g.setup.SetParams(w.World, &g.rand)
		w.Reset(g.rand.Uint64())
	}
	return nil
}

func (g *Group) collect(quotas []int) (err error) {
	defer g.catch(&err)
	g.Episodes, g.Games, g.OpponentSteps = g.Episodes[:0], g.Games[:0], 0
	clear(g.Stats)
	wanted := false
	for b := range g.learners {
		l := &g.learners[b]
		if l.goal = 0; quotas[b] > 0 && l.seats > 0 {
			l.goal, wanted = l.rollout.Steps+quotas[b], true
			l.rollout.reserve(quotas[b] + 2*l.seats)
		}
	}
	for wanted && !g.full() {
		if err := g.decide(); err != nil {
			return err
		}
		for i := range g.worlds {
			if err := g.advance(&g.worlds[i]); err != nil {
				return g.busy.Blame(err)
			}
		}
	}
	return nil
}

func (g *Group) full() bool {
	for i := range g.learners {
		if l := &g.learners[i]; l.goal > 0 && l.rollout.Steps >= l.goal {
			return true
		}
	}
	return false
}

// decide gives an action to every seat that needs one.
func (g *Group) decide() error {
	for i := range g.learners {
		l := &g.learners[i]
		r := l.rollout
		r.reserve(l.seats)
		l.batch.Clear()
		l.previous, l.batch.Forbidden = l.previous[:0], r.Forbidden[len(r.Forbidden):]
		if len(r.Films) == 0 {
			l.batch.Observations = r.Observations[len(r.Observations):]
		}
	}
	for i := range g.worlds {
		w := &g.worlds[i]
		g.busy = w.World
		for _, team := range g.teams {
			g.meet()
			for _, j := range team {
				if err := g.add(w, j); err != nil {
					return w.Blame(err)
				}
			}
		}
		if err := g.opponents.Ask(w.World, g.players); err != nil {
			return err
		}
	}
	for i := range g.learners {
		g.learners[i].decide()
	}
	g.OpponentSteps += g.opponents.Decide()
	return nil
}

// add gives a seat its row if it is deciding, which completes the seat's step before.
func (g *Group) add(w *world, seat int) error {
	s := w.Seats()[seat]
	if !s.Deciding() {
		return nil
	}
	l, state := &g.learners[g.behavior[seat]], &w.seats[seat]
	r := l.rollout
	row := int32(len(r.Rows))
	r.Rows, r.Memories = append(r.Rows, Row{Next: None, Meeting: r.Meetings}), append(r.Memories, s.Memory...)
	if l.cooperative {
		g.inherit(w, seat, row)
	}
	if state.open != None {
		g.complete(w, seat, row)
	}
	if l.cooperative {
		state.teamReturn = w.TeamReturn(s.Team)
	}
	l.previous, state.open, w.idle = append(l.previous, state.open), row, 0
	return l.batch.Add(s)
}

func (l *learner) decide() {
	if len(l.batch.Seats) == 0 {
		return
	}
	l.batch.Decide()
	r := l.rollout
	r.Actions, r.LogProbs = append(r.Actions, l.network.Draws...), append(r.LogProbs, l.network.LogProbs...)
	r.setRows(len(r.Rows)) // takes in the masks and, without images, the observations: they are already in place
	if len(r.Films) > 0 {
		for i, previous := range l.previous {
			r.store(int32(len(r.Rows)-len(l.previous)+i), previous, l.batch.Observation(i))
		}
	}
}

// advance steps a world to its next decision, through the end of an episode if need be.
func (g *Group) advance(w *world) error {
	g.busy = w.World
	w.Advance()
	for _, team := range g.teams {
		g.meet()
		for _, i := range team {
			if w.Seats()[i].Ending() != agents.NotEnded && w.seats[i].open != None && !w.seats[i].fallen {
				if err := g.finish(w, i); err != nil {
					return err
				}
			}
		}
	}
	if !w.Ended() {
		return nil
	}
	if w.idle++; w.idle > maxIdleEpisodes {
		return fmt.Errorf("no learning agent decided in %d episodes: with OnDemand, call RequestDecision", maxIdleEpisodes)
	}
	team, winner := max(g.Team, 0), w.Result().Winner
	g.Games = append(g.Games, Game{Won: winner == team, Lost: winner != team && winner != scenes.Nobody})
	for i, stat := range w.Stats() {
		g.Stats[i] += stat.Of(team)
	}
	g.setup.SetParams(w.World, &g.rand)
	w.Next()
	return nil
}

// finish records the final observation of a seat's episode.
func (g *Group) finish(w *world, seat int) error {
	behavior, s, state := g.behavior[seat], w.Seats()[seat], &w.seats[seat]
	own, group := s.ReturnSinceJoining()
	g.Episodes = append(g.Episodes, Episode{behavior, own, group, s.Decisions()})
	l := &g.learners[behavior]
	r := l.rollout
	l.final = resize(l.final, r.Shape.Observation)
	if err := s.Observe(l.final); err != nil {
		return err
	}
	if state.fallen = l.cooperative && s.Ending() == agents.Terminated && g.hasHeir(w, seat); state.fallen {
		return nil
	}
	row := int32(len(r.Rows))
	r.setRows(len(r.Rows) + 1)
	r.Rows[row] = Row{Next: None, Meeting: r.Meetings}
	copy(r.Memory(row), s.Memory)
	g.inherit(w, seat, row)
	g.complete(w, seat, row)
	r.store(row, state.open, l.final)
	state.open = None
	return nil
}

func (g *Group) discard(behavior int) {
	g.moving = g.moving[:0]
	for _, w := range g.worlds {
		for i := range w.seats {
			if g.behavior[i] == behavior && w.seats[i].open != None {
				g.moving = append(g.moving, &w.seats[i].open)
			}
		}
	}
	// In rising order, no row is overwritten before it has moved.
	slices.SortFunc(g.moving, func(a, b *int32) int { return int(*a - *b) })
	r := g.learners[behavior].rollout
	for to, open := range g.moving {
		r.move(int32(to), *open)
		*open = int32(to)
	}
	r.setRows(len(g.moving))
	r.Steps = 0
	for i := range r.Films {
		r.Films[i].trim()
	}
}

var errChanged = errors.New("the scene has changed")

func (g *Group) restore(state GroupState) (err error) {
	defer g.catch(&err)
	g.rand = state.Rand
	if len(state.Worlds) != len(g.worlds) || len(state.Rollouts) != len(g.learners) {
		return errChanged
	}
	for i, l := range g.learners {
		if state.Rollouts[i].Shape != l.rollout.Shape {
			return errChanged
		}
		*l.rollout = state.Rollouts[i]
	}
	for i, saved := range state.Worlds {
		w := &g.worlds[i]
		g.busy = w.World
		if len(saved.Seats) != len(w.seats) || w.Restore(saved.Log) != nil || w.Hash() != saved.Hash {
			return errChanged
		}
		for j, s := range w.Seats() {
			kept := saved.Seats[j]
			s.Rand, s.Memory, w.seats[j] = kept.Rand, kept.Memory, seat{kept.Open, kept.TeamReturn, kept.Fallen}
		}
	}
	return nil
}
