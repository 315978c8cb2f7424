package matchup

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/internal/files"
	"github.com/gymkhana/gymkhana/internal/rundir"
	"github.com/gymkhana/gymkhana/internal/suggest"
	"github.com/gymkhana/gymkhana/scenes"
)

// meaning is one thing that a name can stand for.
type meaning struct {
	// what describes it, and spelling names it and nothing else.
	what, spelling string
	load           func() (agents.Player, error)
}

// Player returns the player that a user named for a scene, which may be nil:
// "random", a script, a shipped model as NAME or SCENE/NAME, a model file, or a
// run's folder or id, which stands for its best model. NAME@0.3 gives it a
// handicap. A name that means two things is refused.
func (f Finder) Player(scene *scenes.Definition, name string) (agents.Player, error) {
	if p, given := f.Given[name]; given {
		return p, nil
	}
	meanings := f.meanings(scene, name)
	switch {
	case len(meanings) == 1:
		p, err := meanings[0].load()
		p.Name = name
		return p, fault.Input(err)
	case len(meanings) > 1:
		a, b := meanings[0], meanings[1]
		return agents.Player{}, fault.Inputf("%q means both %s and %s; write %s or %s", name, a.what, b.what, a.spelling, b.spelling)
	case strings.Contains(name, "@"):
		return f.handicapped(scene, name)
	}
	return agents.Player{}, fault.Inputf("%w, a model file or a run's folder", suggest.Unknown("player", name, f.names(scene)))
}

// Own returns one of a scene's own players, such as its Rival, whatever files there are of that name.
func Own(scene *scenes.Definition, name string) (agents.Player, error) {
	m, ok := ownMeaning(scene, name)
	if !ok {
		return Finder{}.Player(scene, name)
	}
	p, err := m.load()
	p.Name = name
	return p, err
}

// Rival returns the player that a contest is evaluated against by default.
func Rival(scene *scenes.Definition) (agents.Player, error) {
	return Own(scene, cmp.Or(scene.Rival, "random"))
}

func (f Finder) handicapped(scene *scenes.Definition, name string) (agents.Player, error) {
	at := strings.LastIndex(name, "@")
	p, err := f.Player(scene, name[:at])
	if err != nil {
		return p, err
	}
	p.Name = name
	p.Handicap, err = strconv.ParseFloat(name[at+1:], 64)
	if err != nil || !(p.Handicap >= 0 && p.Handicap <= 1) {
		return p, fault.Inputf("the handicap in %q must be a number from 0 to 1, as in %s@0.3", name, name[:at])
	}
	return p, nil
}

func (f Finder) meanings(scene *scenes.Definition, name string) (all []meaning) {
	owner, own := scene, name
	if sceneName, rest, qualified := strings.Cut(name, "/"); qualified {
		owner, own = f.owner(scene, sceneName), rest
	}
	if m, ok := ownMeaning(owner, own); ok && (owner != nil || own == name) {
		all = append(all, m)
	}
	// Something else of that name, such as a folder of source code, counts only if nothing better does.
	if isModel(name) {
		all = append(all, fileMeaning(name, "./"+name))
	}
	if inResults := filepath.Join(f.ResultsDir, name); f.ResultsDir != "" && inResults != filepath.Clean(name) && filepath.Base(name) == name && isModel(inResults) {
		all = append(all, fileMeaning(inResults, filepath.ToSlash(inResults)))
	}
	if len(all) == 0 && files.Exists(name) {
		all = append(all, fileMeaning(name, name))
	}
	return all
}

// owner returns the scene of a name, or nil.
func (f Finder) owner(scene *scenes.Definition, name string) *scenes.Definition {
	if scene != nil && strings.EqualFold(scene.Name, name) {
		return scene
	}
	found, _ := scenes.Find(f.Scenes, name)
	return found
}

func ownMeaning(scene *scenes.Definition, name string) (m meaning, ok bool) {
	lower := strings.ToLower(name)
	if scene != nil {
		m.spelling = scene.Name + "/" + lower
	}
	switch {
	case lower == "random":
		m.what = "chance"
		m.load = func() (agents.Player, error) { return agents.Player{}, nil }
	case scene == nil:
		return m, false
	case slices.Contains(scene.Scripts(), lower):
		m.what = "a script"
		m.load = func() (agents.Player, error) { return agents.Player{Script: lower}, nil }
	case slices.Contains(scene.Models(), lower):
		m.what = "a shipped model"
		m.load = func() (agents.Player, error) {
			model, err := scene.Model(lower)
			return agents.Player{Model: model}, err
		}
	default:
		return m, false
	}
	return m, true
}

// isModel reports whether a path is a model's, a run's or a study's, as far as its name tells.
func isModel(path string) bool {
	return rundir.IsRun(path) || rundir.ModelPath(path) != path || filepath.Ext(path) == ".safetensors" && files.Exists(path)
}

// ErrNoModelYet is the error for a run that has yet to save a model.
var ErrNoModelYet = errors.New("the run has not saved a model yet")

func fileMeaning(path, spelling string) meaning {
	load := func() (agents.Player, error) {
		file := rundir.ModelPath(path)
		if file == path && rundir.IsRun(path) {
			return agents.Player{}, fmt.Errorf("%s: %w", path, ErrNoModelYet)
		}
		model, err := agents.LoadModel(file)
		return agents.Player{Model: model}, err
	}
	return meaning{what: "the model in " + path, spelling: spelling, load: load}
}

// names lists the players to suggest.
func (f Finder) names(scene *scenes.Definition) (names []string) {
	if scene != nil {
		return slices.Concat(slices.Sorted(maps.Keys(f.Given)), []string{"random"}, scene.Scripts(), scene.Models())
	}
	for _, other := range f.Scenes {
		for _, model := range other.Models() {
			names = append(names, other.Name+"/"+model)
		}
	}
	return names
}
