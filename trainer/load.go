package trainer

import (
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer/config"
)

// LoadConfig reads a config for a scene, checking its behaviours and parameters.
func LoadConfig(scene *scenes.Definition, sources config.Sources) (*config.Config, error) {
	sources.Scene = &config.Scene{
		Name:      scene.Name,
		Behaviors: func(fixed map[string]float64) ([]string, error) { return behaviorNames(scene.With(fixed)) },
	}
	for _, p := range scene.Params {
		param := config.Param{Name: p.Name, Min: p.Min, Max: p.Max, Choices: p.Choices, Whole: p.Whole, Fixed: p.Fixed}
		sources.Scene.Params = append(sources.Scene.Params, param)
	}
	return config.Load(sources)
}

func behaviorNames(scene *scenes.Definition) (names []string, err error) {
	game, err := scene.Env()
	if err != nil {
		return nil, err
	}
	for _, b := range game.Behaviors {
		names = append(names, b.Name)
	}
	return names, nil
}
