package scenes

import (
	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
)

// The interfaces in this file are optional, and only change what people are shown.
// Like Draw, their methods must change nothing and are never called in training.

// Scorer is a Scene with a score of its own, which people see in place of the reward.
type Scorer interface {
	// Scores returns one for each team in order, then one for each side that the scene plays itself.
	Scores(w *World) []Score
}

// Score is how one side stands.
type Score struct {
	Value float64
	// Unit says what is counted, such as "coins". It may be empty.
	Unit string
	// Name is what the side is called. If it is empty, a team goes by its players.
	Name string
}

// Announcer is a Scene with words of its own for the end of a round.
type Announcer interface {
	// Announce is called once the round is over.
	Announce(w *World) Announcement
}

// Announcement tells people how a round ended.
type Announcement struct {
	// Title is a few words, such as "The hall is held". If it is empty, the winner is named:
	// the team with most points in a contest, and otherwise the side with the highest Score.
	Title string
	// Reason is a sentence on why the round ended.
	Reason string
	// Lost gives the Title the colour and the sound of a defeat.
	Lost bool
}

// TimeLimiter is a Scene that calls TimeOut before MaxTicks, so that the clock on screen needs telling.
type TimeLimiter interface {
	// TimeLimit returns the tick on which this episode times out.
	TimeLimit() int
}

// Aimer is a Scene in which people aim with the mouse or a finger.
type Aimer interface {
	// Aim sets the axes that point an agent at a place in the world, each from -1 to 1.
	// They arrive as the keys and sticks have set them.
	Aim(a *agents.Agent, at geom.Vec, axes []float64)
}
