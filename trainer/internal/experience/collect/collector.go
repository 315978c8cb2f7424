// Package collect plays many copies of a scene and records what the learning
// agents experience. It serves every learner.
//
// The copies are split into groups, whose number depends on the copies alone.
// A group steps its worlds and runs its own batches through the networks, so
// threads never wait for each other inside a rollout and never change its result.
package collect

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/parallel"
	"github.com/gymkhana/gymkhana/scenes"
)

// Everyone is the Team of a group in which all agents learn.
const Everyone = -1

// Setup says what to play.
type Setup struct {
	Scene  *scenes.Definition
	Copies int
	Seed   uint64
	// Brains holds one brain for each behaviour that learns. Other slices follow its order.
	Brains []*agents.Brain
	// Cooperative names the behaviours that learn from their whole team's reward, also after they fall.
	Cooperative []string
	// Teams are the teams that learn, taken in turn by the groups, or just Everyone.
	Teams []int
	// Opponent fills the other teams. If it is nil, each Group's Ghosts do.
	Opponent *agents.Player
	// Opponents, if any, take Opponent's place, and are dealt to the groups in turn.
	Opponents []agents.Player
	// SetParams is called before each episode, from any thread.
	SetParams func(w *scenes.World, r *geom.Rand)
}

// Collector holds the copies of a scene.
type Collector struct {
	Groups []*Group

	pool   *parallel.Pool
	quotas []int
	errs   []error
	task   func(group, worker int)
}

// New builds the copies and starts their first rounds.
func New(setup Setup, pool *parallel.Pool) (*Collector, error) {
	if setup.Copies < len(setup.Teams) {
		return nil, fmt.Errorf("%d teams learn, which takes at least %[1]d copies", len(setup.Teams))
	}
	// Eight groups fill eight cores, and 8 to 32 rows keep a matrix product efficient.
	groups := max(min(setup.Copies/8, 8), setup.Copies/32, len(setup.Teams))
	groups -= groups % len(setup.Teams)
	c := &Collector{pool: pool, quotas: make([]int, len(setup.Brains)), errs: make([]error, groups)}
	c.task = func(group, _ int) { c.errs[group] = c.Groups[group].collect(c.quotas) }
	for i := range groups {
		copies := setup.Copies*(i+1)/groups - setup.Copies*i/groups
		own := setup
		if n := len(setup.Opponents); n > 0 {
			own.Opponent = &setup.Opponents[i/len(setup.Teams)%n]
		}
		g, err := newGroup(&own, copies, setup.Teams[i%len(setup.Teams)], geom.Mix(setup.Seed, uint64(i)))
		if err != nil {
			return nil, err
		}
		c.Groups = append(c.Groups, g)
	}
	return c, c.Restart()
}

// Collect plays on until some behaviour has about as many more steps as wanted
// gives for it. A behaviour that wants 0 is recorded but not waited for.
func (c *Collector) Collect(wanted []int) error {
	for b, steps := range wanted {
		groups := 0
		for _, g := range c.Groups {
			if g.learners[b].seats > 0 {
				groups++
			}
		}
		c.quotas[b] = (steps + groups - 1) / groups
	}
	c.pool.Run(len(c.Groups), c.task)
	if failed := slices.IndexFunc(c.errs, func(err error) bool { return err != nil }); failed >= 0 {
		return c.errs[failed]
	}
	return nil
}

// Rollouts returns a behaviour's rollout in each group. They are the same for the collector's life.
func (c *Collector) Rollouts(behavior int) []*Rollout {
	var rollouts []*Rollout
	for _, g := range c.Groups {
		rollouts = append(rollouts, g.learners[behavior].rollout)
	}
	return rollouts
}

// Discard forgets a behaviour's steps, and keeps the decisions that await their outcome.
func (c *Collector) Discard(behavior int) {
	for _, g := range c.Groups {
		g.discard(behavior)
	}
}

// Restart abandons every round for a new one. Whole steps are kept.
func (c *Collector) Restart() error {
	for _, g := range c.Groups {
		if err := g.restart(); err != nil {
			return err
		}
	}
	return nil
}

// GroupState is all that a group needs to go on exactly.
type GroupState struct {
	Rand     geom.Rand
	Rollouts []Rollout
	Worlds   []WorldState
}

// WorldState is one world's part of a GroupState.
type WorldState struct {
	Log   scenes.Log
	Hash  uint64
	Seats []SeatState
}

// SeatState is what a policy and the collector keep for one seat.
type SeatState struct {
	Rand       geom.Rand
	Memory     []float32
	Open       int32
	TeamReturn float64
	Fallen     bool
}

// State describes the collector. It shares memory with it until the next Collect.
func (c *Collector) State() []GroupState {
	states := make([]GroupState, len(c.Groups))
	for i, g := range c.Groups {
		states[i].Rand = g.rand
		for _, l := range g.learners {
			states[i].Rollouts = append(states[i].Rollouts, *l.rollout)
		}
		for _, w := range g.worlds {
			world := WorldState{Log: w.Log(), Hash: w.Hash()}
			for j, s := range w.Seats() {
				kept := w.seats[j]
				world.Seats = append(world.Seats, SeatState{s.Rand, s.Memory, kept.open, kept.teamReturn, kept.fallen})
			}
			states[i].Worlds = append(states[i].Worlds, world)
		}
	}
	return states
}

// Restore plays each world's log again. If the scene no longer matches them, it
// starts fresh rounds instead, and exact is false.
func (c *Collector) Restore(states []GroupState) (exact bool, err error) {
	if len(states) == len(c.Groups) {
		c.pool.Run(len(states), func(i, _ int) { c.errs[i] = c.Groups[i].restore(states[i]) })
		if errors.Join(c.errs...) == nil {
			return true, nil
		}
	}
	return false, c.Restart()
}
