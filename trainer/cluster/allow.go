package cluster

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/bridge"
	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer/matchup"
)

// allowed is the Python modules, and whole names of environments, that a worker's owner trusts.
type allowed []string

// check refuses a Python environment that would run code which the worker's owner did not choose.
func (a allowed) check(name string, arguments map[string]string) error {
	module := bridge.Module(name)
	covers := func(entry string) bool {
		return entry == name || module != "" && strings.HasPrefix(module+".", entry+".")
	}
	if slices.ContainsFunc(a, covers) {
		return nil
	}
	if module != "" {
		return fmt.Errorf("%s imports a Python module, so only a worker started with --allow %s runs it", name, module)
	}
	for _, key := range slices.Sorted(maps.Keys(arguments)) {
		if !matchup.IsPlain(key, arguments[key]) {
			return fmt.Errorf("%s could name a file or code, so only a worker started with --allow %s takes it", key, name)
		}
	}
	return nil
}

// guard makes a finder's Python environments connect only as far as is allowed.
func (a allowed) guard(finder matchup.Finder) matchup.Finder {
	find := finder.Elsewhere
	finder.Elsewhere = func(name string) (*scenes.Definition, bool) {
		scene, ok := find(name)
		if !ok {
			return nil, false
		}
		connect := scene.Connect
		scene.Connect = func(arguments map[string]string) (*env.Env, error) {
			if err := a.check(scene.Name, arguments); err != nil {
				return nil, err
			}
			return connect(arguments)
		}
		return scene, true
	}
	return finder
}
