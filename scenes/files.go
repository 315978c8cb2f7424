package scenes

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/suggest"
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
	game, err := d.Env()
	if err != nil {
		return nil // whoever plays the scene is told why
	}
	return game.Scripts()
}
