package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/trainer/config"
)

// maxCurricula is how many files a folder of curricula may hold.
const maxCurricula = 256

type checkCommand struct {
	Config string `arg:"" help:"A config, a curriculum, or a folder of curricula."`
}

func (c *checkCommand) Run(a *app) (err error) {
	var sources config.Sources
	if isFolder(c.Config) {
		sources.Curricula, err = readCurricula(c.Config)
	} else {
		sources.Config, err = readFile(c.Config)
	}
	if err != nil {
		return err
	}
	loaded, err := config.Load(sources)
	if err != nil {
		return fault.Input(err)
	}
	for _, line := range loaded.Notices {
		fmt.Fprintln(a.Stderr, line)
	}
	text := loaded.YAML()
	var resolved map[string]any
	if err := yaml.Unmarshal(text, &resolved); err != nil {
		return err
	}
	return a.print(resolved, func(w io.Writer) { fmt.Fprintf(w, "%s", text) })
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// readCurricula reads a curriculum file, or each of a folder's. The empty path has none.
func readCurricula(path string) ([]config.File, error) {
	if path == "" {
		return nil, nil
	}
	if !isFolder(path) {
		file, err := readFile(path)
		return []config.File{file}, err
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, fault.Input(err)
	}
	// Unity puts a .meta file beside each, and macOS hidden ones.
	entries = slices.DeleteFunc(entries, func(entry os.DirEntry) bool {
		return strings.HasPrefix(entry.Name(), ".") || !strings.EqualFold(filepath.Ext(entry.Name()), ".json")
	})
	if len(entries) == 0 || len(entries) > maxCurricula {
		return nil, fault.Inputf("%s is a folder, so it must hold from 1 to %d curricula, each as BEHAVIOR.json", path, maxCurricula)
	}
	files := make([]config.File, len(entries))
	for i, entry := range entries {
		files[i], err = readFile(filepath.Join(path, entry.Name()))
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}
