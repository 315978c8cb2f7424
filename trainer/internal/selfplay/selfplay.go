// Package selfplay keeps a pool of a brain's past selves to train against, and rates them.
package selfplay

import (
	"strconv"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
)

// latest stands for the brain that is learning, in place of a snapshot's index.
const latest = -1

// Opponents is the self-play of one run: who plays against the learners, and how strong each is.
type Opponents struct {
	pools  []*pool // by behaviour
	groups []*collect.Group
	rand   geom.Rand
}

// pool is one behaviour's snapshots.
type pool struct {
	PoolState
	settings  *config.SelfPlay
	brain     brains.Brain
	snapshots []brains.Brain
}

// State is all that self-play needs to go on exactly.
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

// New starts each brain's pool with its present self. settings follows the order of learning.
func New(learning []brains.Brain, settings []*config.SelfPlay, groups []*collect.Group, seed uint64) *Opponents {
	o := &Opponents{groups: groups, rand: geom.Rand(seed)}
	for b, brain := range learning {
		p := &pool{settings: settings[b], brain: brain}
		p.Rating, p.Playing = settings[b].InitialElo, make([]int, len(groups))
		p.save()
		o.pools = append(o.pools, p)
		o.draw(b)
	}
	return o
}

// Rating returns a behaviour's Elo rating.
func (o *Opponents) Rating(behavior int) float64 { return o.pools[behavior].Rating }

// Update rates the games of the last rollouts, then takes snapshots and swaps opponents as they fall due.
func (o *Opponents) Update() {
	for i, g := range o.groups {
		for _, winner := range g.Winners {
			o.rate(i, winner)
		}
	}
	for b, p := range o.pools {
		if p.brain.Steps-p.SavedAt >= p.settings.SaveSteps {
			p.save()
		}
		for _, g := range o.groups {
			if g.Snapshots[b] != nil {
				p.Played += int64(g.OpponentSteps)
			}
		}
		if p.Played >= p.settings.SwapSteps {
			o.draw(b)
		}
	}
}

// rate moves ratings by one game, with K = 1 as in ML-Agents. A side's rating
// is the mean of its behaviours'. Against the latest self, the two moves cancel.
func (o *Opponents) rate(group, winner int) {
	g := o.groups[group]
	var own, other, owns, others float64
	for b, p := range o.pools {
		if g.Learns(b) {
			own += p.Rating
			owns++
		}
		if g.Snapshots[b] != nil {
			other += *p.rating(group)
			others++
		}
	}
	score := 0.0
	switch winner {
	case g.Team:
		score = 1
	case env.Nobody:
		score = 0.5
	}
	change := score - Expected(own/owns, other/others)
	for b, p := range o.pools {
		if g.Learns(b) {
			p.Rating += change
		}
		if g.Snapshots[b] != nil {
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
	slot := p.Saved % p.settings.Window
	if slot >= len(p.snapshots) {
		slot = len(p.snapshots)
		p.snapshots, p.Ratings = append(p.snapshots, brains.New(p.brain.Behavior, p.brain.Layout)), append(p.Ratings, 0)
	}
	snapshot := p.snapshots[slot]
	snapshot.Steps, snapshot.Deterministic = p.brain.Steps, p.brain.Deterministic
	actor := *p.brain.Networks
	actor.Critic = nil
	*snapshot.Networks = *actor.Clone()
	p.Ratings[slot] = p.Rating
	roundLikeTheLearner(snapshot)
	p.Saved, p.SavedAt = p.Saved+1, p.brain.Steps
}

// roundLikeTheLearner gives a snapshot the arithmetic, and so the speed, that its weights had in training.
func roundLikeTheLearner(b brains.Brain) { b.Actor = b.Actor.Net.BindForTraining(b.Actor.Params) }

// draw gives each group an opponent of its own, so that every update sees several.
func (o *Opponents) draw(behavior int) {
	p := o.pools[behavior]
	for i := range o.groups {
		p.Playing[i] = latest
		if o.rand.Float() >= p.settings.PlayAgainstLatestModelRatio {
			p.Playing[i] = o.rand.Int(min(len(p.snapshots), p.settings.Window))
		}
	}
	p.Played = 0
	o.seat(behavior)
}

func (o *Opponents) seat(behavior int) {
	p := o.pools[behavior]
	for i, g := range o.groups {
		opponent := g.Snapshots[behavior]
		switch {
		case opponent == nil:
		case p.Playing[i] == latest:
			opponent.Swap(p.brain)
		default:
			opponent.Swap(p.snapshots[p.Playing[i]])
		}
	}
}

// State describes the pools.
func (o *Opponents) State() State {
	state := State{Rand: o.rand}
	for _, p := range o.pools {
		var model agents.Model
		for i, snapshot := range p.snapshots {
			numbered := *snapshot.Brain
			numbered.Behavior = strconv.Itoa(i)
			model.Brains = append(model.Brains, &numbered)
		}
		saved := p.PoolState
		saved.Snapshots = model.Encode()
		state.Pools = append(state.Pools, saved)
	}
	return state
}

// Restore takes over the State of a run with the same behaviours.
func (o *Opponents) Restore(state State) error {
	o.rand = state.Rand
	for b, p := range o.pools {
		model, err := agents.DecodeModel(state.Pools[b].Snapshots)
		if err != nil {
			return err
		}
		p.snapshots = nil
		for _, saved := range model.Brains {
			snapshot := brains.Open(saved)
			roundLikeTheLearner(snapshot)
			p.snapshots = append(p.snapshots, snapshot)
		}
		p.PoolState = state.Pools[b]
		p.Snapshots = nil
		p.Playing = buffer.Resize(p.Playing, len(o.groups))
		o.seat(b)
	}
	return nil
}
