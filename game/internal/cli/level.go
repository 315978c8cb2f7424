package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer/matchup"
)

// levelWatcher loads levels again when one is saved.
type levelWatcher struct {
	paths []string
	scene *scenes.Definition // as first loaded
	// The folders' stamp when the levels were loaded, and at the last look.
	loaded, seen string
}

func newLevelWatcher(paths []string, scene *scenes.Definition) *levelWatcher {
	w := &levelWatcher{paths: paths, scene: scene}
	w.loaded = w.stamp()
	return w
}

// stamp changes with any file in a level's folder, since a level may use its neighbours, such as a tile set.
func (w *levelWatcher) stamp() string {
	var stamp strings.Builder
	for _, path := range w.paths {
		entries, err := os.ReadDir(path)
		if err != nil {
			entries, _ = os.ReadDir(filepath.Dir(path)) // loading says what is wrong
		}
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil && !info.IsDir() {
				fmt.Fprintln(&stamp, info.Name(), info.Size(), info.ModTime().UnixNano())
			}
		}
	}
	return stamp.String()
}

// poll returns the scene on screen with the level as it is now, or nil if that is no news.
func (w *levelWatcher) poll(shown *scenes.Definition) (*scenes.Definition, error) {
	before := w.seen
	w.seen = w.stamp()
	// An editor may be halfway through saving, so a change must have settled.
	if w.seen == w.loaded || w.seen != before {
		return nil, nil
	}
	level, changed := shown.Changes()
	mine, _ := w.scene.Changes()
	if shown.Name != w.scene.Name || level != mine {
		return nil, nil
	}
	w.loaded = w.seen
	scene, err := matchup.WithLevels(w.scene, w.paths...)
	if err != nil || scene.Level == shown.Level {
		return nil, err
	}
	values := map[string]float64{}
	for _, p := range shown.Params {
		if slices.Contains(changed, p.Name) {
			values[p.Name] = p.Default
		}
	}
	return scene.With(values), nil
}
