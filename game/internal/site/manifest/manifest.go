// Package manifest is what the game in a browser is told about its site: which
// models it can fetch, and what its menu shows before it has any.
package manifest

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/gymkhana/gymkhana/scenes"
)

// Version is that of the manifest's format.
const Version = 1

// Manifest is the file manifest.json.
type Manifest struct {
	Version int `json:"version"`
	// Bytes is the size of the program, for the loading bar.
	Bytes int64 `json:"bytes"`
	// Models lists each scene's model files. The site has them under scenes/SCENE/.
	Models map[string][]string `json:"models"`
	// Previews holds a recording of each demo, by its link.
	Previews map[string]*scenes.Recording `json:"previews"`
}

// Decode reads a manifest.
func Decode(data []byte) (*Manifest, error) {
	var m Manifest
	if err := json.Unmarshal(data, &m); err != nil {
		return nil, fmt.Errorf("manifest.json is damaged: %w", err)
	}
	if m.Version != Version {
		return nil, fmt.Errorf("manifest.json has version %d, and this program reads %d: reload the page", m.Version, Version)
	}
	return &m, nil
}

// Path returns where the site has a file of a scene.
func Path(scene, file string) string { return path.Join("scenes", scene, file) }

// Scenes returns the scenes with files that fetch each model when it is first read.
func (m *Manifest) Scenes(all []*scenes.Definition, fetch func(path string) ([]byte, error)) (fetching []*scenes.Definition) {
	for _, d := range all {
		copied := *d
		if d.Files != nil {
			copied.Files = &files{FS: d.Files, scene: d.Name, models: m.Models[d.Name], fetch: fetch}
		}
		fetching = append(fetching, &copied)
	}
	return fetching
}

// files is a scene's own files, with the site's models for fs.Glob and fs.ReadFile.
type files struct {
	fs.FS
	scene   string
	models  []string
	fetch   func(path string) ([]byte, error)
	fetched sync.Map
}

func (f *files) Glob(pattern string) ([]string, error) {
	if !strings.HasPrefix(pattern, "models/") {
		return fs.Glob(f.FS, pattern)
	}
	return slices.DeleteFunc(slices.Clone(f.models), func(name string) bool {
		matched, _ := path.Match(pattern, name)
		return !matched
	}), nil
}

func (f *files) ReadFile(name string) ([]byte, error) {
	// A scene may have embedded its models in the program all the same.
	if data, err := fs.ReadFile(f.FS, name); err == nil || !slices.Contains(f.models, name) {
		return data, err
	}
	if data, ok := f.fetched.Load(name); ok {
		return slices.Clone(data.([]byte)), nil
	}
	data, err := f.fetch(Path(f.scene, name))
	if err == nil {
		f.fetched.Store(name, slices.Clone(data))
	}
	return data, err
}
