// Package selfplay keeps a pool of a brain's past selves to train against, and rates them.
package selfplay

import (
	"slices"
	"strconv"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
)

// latest stands for the brain that is learning, in place of a snapshot's index.
const latest = -1

// League is the self-play of one run.
type League struct {
	pools  []*pool // by behaviour
	groups []*collect.Group
	rand   geom.Rand
}

// pool is one behaviour's snapshots.
type pool struct {
	PoolState
	settings  *config.SelfPlay
	brain     *agents.Brain
	snapshots []*agents.Brain
}

// State is all that a league needs to go on exactly.
type State struct {
	Rand  geom.Rand
	Pools []PoolState
}

// PoolState is one behaviour's part of a State.
type PoolState struct {
	Rating float64
	// Snapshots is a model file that holds them, each under its index; Ratings are theirs.
	Snapshots []byte
	Ratings   []float64
	// Saved counts the snapshots ever taken, the last of them at step SavedAt.
	Saved   int
	SavedAt int64
	// Playing is the snapshot in each group, and Played the opponents' steps since they were drawn.
	Playing []int
	Played  int64
}

// New starts each brain's pool with its present self. settings follows the order of brains.
func New(brains []*agents.Brain, settings []*config.SelfPlay, groups []*collect.Group, seed uint64) *League {
	l := &League{groups: groups, rand: geom.Rand(seed)}
	for b, brain := range brains {
		p := &pool{settings: settings[b], brain: brain}
		p.Rating, p.Playing = settings[b].InitialElo, make([]int, len(groups))
		p.save()
		l.pools = append(l.pools, p)
		l.draw(b)
	}
	return l
}

// Rating returns a behaviour's Elo rating.
func (l *League) Rating(behavior int) float64 { return l.pools[behavior].Rating }

// Update rates the games of the last rollouts, then takes snapshots and swaps opponents as they fall due.
func (l *League) Update() {
	for i, g := range l.groups {
		for _, game := range g.Games {
			l.rate(i, game)
		}
	}
	for b, p := range l.pools {
		if p.brain.Steps-p.SavedAt >= p.settings.SaveSteps {
			p.save()
		}
		for _, g := range l.groups {
			if g.Ghosts[b] != nil {
				p.Played += int64(g.OpponentSteps)
			}
		}
		if p.Played >= p.settings.SwapSteps {
			l.draw(b)
		}
	}
}

// rate moves ratings by one game, with K = 1 as in ML-Agents. A side's rating
// is the mean of its behaviours'. Against the latest self, the two moves cancel.
func (l *League) rate(group int, game collect.Game) {
	g := l.groups[group]
	var own, other, owns, others float64
	for b, p := range l.pools {
		if g.Learns(b) {
			own, owns = own+p.Rating, owns+1
		}
		if g.Ghosts[b] != nil {
			other, others = other+*p.rating(group), others+1
		}
	}
	score := 0.5
	if game.Won {
		score = 1
	} else if game.Lost {
		score = 0
	}
	change := score - Expected(own/owns, other/others)
	for b, p := range l.pools {
		if g.Learns(b) {
			p.Rating += change
		}
		if g.Ghosts[b] != nil {
			*p.rating(group) -= change
		}
	}
}

// Expected returns the mean score, a draw being half, of a player with one Elo rating against another.
func Expected(own, other float64) float64 { return 1 / (1 + geom.Pow(10, (other-own)/400)) }

// rating returns that of the opponent in a group.
func (p *pool) rating(group int) *float64 {
	if i := p.Playing[group]; i != latest {
		return &p.Ratings[i]
	}
	return &p.Rating
}

// save takes a snapshot. A group that was playing the one it replaces plays on against the new one.
func (p *pool) save() {
	actor := *p.brain
	actor.Critic = nil
	slot := p.Saved % p.settings.Window
	if slot >= len(p.snapshots) {
		slot = len(p.snapshots)
		p.snapshots, p.Ratings = append(p.snapshots, &agents.Brain{}), append(p.Ratings, 0)
	}
	*p.snapshots[slot], p.Ratings[slot] = *actor.Clone(), p.Rating
	roundLikeTheLearner(p.snapshots[slot])
	p.Saved, p.SavedAt = p.Saved+1, p.brain.Steps
}

// roundLikeTheLearner gives a snapshot the arithmetic, and so the speed, that its weights had in training.
func roundLikeTheLearner(b *agents.Brain) { b.Actor = b.Actor.Net.BindForTraining(b.Actor.Params) }

// draw gives each group an opponent of its own, so that every update sees several.
func (l *League) draw(behavior int) {
	p := l.pools[behavior]
	for i := range l.groups {
		if p.Playing[i] = latest; l.rand.Float() >= p.settings.PlayAgainstLatestModelRatio {
			p.Playing[i] = l.rand.Int(min(len(p.snapshots), p.settings.Window))
		}
	}
	p.Played = 0
	l.seat(behavior)
}

func (l *League) seat(behavior int) {
	p := l.pools[behavior]
	for i, g := range l.groups {
		if ghost := g.Ghosts[behavior]; ghost != nil && p.Playing[i] == latest {
			ghost.Brain = p.brain
		} else if ghost != nil {
			ghost.Brain = p.snapshots[p.Playing[i]]
		}
	}
}

// State describes the league.
func (l *League) State() State {
	state := State{Rand: l.rand}
	for _, p := range l.pools {
		var model agents.Model
		for i, snapshot := range p.snapshots {
			numbered := *snapshot
			numbered.Behavior = strconv.Itoa(i)
			model.Brains = append(model.Brains, &numbered)
		}
		saved := p.PoolState
		saved.Snapshots = model.Encode()
		state.Pools = append(state.Pools, saved)
	}
	return state
}

// Restore takes over the State of a league with the same behaviours.
func (l *League) Restore(state State) error {
	l.rand = state.Rand
	for b, p := range l.pools {
		model, err := agents.DecodeModel(state.Pools[b].Snapshots)
		if err != nil {
			return err
		}
		for _, snapshot := range model.Brains {
			roundLikeTheLearner(snapshot)
		}
		p.PoolState, p.snapshots = state.Pools[b], model.Brains
		p.Snapshots, p.Playing = nil, slices.Grow(p.Playing, len(l.groups))[:len(l.groups)]
		l.seat(b)
	}
	return nil
}
