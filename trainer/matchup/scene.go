package matchup

import (
	"fmt"
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer/config"
)

// Scene returns the named scene, with the levels at some paths if there are any.
func (f Finder) Scene(name string, levels ...string) (*scenes.Definition, error) {
	if f.Elsewhere != nil {
		if scene, ok := f.Elsewhere(name); ok {
			return WithLevels(scene, levels...)
		}
	}
	scene, err := scenes.Find(f.Scenes, name)
	if err != nil {
		return nil, fault.Input(err)
	}
	return WithLevels(scene, levels...)
}

// Arrange returns a scene as some players are to play it: with the level and
// the fixed parameters that their models were trained with on that scene, and
// with sets, each KEY=VALUE. Where the models disagree, the user has to choose.
func Arrange(scene *scenes.Definition, players []agents.Player, sets []string) (*scenes.Definition, error) {
	trained := slices.DeleteFunc(slices.Clone(players), func(p agents.Player) bool {
		return p.Model == nil || p.Model.Provenance.Scene != scene.Name
	})
	scene, err := agreeOnLevel(scene, trained)
	if err != nil {
		return nil, fault.Input(err)
	}
	scene, err = agreeOnArguments(scene, trained, sets)
	if err != nil {
		return nil, fault.Input(err)
	}
	values, err := config.ParseParams(scene.Params, slices.DeleteFunc(slices.Clone(sets), config.IsArgument))
	if err != nil {
		return nil, fault.Input(err)
	}
	for _, p := range scene.Params {
		if _, chosen := values[p.Name]; chosen || !p.Fixed {
			continue
		}
		values[p.Name], err = agreeOnParam(p, trained)
		if err != nil {
			return nil, fault.Input(err)
		}
	}
	return scene.With(values), nil
}

func agreeOnLevel(scene *scenes.Definition, trained []agents.Player) (*scenes.Definition, error) {
	chosen, _ := scene.Changes()
	if chosen != "" || len(trained) == 0 {
		return scene, nil
	}
	first := trained[0]
	level := first.Model.Provenance.Level
	for _, p := range trained {
		if p.Model.Provenance.Level != level {
			return nil, fmt.Errorf("%s and %s were trained on different levels; choose one with --level FILE or --level %s", first.Name, p.Name, BuiltInLevel)
		}
	}
	if level == "" {
		return scene, nil
	}
	return scene.WithLevel("the level in "+first.Name, []byte(level))
}

func agreeOnParam(param scenes.Param, trained []agents.Player) (float64, error) {
	agreed, by := param.Default, ""
	for _, p := range trained {
		value, known := p.Model.Provenance.Params[param.Name]
		switch {
		case !known:
		case by == "":
			agreed, by = value, p.Name
		case value != agreed:
			return 0, fmt.Errorf("%[2]s was trained with %[1]s=%[3]s and %[4]s with %[1]s=%[5]s; choose with --set %[1]s=VALUE",
				param.Name, by, param.Format(agreed), p.Name, param.Format(value))
		}
	}
	return agreed, nil
}
