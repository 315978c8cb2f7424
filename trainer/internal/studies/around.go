package studies

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/internal/settings"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/config"
)

// searchFile is where a study that had no file leaves the one that was made for it.
const searchFile = "study.yaml"

// The hyperparameters that a search with no file varies, if the method has them, and by what factor either way.
var (
	variedNumbers = map[string]float64{"learning_rate": 5, "beta": 10, "tau": 4, "steps_per_update": 2}
	variedCounts  = map[string]float64{"num_epoch": 2, "target_update_interval": 4, "episodes_per_update": 2}
)

// searchAround returns the file of a search around the settings that auto chooses for a scene.
// The user's sets count in that choice, and are not varied.
func searchAround(scene *scenes.Definition, sets []string) ([]byte, error) {
	file, err := trainer.Preset(scene, trainer.AutoPreset)
	if err != nil {
		return nil, err
	}
	c, err := trainer.LoadConfig(scene, config.Sources{Config: file, Sets: sets})
	if err != nil {
		return nil, err
	}
	vary := settings.NewBlock(settings.Place{}, "vary")
	for _, name := range slices.Sorted(maps.Keys(c.Behaviors)) {
		for _, axis := range axesAround(c.Behaviors[name]) {
			if isSet(axis.Key, sets) || isSet(name+"."+axis.Key, sets) {
				continue
			}
			if len(c.Behaviors) > 1 {
				axis = axis.As(name + "." + axis.Key)
			}
			vary = vary.With(axis)
		}
	}
	checks := 4.0
	if c.Run.Patience > 0 { // each run has a length of its own, so there are no quarters to compare
		checks = 1
	}
	body := settings.NewBlock(settings.Place{}, search,
		settings.NewNumber("settings", 24),
		settings.NewNumber("checks", checks),
		settings.NewScalar(settings.Place{}, "middle_first", "true"),
		vary,
	)
	return settings.NewBlock(settings.Place{}, "",
		settings.NewString("name", plain(scene.Name+"-search")),
		settings.NewString("scene", scene.Name),
		settings.NewString("preset", trainer.AutoPreset),
		body,
	).YAML(), nil
}

// isSet reports whether one of the sets gives a key, or a block that names it.
func isSet(key string, sets []string) bool {
	return slices.ContainsFunc(sets, func(set string) bool {
		given, value, _ := strings.Cut(set, "=")
		given = strings.TrimSpace(given)
		return given == key || strings.HasPrefix(key, given+".") && strings.Contains(value, key[strings.LastIndex(key, ".")+1:])
	})
}

// axesAround returns entries of a vary block, each with a behaviour's own value in its middle.
func axesAround(b config.Behavior) (axes []*settings.Node) {
	for _, key := range slices.Sorted(maps.Keys(b.Hyperparameters)) {
		value, _ := b.Hyperparameters[key].(float64)
		path, factor := "hyperparameters."+key, variedNumbers[key]
		if value < 1 { // a rate or a share, which must stay one
			factor = min(factor, 1/value)
		}
		switch {
		case value > 0 && factor > 1:
			axes = append(axes, settings.NewBlock(settings.Place{}, path,
				rounded("min", value/factor), rounded("max", value*factor), settings.NewScalar(settings.Place{}, "log", "true")))
		case variedCounts[key] > 0 && value >= 2:
			axes = append(axes, choices(path, math.Ceil(value/variedCounts[key]), value, value*variedCounts[key]))
		}
	}
	if b.Network.NumLayers > 0 && b.Network.HiddenUnits > 1 {
		units := b.Network.HiddenUnits
		axes = append(axes, choices("network_settings.hidden_units", float64(units/2), float64(units), float64(2*units)))
	}
	gamma := b.RewardSignals.Extrinsic.Gamma
	if gamma >= 0.75 && gamma < 1 { // a horizon four times as short, or as long
		axes = append(axes, choices("reward_signals.extrinsic.gamma", 1-4*(1-gamma), gamma, 1-(1-gamma)/4))
	}
	return axes
}

func choices(key string, values ...float64) *settings.Node {
	list := settings.NewList(settings.Place{}, key)
	for _, value := range values {
		list.Children = append(list.Children, rounded("", value))
	}
	return list
}

func rounded(key string, value float64) *settings.Node {
	return settings.NewScalar(settings.Place{}, key, fmt.Sprintf("%.8g", value))
}
