package trainer

import (
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/auto"
)

// LoadConfig reads a config for a scene, checking its behaviours and parameters.
func LoadConfig(scene *scenes.Definition, sources config.Sources) (*config.Config, error) {
	if scene.Connect != nil { // the arguments of a Python environment decide what it is
		var err error
		scene, err = WithArguments(scene, sources)
		if err != nil {
			return nil, err
		}
	}
	sources.Scene = &config.Scene{
		Name:      scene.Name,
		Params:    scene.Params,
		Behaviors: func(fixed map[string]float64) ([]string, error) { return behaviorNames(scene.With(fixed)) },
		Auto: func(wish config.Wish) ([]byte, error) {
			game, err := scene.With(wish.Fixed).Env()
			if err != nil {
				return nil, err
			}
			return auto.Choose(&game.Description, wish)
		},
	}
	c, err := config.Load(sources)
	if err == nil && scene.Connect == nil {
		_, err = scene.WithArguments(c.Arguments) // which refuses any
	}
	if err != nil {
		return nil, err
	}
	return c, nil
}

// WithArguments returns a Python environment with the arguments that a config gives it, and any other scene as it is.
func WithArguments(scene *scenes.Definition, sources config.Sources) (*scenes.Definition, error) {
	arguments, err := config.Arguments(sources)
	if err != nil && scene.Connect != nil { // for any other scene, Load lists it among all the mistakes
		return nil, err
	}
	return scene.WithArguments(arguments)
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
