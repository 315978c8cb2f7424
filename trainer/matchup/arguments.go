package matchup

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer/config"
)

// plainJSON has no text but single words, and so no path, dotted name or code.
var plainJSON = regexp.MustCompile(`^([^"]|"[\w-]*")*$`)

// IsPlain reports whether an environment's argument may be taken from a file that
// someone else wrote. It is unknown what a constructor would do with more than numbers and words.
func IsPlain(key, value string) bool {
	return !strings.HasPrefix(key, "env.") || plainJSON.MatchString(value)
}

// agreeOnArguments gives an environment the arguments that the user sets, and
// for the rest those that the models were trained with.
func agreeOnArguments(scene *scenes.Definition, trained []agents.Player, sets []string) (*scenes.Definition, error) {
	chosen, err := config.Arguments(config.Sources{Sets: sets})
	if err != nil {
		return nil, err
	}
	scene, err = scene.WithArguments(chosen)
	if err != nil || scene.Connect == nil {
		return scene, err
	}
	agreed := map[string]string{}
	for _, p := range trained {
		own := p.Model.Provenance.Arguments
		for _, key := range slices.Sorted(maps.Keys(own)) {
			other := slices.IndexFunc(trained, func(q agents.Player) bool { return q.Model.Provenance.Arguments[key] != own[key] })
			switch {
			case scene.Arguments[key] != "":
			case other >= 0:
				return nil, fmt.Errorf("%s and %s were trained with different %[3]s; choose with --set %[3]s=VALUE", p.Name, trained[other].Name, key)
			case !IsPlain(key, own[key]):
				return nil, fmt.Errorf("%s was trained with %s=%.200s. Such text could name a file or code, so a model cannot choose it; give it with --set %[2]s=VALUE", p.Name, key, own[key])
			default:
				agreed[key] = own[key]
			}
		}
	}
	return scene.WithArguments(agreed)
}
