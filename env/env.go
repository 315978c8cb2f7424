// Package env is the boundary between the trainer and whatever it steps.
//
// This plays the first action of each branch for one episode of any scene:
//
//	e, _ := cartpole.Definition.Env()
//	batch, _ := e.Open(1)
//	defer batch.Close()
//	rows := env.NewRows(e.Behaviors[0].Layout)
//	batch.Reset(0, 1, e.Defaults())
//	for batch.Episode(0).Ending == agents.NotEnded {
//		rows.Clear()
//		batch.Observe(func(copy, team, behavior int) *env.Rows { return rows })
//		batch.Act(rows)
//		batch.Step(nil)
//	}
//
// An [Env] is a plain [Description], and a way to open a [Batch] of copies that
// write into the caller's [Rows]. Training, evaluation and the benchmark know
// nothing else of a game. Scenes implement it, and so do environments in
// another process.
package env

import "github.com/gymkhana/gymkhana/agents"

// Env is a game that can be stepped in many copies.
type Env struct {
	Description
	// Open makes copies of the game, which stand still until they are Reset. Any goroutine may call it.
	Open func(copies int) (Batch, error)
}

// Batch is some copies of a game, counted from 0. One goroutine uses it at a time.
//
// Its caller goes round Observe, Act and Step. A copy whose episode has ended
// stands still until Reset or Continue. After an error the batch is of no more use.
type Batch interface {
	// Reset starts the round that follows from seed. params holds a value for each of the Description's.
	Reset(copy int, seed uint64, params []float64) error
	// Continue starts the next episode of a round that is not over.
	Continue(copy int, params []float64) error
	// Stop abandons a copy's episode, so that it stands still.
	Stop(copy int)
	// Observe adds a row for each agent that must decide, by copy, then team, then seat.
	Observe(to Router) error
	// Act answers rows that Observe added, with their Actions. Each needs its answer before Step.
	Act(rows *Rows)
	// Step advances each copy until an agent must decide or an episode ends. It
	// adds the final row of each agent whose episode ended after a decision, in
	// Observe's order, unless final is nil or gives nil for it. It returns the
	// copies whose own episode ended, in rising order and valid until the next Step.
	Step(final Router) (ended []int, err error)
	// Episode says how a copy's episode stands. The result is valid until the next call.
	Episode(copy int) *Episode
	// Close frees the copies.
	Close()
}

// Router says where the row of an agent goes. behavior is an index of Description.Behaviors.
type Router func(copy, team, behavior int) *Rows

// Episode is how one copy's episode stands.
type Episode struct {
	Ending agents.Ending
	// Winner is the team that won, or Nobody.
	Winner int
	// RoundOver says that the episode has ended, and was its round's last.
	RoundOver bool
	Teams     []TeamScore
}

// Nobody is the Winner of a draw, and of a game that is no contest.
const Nobody = -1

// TeamScore is what one team has done in an episode.
type TeamScore struct {
	// Return sums the agents' own rewards and GroupReturn, which they share.
	Return, GroupReturn float64
	// Decisions counts those of the team's busiest agent.
	Decisions int
	// Stats has a count for each of Description.Stats.
	Stats []float64
}

// Scripter is a Batch whose game has hand-written players.
type Scripter interface {
	// Script returns the named player of one agent, or nil if it has none.
	Script(copy, seat int, name string) agents.Script
}
