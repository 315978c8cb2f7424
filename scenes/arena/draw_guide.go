package arena

import (
	"fmt"

	"github.com/gymkhana/gymkhana/scenes"
)

const howTo = "Touch the flag to take it, then keep your rival off it for three seconds. "

// selfPlay is a small network and a short run, which a browser finishes in about a minute.
var selfPlay = []string{
	"max_steps=1500000", "network_settings.hidden_units=32", "max_ticks=600",
	"hyperparameters.learning_rate=3e-3", "hyperparameters.num_epoch=2", "hyperparameters.batch_size=512", "hyperparameters.buffer_size=4096",
	"self_play.save_steps=40000", "self_play.swap_steps=10000",
}

var twoPeople = []string{"keyboard", "keyboard"}

var guides = map[string]scenes.Guide{
	"flag": {
		Title: "Capture the flag", HowTo: howTo + "Shoving is allowed. A match has five points.",
		Learning: selfPlay,
		Names:    map[string]string{"v0": "Loner", "v1": "Blocker", "v2": "Shover", "selfplay": "Self-taught"},
		Demos: []scenes.Demo{
			{Name: "v0", Title: "Warm-up: a rival who trained alone", Players: []string{"keyboard", "v0"}},
			{Name: "friends", Title: "Capture the flag for two people", Players: twoPeople},
			{
				Name: "v1-v0", Title: "Learning to block", Players: []string{"v1", "v0"},
				About: "Loner trained with no rival, and Blocker trained against Loner. Watch Blocker take the flag, then stay between it and Loner.",
			},
			{
				Name: "v2-v1", Title: "Learning to shove", Players: []string{"v2", "v1"},
				About: "Shover began as a copy of Blocker, and trained against it. Watch it circle the flag on the inside, and push Blocker wide.",
			},
			{
				Name: "selfplay-v2", Title: "Self-play against the ladder", Players: []string{"selfplay", "v2"},
				About: "Shover is the top of a ladder of rivals. Self-taught has only ever played its own past. Watch how each steals the flag back.",
			},
			{Name: "learn", Title: "Learning by self-play", Learn: true},
		},
	},
	"flag-solo": {
		Title: "Flag practice", HowTo: "Find the flag and touch it. It is yours three seconds later, and the sooner the better.",
		Learning: []string{"network_settings.hidden_units=32", "hyperparameters.learning_rate=3e-3"},
		Demos:    []scenes.Demo{{Name: "learn", Title: "Learning to find the flag", Learn: true}},
	},
	"flag-void":  {Title: "Over the edge", HowTo: howTo + "There is no wall: whoever falls off loses the point.", Learning: selfPlay},
	"flag-walls": {Title: "Four rooms", HowTo: howTo + "A model cannot see through walls, but you can.", Learning: selfPlay},
	"flag-button": {
		Title: "The boost tile", HowTo: howTo + "The violet tile makes you heavy and fast for ten seconds.",
		Learning: selfPlay,
		Demos: []scenes.Demo{{
			Name: "best-unaware", Title: "Is the boost worth it?", Players: []string{"best", "unaware"},
			About: "Champion trained with the boost, and Unaware just as long with a tile that did nothing. Watch Champion swerve over the violet tile.",
		}},
	},
}

// TimeLimit lets the clock follow the parameter max_ticks.
func (a *arena) TimeLimit() int { return a.maxTicks }

// Announce leaves it to the window to name the winner of a contest.
func (a *arena) Announce(w *scenes.World) scenes.Announcement {
	if w.Teams() > 1 {
		return scenes.Announcement{}
	}
	taken := w.Points(0)
	if taken == pointsPerRound {
		return scenes.Announcement{Title: "Every flag taken", Reason: fmt.Sprintf("All %d were found in time.", taken)}
	}
	return scenes.Announcement{Title: "Some flags got away", Reason: fmt.Sprintf("%d of %d were taken.", taken, pointsPerRound), Lost: true}
}
