package evaluate

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
)

// RoundRobin says who meets in a tournament.
type RoundRobin struct {
	Scene   *scenes.Definition
	Players []agents.Player
	// Episodes is how many each pair plays.
	Episodes int
	Seed     uint64
	// Threads is one for each core if zero.
	Threads int
}

// Tournament is the result of a round robin.
type Tournament struct {
	Task
	// Standings is in order of rating, the highest first. Where the teams have
	// different roles, a player has one for each role that it can play.
	Standings []Standing `json:"standings"`
	// Table[i][j] is how Standings[i] did against Standings[j].
	Table [][]Record `json:"table"`
	// TimeOuts counts the episodes that ran out of time.
	TimeOuts int `json:"time_outs"`
}

// Standing is one player's result.
type Standing struct {
	Player string `json:"player"`
	// Role is empty unless the teams have different roles.
	Role string `json:"role,omitempty"`
	// Rating is on Elo's scale, with a mean of 1200; Interval holds it with 95% confidence.
	Rating   float64    `json:"rating"`
	Interval [2]float64 `json:"interval"`
	Record
}

// Name is the player's, with the role if there is one.
func (s Standing) Name() string {
	if s.Role == "" {
		return s.Player
	}
	return s.Player + " as " + s.Role
}

// entrant is a row of the table: an index of Players, in a role.
type entrant struct {
	player int
	role   string
}

// pairing is the games of two entrants.
type pairing struct {
	job          Job
	first, other entrant
}

// Check reports whether the scene is a contest, and each player can meet another in it.
func (r RoundRobin) Check() error {
	_, err := r.pairings()
	return err
}

func (r RoundRobin) pairings() (all []pairing, err error) {
	game, err := r.Scene.Env()
	if err != nil {
		return nil, err
	}
	if !game.Contest() {
		return nil, fmt.Errorf("%s is no contest; compare its players with train eval", game.Name)
	}
	misfits := make([]error, len(r.Players))
	for i := range r.Players {
		for j := range r.Players {
			for _, p := range r.between(&game.Description, j, i) {
				_, misfit := p.job.sides(&game.Description)
				if misfit == nil {
					all = append(all, p)
				}
				misfits[i], misfits[j] = cmp.Or(misfits[i], misfit), cmp.Or(misfits[j], misfit)
			}
		}
	}
	for i, misfit := range misfits {
		if misfit != nil && !slices.ContainsFunc(all, func(p pairing) bool { return p.first.player == i || p.other.player == i }) {
			return nil, misfit
		}
	}
	return all, nil
}

// between returns the pairings in which one player meets another. With like
// teams each two meet once, swapping sides. With roles each meets each, itself too, in each role.
func (r RoundRobin) between(game *env.Description, first, other int) (pairings []pairing) {
	job := Job{
		Scene: r.Scene, Player: r.Players[first], Rival: r.Players[other],
		Episodes: r.Episodes, Seed: geom.Mix(r.Seed, uint64(other), uint64(first)), Threads: r.Threads,
	}
	switch {
	case !game.Asymmetric() && first < other:
		return []pairing{{job, entrant{player: first}, entrant{player: other}}}
	case !game.Asymmetric():
		return nil
	case game.Teams == 2:
		job.Teams = []int{0}
		return []pairing{{job, entrant{first, game.Role(0)}, entrant{other, game.Role(1)}}}
	}
	for team := range game.Teams {
		job.Teams = []int{team}
		pairings = append(pairings, pairing{job, entrant{first, game.Role(team)}, entrant{other, "all but " + game.Role(team)}})
	}
	return pairings
}

// Play has the players meet, and rates them. It gives up with ctx's error when that ends.
func (r RoundRobin) Play(ctx context.Context) (*Tournament, error) {
	pairings, err := r.pairings()
	if err != nil {
		return nil, err
	}
	var entrants []entrant
	for _, p := range pairings {
		entrants = append(entrants, p.first, p.other)
	}
	slices.SortFunc(entrants, func(a, b entrant) int { return cmp.Or(a.player-b.player, cmp.Compare(a.role, b.role)) })
	entrants = slices.Compact(entrants)

	t := &Tournament{Task: taskOf(r.Scene, nil)}
	table := newTable(len(entrants))
	for _, p := range pairings {
		result, err := p.job.PlayContext(ctx)
		if err != nil {
			return nil, err
		}
		first, other := slices.Index(entrants, p.first), slices.Index(entrants, p.other)
		table[first][other].add(*result.Record)
		table[other][first].add(Record{result.Losses, result.Wins, result.Draws})
		t.TimeOuts += result.TimeOuts
	}
	r.rank(t, entrants, table)
	return t, nil
}

// rank fills in a tournament's standings and table, in order of rating.
func (r RoundRobin) rank(t *Tournament, entrants []entrant, table [][]Record) {
	ratings, intervals := Ratings(table), ratingIntervals(table, r.Seed)
	order := make([]int, len(entrants))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(ratings[b], ratings[a]) })
	t.Table = newTable(len(entrants))
	for place, i := range order {
		standing := Standing{Player: r.Players[entrants[i].player].Name, Role: entrants[i].role, Rating: ratings[i], Interval: intervals[i]}
		for otherPlace, j := range order {
			t.Table[place][otherPlace] = table[i][j]
			standing.add(table[i][j])
		}
		t.Standings = append(t.Standings, standing)
	}
}

func newTable(entrants int) [][]Record {
	table := make([][]Record, entrants)
	for i := range table {
		table[i] = make([]Record, entrants)
	}
	return table
}
