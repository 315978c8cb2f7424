package agents

// Player says who fills a team: a model, a script, a function of the caller's
// or, with none of those, chance.
type Player struct {
	// Name is for messages.
	Name  string
	Model *Model
	// Script names one of the agents' Scripts.
	Script string
	// Control decides for each of the team's agents, as a game's own keyboard code might.
	Control Script
	// Deterministic makes a model take its likeliest action, and not draw one.
	Deterministic bool
	// Handicap is the chance, from 0 to 1, that an agent repeats its last action
	// in place of the one chosen, as if it were slow to react.
	Handicap float64
}
