// Package site writes the game as a static web site.
package site

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gymkhana/gymkhana/game/internal/match"
	"github.com/gymkhana/gymkhana/game/internal/site/manifest"
	"github.com/gymkhana/gymkhana/game/internal/ui"
	"github.com/gymkhana/gymkhana/internal/files"
	"github.com/gymkhana/gymkhana/scenes"
)

var (
	//go:embed index.html
	pageTemplate string
	//go:embed page.js
	pageScript []byte
	//go:embed worker.js
	workerScript []byte
)

const (
	manifestFile   = "manifest.json"
	iconFile       = "icon.png"
	previewSeconds = 25
)

// ErrOccupied is the error for a folder that holds something other than an earlier site.
var ErrOccupied = errors.New("holds other files: give a new or empty folder, or that of an earlier site")

// Write writes the site into dir. It compiles the running program for the browser, with the Go toolchain.
func Write(ctx context.Context, dir string, game ui.Game) error {
	if err := checkFree(dir); err != nil {
		return err
	}
	program, support, err := compile(ctx)
	if err != nil {
		return err
	}
	contents, err := content(game, int64(len(program)))
	if err != nil {
		return err
	}
	contents["wasm_exec.js"], contents[programFile] = support, compress(program)
	for name, data := range contents {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := files.Write(path, data); err != nil {
			return err
		}
	}
	return nil
}

// checkFree refuses to replace a page of the user's own. A folder's other files are left alone.
func checkFree(dir string) error {
	if _, err := os.Stat(filepath.Join(dir, programFile)); err == nil {
		return nil
	}
	for _, name := range [...]string{"index.html", "page.js", "worker.js", iconFile, manifestFile} {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return fmt.Errorf("%s %w (it has a file %s)", dir, ErrOccupied, name)
		}
	}
	return nil
}

// content returns the site's files apart from the program, by path.
func content(game ui.Game, programBytes int64) (files map[string][]byte, err error) {
	all := game.Scenes
	files = map[string][]byte{"page.js": pageScript, "worker.js": workerScript}
	m := manifest.Manifest{Version: manifest.Version, Bytes: programBytes, Models: map[string][]string{}, Previews: map[string]*scenes.Recording{}}
	for _, d := range all {
		for _, model := range d.Models() {
			name := "models/" + model + ".safetensors"
			m.Models[d.Name] = append(m.Models[d.Name], name)
			files[manifest.Path(d.Name, name)], err = fs.ReadFile(d.Files, name)
			if err != nil {
				return nil, err
			}
		}
	}
	demos := match.Demos(all)
	for i, demo := range demos {
		if game.SkipMenu {
			break
		}
		m.Previews[demo.Link], err = record(demo, uint64(i))
		if err != nil {
			return nil, fmt.Errorf("demo %s: %w", demo.Link, err)
		}
	}
	files[manifestFile], err = json.Marshal(m)
	if err != nil {
		return nil, err
	}
	if game.Icon != nil {
		var icon bytes.Buffer
		if err := png.Encode(&icon, game.Icon); err != nil {
			return nil, err
		}
		files[iconFile] = icon.Bytes()
	}
	var page bytes.Buffer
	err = template.Must(template.New("").Parse(pageTemplate)).Execute(&page, struct {
		ui.Game
		Demos []match.Demo
	}{game, demos})
	files["index.html"] = page.Bytes()
	return files, err
}

// record plays the start of a demo, so that the menu can show it without its models.
func record(demo match.Demo, seed uint64) (*scenes.Recording, error) {
	m, err := demo.Preview(seed)
	if err != nil {
		return nil, err
	}
	m.Advance(previewSeconds)
	if m.Err != nil {
		return nil, m.Err
	}
	return m.Record(), nil
}
