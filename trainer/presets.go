package trainer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/internal/suggest"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/auto"
)

const (
	// DefaultPreset stands for a scene's own DefaultPreset.
	DefaultPreset = ""
	// AutoPreset leaves the learner and its settings to the trainer. Every scene has it.
	AutoPreset = "auto"
)

// Preset returns one of a scene's configs: a shipped one, AutoPreset, or for
// the name of a method that it ships none for, what Auto gives.
func Preset(scene *scenes.Definition, name string) (config.File, error) {
	name = cmp.Or(name, scene.DefaultPreset)
	shipped := cmp.Or(name, "ppo")
	if slices.Contains(scene.Presets(), shipped) {
		data, err := scene.Preset(shipped)
		return config.File{Name: fmt.Sprintf("%s/presets/%s.yaml", scene.Name, shipped), Data: data}, err
	}
	if name == DefaultPreset || name == AutoPreset {
		return Auto("")
	}
	if !slices.Contains(auto.Methods(), name) {
		known := slices.Concat(scene.Presets(), []string{AutoPreset}, auto.Methods())
		slices.Sort(known)
		return config.File{}, suggest.Unknown("preset or method of "+scene.Name, name, slices.Compact(known))
	}
	return Auto(name)
}

// Auto returns the config that leaves all to the trainer, but for the method if that is not empty.
func Auto(method string) (config.File, error) {
	text, err := auto.File(method)
	return config.File{Name: strings.TrimSpace(AutoPreset + " " + method), Data: text}, err
}
