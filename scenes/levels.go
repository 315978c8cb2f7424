package scenes

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"slices"

	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/bundle"
	"github.com/gymkhana/gymkhana/internal/textfile"
)

// MaxLevels is the most levels that a scene plays at once.
const MaxLevels = 10_000

// WithLevel returns the scene for a user's level, or for a Definition's Level. It keeps d's name and files.
func (d *Definition) WithLevel(name string, text []byte) (*Definition, error) {
	if d.LoadLevel == nil && d.LoadLevelFiles == nil {
		return nil, fmt.Errorf("%s has no levels", d.Name)
	}
	decoded, err := textfile.Decode(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	var loaded *Definition
	switch {
	case bundle.Is(decoded):
		loaded, err = d.loadBundle(name, decoded)
	case d.LoadLevel != nil:
		loaded, err = d.LoadLevel(name, []byte(decoded))
	default:
		err = fmt.Errorf("%s: a level of %s is given by its path", name, d.Name)
	}
	if err != nil {
		return nil, err
	}
	return d.adopt(loaded, name, decoded), nil
}

// adopt returns what a loader made as a version of d.
func (d *Definition) adopt(loaded *Definition, levelName, level string) *Definition {
	adopted := *loaded
	adopted.Name, adopted.Files, adopted.Guide = d.Name, d.Files, d.Guide
	adopted.LoadLevel, adopted.LoadLevelFiles, adopted.LevelTypes = d.LoadLevel, d.LoadLevelFiles, d.LevelTypes
	adopted.Level, adopted.levelName = level, levelName
	adopted.original = cmp.Or(d.original, d)
	return &adopted
}

// WithLevelFiles returns the scene for some levels in files. Each round plays
// one of them, chosen by its seed. The title names them all in results.
func (d *Definition) WithLevelFiles(title string, files fs.FS, names ...string) (*Definition, error) {
	if d.LoadLevel == nil && d.LoadLevelFiles == nil {
		return nil, fmt.Errorf("%s has no levels", d.Name)
	}
	recorder := &bundle.Recorder{From: files}
	loaded, err := d.loadAll(recorder, names)
	if err != nil {
		return nil, err
	}
	text, err := recorder.Pack(names)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", title, err)
	}
	return d.adopt(loaded, title, text), nil
}

func (d *Definition) loadBundle(name, text string) (*Definition, error) {
	files, names, err := bundle.Unpack(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return d.loadAll(files, names)
}

func (d *Definition) loadAll(files fs.FS, names []string) (*Definition, error) {
	if len(names) == 0 || len(names) > MaxLevels {
		return nil, fmt.Errorf("%s takes 1 to %d levels, not %d", d.Name, MaxLevels, len(names))
	}
	var levels []*Definition
	for _, name := range names {
		level, err := d.loadFile(files, name)
		if err != nil {
			return nil, err
		}
		levels = append(levels, d.adopt(level, name, ""))
	}
	return Levels(levels...)
}

func (d *Definition) loadFile(files fs.FS, name string) (*Definition, error) {
	if d.LoadLevelFiles != nil {
		return d.LoadLevelFiles(files, name)
	}
	data, err := fs.ReadFile(files, name)
	if err != nil {
		return nil, err
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return d.LoadLevel(name, []byte(text))
}

// Levels returns a scene in which each round plays one of several, chosen by its
// seed. They must have the same agents, parameters and stats. All else, such
// as the name, is the first's, but each keeps its own New, rate and MaxTicks.
func Levels(levels ...*Definition) (*Definition, error) {
	if len(levels) == 1 {
		return levels[0], nil
	}
	var first *World
	for i, level := range levels {
		name := cmp.Or(level.levelName, fmt.Sprint("level ", i+1))
		w, err := NewWorld(level)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		first = cmp.Or(first, w)
		if !sameCast(first.Describe(), w.Describe()) {
			return nil, fmt.Errorf("%s has other agents, sensors, parameters or stats than the first level, so they cannot be played together", name)
		}
	}
	if first == nil {
		return nil, errors.New("a scene needs at least one level")
	}
	all := *levels[0]
	all.levels = levels
	return &all, nil
}

func sameCast(a, b *env.Description) bool {
	sameName := func(x, y Param) bool { return x.Name == y.Name }
	return reflect.DeepEqual(a.Behaviors, b.Behaviors) && reflect.DeepEqual(a.Seats, b.Seats) &&
		slices.Equal(a.Stats, b.Stats) && slices.EqualFunc(a.Params, b.Params, sameName) && a.Episodes == b.Episodes
}

// chooseLevel builds the level of the round that follows from seed, unless the world has it already.
func (w *World) chooseLevel(seed uint64) {
	count := uint64(len(w.definition.levels))
	if count == 0 {
		return
	}
	level := int(geom.Mix(seed, 1<<33) % count)
	if level == w.level {
		return
	}
	if err := w.build(level); err != nil {
		panic(err) // as from the scene's Reset: the level has been built before
	}
}

// WithOwnLevel returns the scene with its own level as the user's choice, whatever a model was trained on.
func (d *Definition) WithOwnLevel() *Definition {
	chosen := *cmp.Or(d.original, d)
	chosen.levelName = "its own level"
	return &chosen
}

// Changes says how the scene differs from the one that its author defined: by
// the name of a user's level, and by the parameters that With has changed.
func (d *Definition) Changes() (level string, params []string) { return d.levelName, d.changed }
