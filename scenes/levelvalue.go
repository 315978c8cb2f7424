package scenes

import (
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/settings"
)

// LevelValue is a level in YAML or JSON, or a value inside one. Its methods
// return the default that they are given for a value that is missing or wrong,
// and record each mistake for Err, so that a loader checks for errors once.
type LevelValue struct {
	file   *levelFile
	node   *settings.Node // nil if the value is missing
	parent *settings.Node
	key    string
}

type levelFile struct {
	settings.Reader
	// asked lists the keys that the loader has asked each block for.
	asked  map[*settings.Node][]string
	blocks []*settings.Node
}

// ReadLevel parses a level, for a Definition's LoadLevel. The rules and limits
// are those of configs, but keys may have any letter case.
func ReadLevel(name string, text []byte) LevelValue {
	file := &levelFile{Reader: settings.Reader{LowerKeys: true}, asked: map[*settings.Node][]string{}}
	return LevelValue{file: file, node: file.Parse(name, text)}
}

// Err lists every mistake in the whole level, one a line as "file:line: cause".
// A key that Get was never asked for is one. It is nil if there are none.
func (v LevelValue) Err() error {
	for _, block := range v.file.blocks {
		asked := v.file.asked[block]
		for _, entry := range block.Children {
			if !slices.Contains(asked, entry.Key) {
				v.file.FailUnknown(entry, "key", entry.Key, asked)
			}
		}
	}
	return v.file.Err()
}

// Get returns the value under a key of the block v. It may be missing.
func (v LevelValue) Get(key string) LevelValue {
	key = strings.ToLower(key)
	asked := v.file.asked[v.node]
	if v.file.Block(v.node) != nil && !slices.Contains(asked, key) {
		if asked == nil {
			v.file.blocks = append(v.file.blocks, v.node)
		}
		v.file.asked[v.node] = append(asked, key)
	}
	return LevelValue{file: v.file, node: v.node.Get(key), parent: v.place(), key: key}
}

// place returns the node whose line a message about v gives. It is nil if the file could not be parsed.
func (v LevelValue) place() *settings.Node {
	if v.node != nil {
		return v.node
	}
	return v.parent
}

// Given reports whether the level has the value.
func (v LevelValue) Given() bool { return v.node.Given() }

// Required records a mistake if the value is missing, and returns v.
func (v LevelValue) Required() LevelValue {
	if !v.Given() && v.parent != nil {
		v.file.Fail(v.parent, "%q is missing", v.key)
	}
	return v
}

// Fail records a mistake of the loader's own finding, at v's line. It is left
// out if v holds a mistake already, from which it may only follow.
func (v LevelValue) Fail(format string, args ...any) {
	if v.place() != nil && !v.file.Faulty(v.node) {
		v.file.Fail(v.place(), format, args...)
	}
}

func (v LevelValue) read(s settings.Setting) {
	if v.node != nil {
		s.Read(&v.file.Reader, v.node)
	}
}

// Number returns a number from low to high.
func (v LevelValue) Number(byDefault, low, high float64) float64 {
	v.read(settings.Number(v.key, &byDefault, low, high))
	return byDefault
}

// Int returns a whole number from low to high.
func (v LevelValue) Int(byDefault, low, high int) int {
	v.read(settings.Count(v.key, &byDefault, low, high))
	return byDefault
}

// Bool returns a switch: true, yes or on, or their opposites.
func (v LevelValue) Bool(byDefault bool) bool {
	v.read(settings.Flag(v.key, &byDefault))
	return byDefault
}

// Text returns a value as it is written, however long.
func (v LevelValue) Text(byDefault string) string {
	if v.node.Is(settings.ScalarKind) {
		return v.node.Text
	}
	v.read(settings.Text(v.key, new(string)))
	return byDefault
}

// Choice returns one of some words, which the level may spell in any letter case. The first is the default.
func (v LevelValue) Choice(first string, others ...string) string {
	v.read(settings.Choice(v.key, &first, append([]string{first}, others...)...))
	return first
}

// Point returns a pair such as [2.5, -3], whose numbers are from -limit to limit.
func (v LevelValue) Point(byDefault geom.Vec, limit float64) geom.Vec {
	if v.node == nil {
		return byDefault
	}
	if !v.node.Is(settings.ListKind) || len(v.node.Children) != 2 {
		v.file.Fail(v.node, "%s must be a point, as in [2.5, -3]", v.key)
		return byDefault
	}
	xy := v.List(2, 2)
	return geom.V(xy[0].Number(byDefault.X, -limit, limit), xy[1].Number(byDefault.Y, -limit, limit))
}

// List returns the items of a list of least to most, and none if it is missing.
func (v LevelValue) List(least, most int) (items []LevelValue) {
	if v.node == nil {
		return nil
	}
	for _, item := range v.file.List(v.node, least, most) {
		items = append(items, LevelValue{file: v.file, node: item, parent: v.node, key: v.key})
	}
	return items
}
