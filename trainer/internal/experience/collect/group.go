package collect

import (
	"fmt"
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/internal/players"
)

const (
	// maxIdleEpisodes is how many episodes a copy may play without a learner's decision before that is an error.
	maxIdleEpisodes = 100
	// patience is how many turns of the loop a Collect waits, beyond four for each
	// step, for a behaviour that is seldom asked. Its caller must get to save and to stop.
	patience = 4096
)

// The players of a group's lineup.
const (
	learners = iota
	opponents
)

// Group is some copies that one thread steps together.
type Group struct {
	// Team is the team that learns here, or Everyone.
	Team int
	// Snapshots holds, for each behaviour, the policy of its agents in other teams
	// under self-play, or nil. The caller swaps their brains.
	Snapshots []*players.Network

	// What follows is of the last Collect. Episodes are those of learning agents, and Winners has one for each of the game's.
	Episodes []Episode
	Winners  []int
	// Totals sums each team's scores over the game's episodes.
	Totals []env.TeamScore
	// Decisions counts those of all agents, and OpponentSteps those that nobody learns from.
	Decisions, OpponentSteps int

	setup   *Setup
	lineup  *players.Lineup
	rand    geom.Rand
	tracks  []*Track // by brain
	trackOf []*Track // by the game's behaviour; nil where it does not learn here
	idle    []int    // by copy: episodes since a learner's last decision
	params  []float64
	finals  env.Router
}

// Episode is one learning agent's finished episode.
type Episode struct {
	Behavior            int
	Return, GroupReturn float64
	Decisions           int
}

func newGroup(setup *Setup, copies, team int, opponent *agents.Player, seed uint64) (*Group, error) {
	game := setup.Env
	lineup, err := players.NewLineup(game, copies)
	if err != nil {
		return nil, err
	}
	g := &Group{
		Team: team, Snapshots: make([]*players.Network, len(setup.Brains)), Totals: make([]env.TeamScore, game.Teams),
		setup: setup, lineup: lineup, rand: geom.Rand(seed),
		trackOf: make([]*Track, len(game.Behaviors)), idle: make([]int, copies), params: game.Defaults(),
	}
	for i, brain := range setup.Brains {
		g.tracks = append(g.tracks, newTrack(brain, lineup, copies))
		if i < len(setup.Linkers) && setup.Linkers[i] != nil {
			g.tracks[i].linker = setup.Linkers[i]
		}
	}
	if err := g.seat(copies, opponent); err != nil {
		lineup.Close()
		return nil, err
	}
	g.finals = func(_, team, behavior int) *env.Rows {
		if !g.teamLearns(team) {
			return nil
		}
		return g.trackOf[behavior].finals
	}
	return g, nil
}

func (g *Group) seat(copies int, opponent *agents.Player) error {
	game := &g.setup.Env.Description
	learning := func(seat env.Seat) (players.Policy, error) { return g.tracks[g.brainOf(seat)].network, nil }
	opposing := func(seat env.Seat) (players.Policy, error) {
		if opponent != nil {
			return players.PolicyOf(*opponent, game, seat)
		}
		b := g.brainOf(seat)
		g.Snapshots[b] = players.NewNetwork(g.setup.Brains[b])
		return g.Snapshots[b], nil
	}
	if err := g.lineup.Add(learning, g.teamLearns); err != nil {
		return err
	}
	if err := g.lineup.Add(opposing, func(team int) bool { return !g.teamLearns(team) }); err != nil {
		return err
	}
	for _, seat := range game.Seats {
		if !g.teamLearns(seat.Team) {
			continue
		}
		t := g.tracks[g.brainOf(seat)]
		if t.seats == 0 {
			t.team = seat.Team
		}
		t.seats += copies
		t.batch = g.lineup.Batch(learners, seat.Behavior)
		g.trackOf[seat.Behavior] = t
	}
	if g.Team != Everyone {
		for copy := range copies {
			g.lineup.Assign(copy, g.Team, learners, opponents)
		}
	}
	return nil
}

func (g *Group) teamLearns(team int) bool { return g.Team == Everyone || team == g.Team }

func (g *Group) brainOf(seat env.Seat) int {
	name := g.setup.Env.Behaviors[seat.Behavior].Name
	return slices.IndexFunc(g.setup.Brains, func(b brains.Brain) bool { return b.Behavior == name })
}

// Learns reports whether a behaviour has learning agents in this group.
func (g *Group) Learns(behavior int) bool { return g.tracks[behavior].seats > 0 }

// TeamOf returns the team of a behaviour's first learning agent.
func (g *Group) TeamOf(behavior int) int { return g.tracks[behavior].team }

// nextParams returns the parameters of an episode that is about to start.
func (g *Group) nextParams() []float64 {
	if g.setup.Params != nil {
		g.setup.Params(g.params, &g.rand)
	}
	return g.params
}

func (g *Group) restart() error {
	for copy := range g.idle {
		for _, t := range g.tracks {
			t.trails[copy] = t.trails[copy][:0]
		}
		params := g.nextParams()
		if err := g.lineup.Reset(copy, g.rand.Uint64(), params); err != nil {
			return err
		}
	}
	return nil
}

func (g *Group) collect(quotas []int) error {
	g.forgetResults()
	turns := 0
	for b, t := range g.tracks {
		t.goal = 0
		if quotas[b] > 0 && t.seats > 0 {
			t.goal = t.Steps + quotas[b]
			t.reserve(quotas[b] + 2*t.seats)
			turns = max(turns, patience+4*quotas[b])
		}
	}
	for ; turns > 0 && !slices.ContainsFunc(g.tracks, (*Track).full); turns-- {
		if err := g.decide(); err != nil {
			return err
		}
		if err := g.step(); err != nil {
			return err
		}
		if g.setup.OnBusy != nil {
			g.setup.OnBusy()
		}
	}
	return nil
}

func (g *Group) forgetResults() {
	g.Episodes = g.Episodes[:0]
	g.Winners = g.Winners[:0]
	g.Decisions, g.OpponentSteps = 0, 0
	for i := range g.Totals {
		g.Totals[i] = env.TeamScore{Stats: buffer.Zeros(g.Totals[i].Stats, len(g.setup.Env.Stats))}
	}
}

// decide gives an action to every agent that needs one, and a row to each that learns.
func (g *Group) decide() error {
	g.lineup.Clear()
	for _, t := range g.tracks {
		t.lendRows()
	}
	if err := g.lineup.Observe(); err != nil {
		return err
	}
	learning := 0
	for _, t := range g.tracks {
		if t.batch == nil {
			continue
		}
		t.addObservations()
		learning += t.batch.Len()
		for i := range t.batch.Agents {
			g.idle[t.batch.Agents[i].Copy] = 0
		}
	}
	decisions, err := g.lineup.Decide()
	if err != nil {
		return err
	}
	for _, t := range g.tracks {
		t.addActions()
	}
	g.Decisions += decisions
	g.OpponentSteps += decisions - learning
	return nil
}

// step advances each copy to its next decision, through the end of an episode if need be.
func (g *Group) step() error {
	ended, err := g.lineup.Copies.Step(g.finals)
	if err != nil {
		return err
	}
	for b, t := range g.tracks {
		for i := range t.finals.Agents {
			row := &t.finals.Agents[i]
			g.Episodes = append(g.Episodes, Episode{b, row.Return, row.GroupReturn, row.Decisions})
		}
		t.addFinals()
		if t.goal == 0 && t.Steps > 0 {
			t.discard()
		}
	}
	for _, copy := range ended {
		g.idle[copy]++
		if g.idle[copy] > maxIdleEpisodes {
			return fmt.Errorf("scene %s: no learning agent decided in %d episodes: with OnDemand, call RequestDecision", g.setup.Env.Name, maxIdleEpisodes)
		}
		episode := g.lineup.Copies.Episode(copy)
		g.note(episode)
		if err := g.lineup.Next(copy, episode.RoundOver, g.nextParams()); err != nil {
			return err
		}
	}
	return nil
}

func (g *Group) note(e *env.Episode) {
	g.Winners = append(g.Winners, e.Winner)
	for team := range e.Teams {
		total, score := &g.Totals[team], &e.Teams[team]
		total.GroupReturn += score.GroupReturn
		for i, count := range score.Stats {
			total.Stats[i] += count
		}
	}
}
