package env

import (
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/agents"
)

// Description says what is in a game.
type Description struct {
	Name      string
	Behaviors []Behavior
	// Seats are the agents that every copy has. A copy may add more in play,
	// numbered after these, each with the behaviour and team of one of these.
	// A seat keeps its behaviour and team for a whole round.
	Seats []Seat
	// Teams is at least 1, and more in a contest.
	Teams  int
	Params []Param
	// Stats names the counts that the game keeps for each team.
	Stats []string

	// Rival is the player that a contest is evaluated against; "random" if empty.
	Rival string
	// SwapsSides says that the game itself gives each team either side at random.
	SwapsSides bool
	// TicksPerSecond, MaxTicks (of an episode) and Episodes (of a round) are zero unless the game declares them.
	TicksPerSecond     float64
	MaxTicks, Episodes int
	// Remote says that another process steps the copies, so that a step is costly and mostly spent waiting.
	Remote bool
}

// Behavior is a kind of agent.
type Behavior struct {
	Name   string
	Layout *agents.Layout
}

// Seat is an agent's place in a copy.
type Seat struct {
	// Behavior is an index of Description.Behaviors.
	Behavior int
	Team     int
	// Scripts names the hand-written players that can fill the seat, in order.
	Scripts []string
}

// Contest reports whether teams play against each other.
func (d *Description) Contest() bool { return d.Teams > 1 }

// BehaviorIndex returns the place of the named behaviour in Behaviors, or -1.
func (d *Description) BehaviorIndex(name string) int {
	return slices.IndexFunc(d.Behaviors, func(b Behavior) bool { return b.Name == name })
}

// Plays reports whether a team has an agent of a behaviour.
func (d *Description) Plays(team, behavior int) bool {
	return slices.ContainsFunc(d.Seats, func(s Seat) bool { return s.Team == team && s.Behavior == behavior })
}

// Role names a team by its behaviours, as in "Archer+Knight".
func (d *Description) Role(team int) string {
	var names []string
	for i, b := range d.Behaviors {
		if d.Plays(team, i) {
			names = append(names, b.Name)
		}
	}
	return strings.Join(names, "+")
}

// Asymmetric reports whether the teams have different roles, as a chaser and a runner do.
func (d *Description) Asymmetric() bool {
	for team := 1; team < d.Teams; team++ {
		if d.Role(team) != d.Role(0) {
			return true
		}
	}
	return false
}

// Scripts returns the names of all the hand-written players, in order.
func (d *Description) Scripts() []string {
	var names []string
	for _, s := range d.Seats {
		names = append(names, s.Scripts...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Defaults returns the default of each of Params.
func (d *Description) Defaults() []float64 {
	values := make([]float64, len(d.Params))
	for i, p := range d.Params {
		values[i] = p.Default
	}
	return values
}
