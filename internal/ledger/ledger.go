// Package ledger holds what passes between a scene and the engine through an agent.
package ledger

// Ledger is the inside of an agents.Agent.
type Ledger struct {
	// Action is the one in force, and Decided says that it is new on this tick.
	Action  []float32
	Decided bool
	// Reward is the agent's own since its last decision, and Return since the scene's episode began.
	Reward, Return float64
	// Present is what the scene wants; the agent's seat follows at the end of the tick.
	Present bool
	// Interrupted says that an agent which is not Present has timed out, and not terminated.
	Interrupted bool
	// Removed says that the agent is out of the round for good.
	Removed bool
	// Requested asks for a decision before the next tick.
	Requested bool
}

// Of returns the ledger of an *agents.Agent. Package agents sets it, so that the
// engine can reach what is no business of a game.
var Of func(agent any) *Ledger
