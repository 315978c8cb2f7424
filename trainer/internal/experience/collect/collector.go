// Package collect plays many copies of a game and records what the learning
// agents experience. It serves every learner.
//
// The copies are split into groups, whose number depends on the copies alone.
// A group steps its copies and runs its own batches through the networks, so
// threads never wait for each other inside a rollout and never change its result.
package collect

import (
	"cmp"
	"fmt"
	"sync"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/parallel"
)

// Everyone is the Team of a group in which all agents learn.
const Everyone = -1

// Setup says what to play.
type Setup struct {
	Env    *env.Env
	Copies int
	Seed   uint64
	// Brains holds one brain for each behaviour that learns. Other slices follow its order.
	Brains []brains.Brain
	// Linkers holds the Linker of each brain's learner. Where it has none, each agent's steps are its own.
	Linkers []Linker
	// Teams are the teams that learn, taken in turn by the groups, or just Everyone.
	Teams []int
	// Opponents fill the other teams, and are dealt to the groups in turn. With none, each Group's Snapshots do.
	Opponents []agents.Player
	// Params, unless nil, sets the parameters of an episode. Any thread may call it.
	Params func(values []float64, r *geom.Rand)
	// OnBusy, unless nil, is called after each turn of a group, from its thread.
	OnBusy func()
}

// Collector holds the copies of a game.
type Collector struct {
	Groups []*Group

	pool   *parallel.Pool
	remote bool
	quotas []int
	errs   []error
	task   func(group, worker int)
}

// New builds the copies and starts their first rounds. Close it when done.
func New(setup Setup, pool *parallel.Pool) (*Collector, error) {
	if setup.Copies < len(setup.Teams) {
		return nil, fmt.Errorf("%d teams learn, which takes at least %[1]d copies", len(setup.Teams))
	}
	// Eight groups fill eight cores, and 8 to 32 rows keep a matrix product efficient.
	groups := max(min(setup.Copies/8, 8), setup.Copies/32, len(setup.Teams))
	groups -= groups % len(setup.Teams)
	c := &Collector{pool: pool, remote: setup.Env.Remote, quotas: make([]int, len(setup.Brains)), errs: make([]error, groups)}
	c.task = func(group, _ int) { c.errs[group] = c.Groups[group].collect(c.quotas) }
	for i := range groups {
		copies := setup.Copies*(i+1)/groups - setup.Copies*i/groups
		var opponent *agents.Player
		if len(setup.Opponents) > 0 {
			opponent = &setup.Opponents[i/len(setup.Teams)%len(setup.Opponents)]
		}
		g, err := newGroup(&setup, copies, setup.Teams[i%len(setup.Teams)], opponent, geom.Mix(setup.Seed, uint64(i)))
		if err != nil {
			c.Close()
			return nil, err
		}
		c.Groups = append(c.Groups, g)
	}
	if err := c.Restart(); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// Close frees the copies.
func (c *Collector) Close() {
	for _, g := range c.Groups {
		g.lineup.Close()
	}
}

// Collect plays on until some behaviour has about as many more steps as wanted
// gives for it, or has been waited for long enough. The steps of a behaviour
// that wants 0 are dropped.
func (c *Collector) Collect(wanted []int) error {
	for b, steps := range wanted {
		groups := 0
		for _, g := range c.Groups {
			if g.Learns(b) {
				groups++
			}
		}
		c.quotas[b] = (steps + groups - 1) / groups
	}
	c.forEachGroup(c.task)
	return cmp.Or(c.errs...)
}

func (c *Collector) forEachGroup(task func(group, worker int)) {
	if !c.remote {
		c.pool.Run(len(c.Groups), task)
		return
	}
	// With all groups under way, the other process has one to step while we decide for another.
	var all sync.WaitGroup
	for i := range c.Groups {
		all.Go(func() { task(i, 0) })
	}
	all.Wait()
}

// Rollouts returns a behaviour's rollout in each group. They are the same for the collector's life.
func (c *Collector) Rollouts(behavior int) []*Rollout {
	var rollouts []*Rollout
	for _, g := range c.Groups {
		rollouts = append(rollouts, g.tracks[behavior].Rollout)
	}
	return rollouts
}

// Discard forgets a behaviour's steps, and keeps the decisions that await their outcome.
func (c *Collector) Discard(behavior int) {
	for _, g := range c.Groups {
		g.tracks[behavior].discard()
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
