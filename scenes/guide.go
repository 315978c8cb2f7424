package scenes

import (
	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
)

// Guide is what the window tells people about a scene. All of it may be left out.
type Guide struct {
	// Title is the scene's name in the menu; Definition.Name if empty.
	Title string
	// HowTo gives the rules in two or three sentences; Definition.About if empty.
	// The window adds the keys.
	HowTo string
	// Seats names the agents, in the order in which they were added.
	Seats []string
	// Players are who plays unless others are chosen, named as on play's command line.
	// If there are none, a person does, with or against the shipped models.
	Players []string
	// Names gives shipped models and scripts the names that people see, such as "Blocker" for v1.
	Names map[string]string
	// Music is a .wav, .ogg or .mp3 file in Definition.Files, which loops during play.
	Music string
	// Learning changes the scene's preset for "Watch it learn", each as for train
	// --set. A browser trains on one thread, so a smaller network may be wanted.
	Learning []string
	// Demos are further entries in the menu, after the one that every scene has.
	Demos []Demo
}

// Demo is an entry in the menu.
type Demo struct {
	// Name follows the scene's in the demo's link, as in #flag/v1-v0.
	Name, Title string
	// About says who the players are and what to watch for, in place of the rules.
	About string
	// Players are named as on play's command line.
	Players []string
	// Learn trains a new player with the scene's preset, while it plays on screen.
	Learn bool
}

// Locator is a Scene that can say where an agent is, so that the window points
// out a person's character before the start.
type Locator interface {
	Locate(a *agents.Agent) geom.Vec
}

// Picker is a Scene in which people choose actions by pointing, as on a board.
type Picker interface {
	// Pick returns the action that a click or tap at a place in the world stands
	// for. It must change nothing, and need not check that the action is allowed.
	Pick(a *agents.Agent, at geom.Vec) (branch, action int, ok bool)
}
