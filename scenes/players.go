package scenes

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/suggest"
)

// The models in a run's folder.
const (
	BestModelFile = "best.safetensors"
	LastModelFile = "last.safetensors"
)

// Presets returns the names of the scene's shipped configs.
func (d *Definition) Presets() []string { return d.list("presets", ".yaml") }

// Models returns the names of the scene's shipped models.
func (d *Definition) Models() []string { return d.list("models", ".safetensors") }

func (d *Definition) list(folder, extension string) (names []string) {
	if d.Files == nil {
		return nil
	}
	files, _ := fs.Glob(d.Files, folder+"/*"+extension) // the pattern is well formed
	for _, file := range files {
		names = append(names, strings.TrimSuffix(path.Base(file), extension))
	}
	return names
}

// Preset returns the text of a shipped config.
func (d *Definition) Preset(name string) ([]byte, error) {
	if !slices.Contains(d.Presets(), name) {
		return nil, suggest.Unknown("preset of "+d.Name, name, d.Presets())
	}
	return fs.ReadFile(d.Files, "presets/"+name+".yaml")
}

// Model returns a shipped model.
func (d *Definition) Model(name string) (*agents.Model, error) {
	if !slices.Contains(d.Models(), name) {
		return nil, suggest.Unknown("model of "+d.Name, name, d.Models())
	}
	data, err := fs.ReadFile(d.Files, "models/"+name+".safetensors")
	if err != nil {
		return nil, err
	}
	return agents.DecodeModel(data)
}

// Scripts returns the names of the scene's scripted players.
func (d *Definition) Scripts() []string {
	w, err := NewWorld(d)
	if err != nil {
		return nil // whoever plays the scene is told why
	}
	names := map[string]agents.Script{}
	for _, s := range w.seats {
		maps.Copy(names, s.Scripts)
	}
	return slices.Sorted(maps.Keys(names))
}

// FindPlayer returns the player that a user named for the scene d, which may be
// nil: "random", a script, a shipped model as NAME or SCENE/NAME, a model file,
// or a run's folder, which stands for its best model.
func FindPlayer(all []*Definition, d *Definition, name string) (p agents.Player, err error) {
	p.Name = name
	lower := strings.ToLower(name)
	sceneName, modelName, qualified := strings.Cut(lower, "/")
	other, _ := Find(all, sceneName)
	switch {
	case lower == "random":
	case d != nil && slices.Contains(d.Scripts(), lower):
		p.Script = lower
	case d != nil && slices.Contains(d.Models(), lower):
		p.Model, err = d.Model(lower)
	case qualified && other != nil && slices.Contains(other.Models(), modelName):
		p.Model, err = other.Model(modelName)
	case exists(name):
		p.Model, err = agents.LoadModel(ModelPath(name))
	default:
		err = fmt.Errorf("%w, a model file or a run's folder", suggest.Unknown("player", name, playerNames(all, d)))
	}
	return p, err
}

// ModelPath returns the model file that a path stands for: the path itself, or
// in a run's folder the best model, and the last if none was evaluated yet.
func ModelPath(name string) string {
	for _, file := range []string{BestModelFile, LastModelFile} {
		if inside := filepath.Join(name, file); exists(inside) {
			return inside
		}
	}
	return name
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

func playerNames(all []*Definition, d *Definition) (names []string) {
	if d != nil {
		return slices.Concat([]string{"random"}, d.Scripts(), d.Models())
	}
	for _, scene := range all {
		for _, model := range scene.Models() {
			names = append(names, scene.Name+"/"+model)
		}
	}
	return names
}

// AsTrained returns the scene with the level and the fixed parameters that a
// player's model was trained with, if that was on this scene.
func (d *Definition) AsTrained(p agents.Player) (*Definition, error) {
	if p.Model == nil || p.Model.Provenance.Scene != d.Name {
		return d, nil
	}
	from := p.Model.Provenance
	if from.Level != "" && d.Level == "" {
		var err error
		if d, err = d.WithLevel("the level in "+p.Name, []byte(from.Level)); err != nil {
			return nil, err
		}
	}
	return d.With(from.Params), nil
}
