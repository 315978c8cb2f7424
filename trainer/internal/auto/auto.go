// Package auto chooses a learner and its settings for a game that nobody has tuned.
//
// It goes by the game's layout, by whether a step is costly, and by the budget:
// never by a name or the clock. What depends on the run itself, such as the size
// of the rewards and when to stop, it leaves to settings that adapt.
// docs/results/auto.md has the measurements behind the choices.
package auto

import (
	"cmp"
	"fmt"
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/internal/suggest"
	"github.com/gymkhana/gymkhana/sensors"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/learners"
)

// block is a part of a config.
type block = map[string]any

// task is all that the choice goes by.
type task struct {
	// costly says that a step takes far longer than learning from it once.
	costly         bool
	contest, alone bool // alone: a copy has one agent
	selfPlay       bool
	// budget is the number of steps, or 0 if the run is to go on while it improves.
	budget int64

	inputs          int // numbers in an observation, apart from pictures
	pictures, lists bool
	discrete        bool
	axes            int
}

func taskOf(game *env.Description, wish config.Wish) task {
	layout := game.Behaviors[game.BehaviorIndex(wish.Behavior)].Layout
	t := task{
		costly: game.Remote, contest: game.Contest(), alone: len(game.Seats) == 1, selfPlay: game.Contest() && !wish.Opponent,
		budget: wish.MaxSteps, discrete: len(layout.Branches) > 0, axes: len(layout.Axes),
	}
	for _, s := range layout.Sensors {
		t.lists = t.lists || s.Kind == sensors.EntityList
		if s.Kind == sensors.Image && slices.Min(s.Shape[1:]) >= leastPictureSide {
			t.pictures = true
		} else {
			t.inputs += s.Size()
		}
	}
	return t
}

// leastPictureSide sets a camera's picture apart from a board's grid.
const leastPictureSide = 20

// mostReplayedSteps is the largest budget at which learning from each step many times is worth the wait.
const mostReplayedSteps = 1_000_000

// method returns the trainer type that suits the task.
func (t task) method() string {
	switch {
	case !t.costly || !t.alone || t.pictures || t.budget > mostReplayedSteps:
		return "ppo"
	case t.axes > 0:
		return "sac"
	}
	return "dqn"
}

// Choose returns the settings of one behaviour as YAML, with those of the run under the key run.
func Choose(game *env.Description, wish config.Wish) ([]byte, error) {
	if game.BehaviorIndex(wish.Behavior) < 0 {
		return nil, fmt.Errorf("%s has no behavior %s", game.Name, wish.Behavior)
	}
	t := taskOf(game, wish)
	method := cmp.Or(wish.TrainerType, t.method())
	recipe, known := recipes[method]
	if !known {
		recipe = plain
	}
	chosen := recipe(t)
	settings := block{
		"trainer_type":     method,
		"hyperparameters":  chosen.hyperparameters,
		"network_settings": chosen.network,
		"reward_signals":   block{"extrinsic": chosen.reward},
		"time_horizon":     128,
		"max_steps":        cmp.Or(t.budget, chosen.limit),
		"summary_freq":     max(cmp.Or(t.budget, 10*chosen.patience)/100, 1),
		"run":              t.run(chosen),
	}
	if chosen.average > 0 {
		settings["average_weights"] = chosen.average
	}
	if t.selfPlay {
		interval := max(cmp.Or(t.budget, chosen.limit/2)/100, 1000)
		settings["self_play"] = block{"save_steps": interval, "swap_steps": interval / 5, "window": 30, "play_against_latest_model_ratio": 0.4}
	}
	return yaml.Marshal(settings)
}

// choice is what a recipe settles.
type choice struct {
	hyperparameters, network, reward block
	copies                           int
	average                          float64
	// With no budget, the run ends after patience steps without a gain, or at limit.
	patience, limit int64
}

func (t task) run(c choice) block {
	run := block{"copies": c.copies}
	if t.budget == 0 {
		run["patience"] = c.patience
	}
	if t.costly {
		// The usual hundred episodes would leave room for hardly any evaluation.
		run["evaluation"] = block{"episodes": 20, "interval": max(cmp.Or(t.budget/10, c.patience/2), 1)}
	}
	return run
}

// Methods returns the names that File takes.
func Methods() []string { return append(learners.Names(nil), "rainbow") }

// File returns a config that asks for auto, with a method unless that is empty.
func File(method string) ([]byte, error) {
	file := block{"preset": "auto"}
	switch {
	case method == "":
	case method == "rainbow":
		file["default_settings"] = block{"trainer_type": "dqn", "hyperparameters": block{"noisy": true, "prioritized": true}}
	case slices.Contains(Methods(), method):
		file["default_settings"] = block{"trainer_type": method}
	default:
		return nil, suggest.Unknown("method", method, Methods())
	}
	return yaml.Marshal(file)
}
