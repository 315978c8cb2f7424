package matchup

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/internal/bundle"
	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/internal/files"
	"github.com/gymkhana/gymkhana/scenes"
)

// BuiltInLevel stands in place of a level's path, and chooses the scene's own.
const BuiltInLevel = "built-in"

var defaultLevelTypes = []string{".yaml", ".yml", ".json", ".txt", ".tmx", ".tmj"}

// WithLevels returns a scene with the levels at some paths, each that of a file
// or of a folder of them. Each round plays one of them. With no path it returns the scene as it is.
func WithLevels(scene *scenes.Definition, paths ...string) (*scenes.Definition, error) {
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return path == "" })
	switch {
	case len(paths) == 0:
		return scene, nil
	case len(paths) == 1 && strings.EqualFold(paths[0], BuiltInLevel) && !files.Exists(paths[0]):
		return scene.WithOwnLevel(), nil
	}
	var levels []string
	for _, path := range paths {
		found, err := levelsAt(scene, path)
		if err != nil {
			return nil, fault.Input(err)
		}
		levels = append(levels, found...)
	}
	if len(levels) == 1 {
		text, err := files.ReadUpTo(levels[0], bundle.MaxPacked) // the level's reader reports the excess
		if err != nil {
			return nil, fault.Input(err)
		}
		if scene.LoadLevelFiles == nil || bundle.Is(string(text)) {
			scene, err = scene.WithLevel(levels[0], text)
			return scene, fault.Input(err)
		}
	}
	scene, err := withLevelFiles(scene, strings.Join(paths, ", "), levels)
	return scene, fault.Input(err)
}

// levelsAt returns a file's path, or those of a folder's levels in the order of their names.
func levelsAt(scene *scenes.Definition, path string) (levels []string, err error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, err
	}
	types := scene.LevelTypes
	if len(types) == 0 {
		types = defaultLevelTypes
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		isType := func(ending string) bool { return strings.EqualFold(filepath.Ext(entry.Name()), ending) }
		if !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && slices.ContainsFunc(types, isType) {
			levels = append(levels, filepath.Join(path, entry.Name()))
		}
	}
	if err == nil && levels == nil {
		err = fmt.Errorf("%s has no level: no file ends in %s", path, strings.Join(types, ", "))
	}
	return levels, err
}

// withLevelFiles reads from the root of the disk, since a level may name files above its folder.
func withLevelFiles(scene *scenes.Definition, title string, paths []string) (*scenes.Definition, error) {
	var root string
	var names []string
	for _, path := range paths {
		absolute, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		own := filepath.VolumeName(absolute) + string(filepath.Separator)
		if root != "" && own != root {
			return nil, fmt.Errorf("%s and %s are on different disks; keep the levels on one", paths[0], path)
		}
		root = own
		names = append(names, filepath.ToSlash(strings.TrimPrefix(absolute, root)))
	}
	loaded, err := scene.WithLevelFiles(title, os.DirFS(root), names...)
	if err != nil {
		return nil, inUsersWords(err, names, paths)
	}
	return loaded, nil
}

// inUsersWords spells the levels' folders in a message as the user did.
func inUsersWords(err error, names, paths []string) error {
	var pairs []string
	for i, name := range names {
		dir, _ := filepath.Split(paths[i])
		if within := strings.TrimSuffix(name, filepath.Base(paths[i])); within != "" {
			pairs = append(pairs, within, dir)
		}
	}
	return errors.New(strings.NewReplacer(pairs...).Replace(err.Error()))
}
