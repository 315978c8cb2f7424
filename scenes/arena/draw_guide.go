package arena

import "github.com/gymkhana/gymkhana/scenes"

const howTo = "Touch the flag to take it, then keep your rival off it for three seconds. "

var guides = map[string]scenes.Guide{
	"flag": {
		Title: "Capture the flag", HowTo: howTo + "Shoving is allowed. A match has five points.",
		Demos: []scenes.Demo{
			{Name: "v0", Title: "Warm-up: a rival who trained alone", Players: []string{"keyboard", "v0"}},
			{Name: "friends", Title: "Two people, one keyboard", Players: []string{"keyboard", "keyboard"}},
			{Name: "v1-v0", Title: "Learning to block", Players: []string{"v1", "v0"}},
			{Name: "v2-v1", Title: "Learning to shove", Players: []string{"v2", "v1"}},
			{Name: "selfplay-v2", Title: "Self-play against the ladder", Players: []string{"selfplay", "v2"}},
			{Name: "learn", Title: "Learning by self-play", Learn: true},
		},
	},
	"flag-solo": {
		Title: "Flag practice", HowTo: "Find the flag and touch it. It is yours three seconds later, and the sooner the better.",
		Learning: []string{"network_settings.hidden_units=32", "hyperparameters.learning_rate=3e-3"},
		Demos:    []scenes.Demo{{Name: "learn", Title: "Learning to find the flag", Learn: true}},
	},
	"flag-void":  {Title: "Over the edge", HowTo: howTo + "There is no wall: whoever falls off loses the point."},
	"flag-walls": {Title: "Four rooms", HowTo: howTo + "A model cannot see through walls, but you can."},
	"flag-button": {
		Title: "The boost tile", HowTo: howTo + "The violet tile makes you heavy and fast for ten seconds.",
		Demos: []scenes.Demo{{Name: "best-unaware", Title: "Is the boost worth it?", Players: []string{"best", "unaware"}}},
	},
}
