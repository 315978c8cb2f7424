package arena

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/suggest"
)

const (
	levelVersion  = 1
	maxLevelBytes = 1 << 20
	maxWalls      = 1000
	wallThickness = 0.3
)

// level is one arrangement of the arena.
type level struct {
	behavior  string
	players   int
	starts    [2]geom.Vec
	void      bool
	walls     []wall
	hasButton bool
	effect    effect
}

type wall struct {
	from, to geom.Vec
	radius   float64
}

// inWall reports whether a circle overlaps an inner wall.
func (l *level) inWall(center geom.Vec, size float64) bool {
	return slices.ContainsFunc(l.walls, func(w wall) bool { return w.overlaps(center, size) })
}

func (w wall) overlaps(center geom.Vec, size float64) bool {
	along := w.to.Sub(w.from)
	share := min(max(center.Sub(w.from).Dot(along)/along.Dot(along), 0), 1)
	return center.Dist(w.from.Lerp(w.to, share)) < size+w.radius
}

// levelReader collects every mistake in a level, each with its line.
type levelReader struct {
	file     string
	mistakes []error
}

var behaviorName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$`)

func parseLevel(file string, text []byte) (*level, error) {
	if len(text) > maxLevelBytes {
		return nil, fmt.Errorf("%s: a level has at most %d KB", file, maxLevelBytes>>10)
	}
	var document, more yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s: the level is empty; the least one is \"version: 1\"", file)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w (pasted text may hold tabs, no-break spaces or ``` lines)", file, err)
	}
	if err := decoder.Decode(&more); !errors.Is(err, io.EOF) && (err != nil || more.Content[0].Tag != "!!null") {
		return nil, fmt.Errorf("%s: something follows the level after \"---\"; a file holds one level", file)
	}
	r := &levelReader{file: file}
	l := r.level(document.Content[0])
	return l, errors.Join(r.mistakes[:min(len(r.mistakes), 20)]...)
}

func (r *levelReader) fail(at *yaml.Node, format string, args ...any) {
	r.mistakes = append(r.mistakes, fmt.Errorf("%s:%d: %w", r.file, at.Line, fmt.Errorf(format, args...)))
}

func (r *levelReader) level(root *yaml.Node) *level {
	l := &level{behavior: "FlagCapture", players: 2, starts: [2]geom.Vec{{X: -5, Y: 9}, {X: 5, Y: 9}}}
	fields := r.fields(root, "version", "behavior", "players", "starts", "border", "walls", "button")
	if n := fields["version"]; n != nil && r.number(n, "version", 1, math.MaxInt32) != levelVersion {
		r.fail(n, "the level has format version %s, and this program reads %d", n.Value, levelVersion)
		return l
	}
	if n := fields["behavior"]; n != nil {
		if l.behavior = n.Value; !behaviorName.MatchString(n.Value) {
			r.fail(n, "behavior must be a name of letters, digits, - and _")
		}
	}
	if n := fields["players"]; n != nil {
		players := r.number(n, "players", 1, 2)
		if l.players = int(players); players != float64(l.players) {
			r.fail(n, "players must be 1 or 2")
		}
	}
	if n := fields["border"]; n != nil {
		l.void = r.choice(n, "border", []string{"wall", "void"}) == 1
	}
	if n := fields["button"]; n != nil {
		l.hasButton, l.effect = true, effect(r.choice(n, "button", effectNames))
	}
	if n := fields["starts"]; n != nil {
		for i, start := range r.list(n, "starts, as in [[-5, 9], [5, 9]],", 2, 2) {
			l.starts[i] = r.point(start, reach)
		}
		if l.starts[0].Dist(l.starts[1]) < 2*radius {
			r.fail(n, "the two starts must be at least %g apart", 2*radius)
		}
	}
	if n := fields["walls"]; n != nil && n.Tag != "!!null" {
		for _, item := range r.list(n, "walls", 0, maxWalls) {
			l.walls = append(l.walls, r.wall(item, l))
		}
	}
	return l
}

func (r *levelReader) wall(n *yaml.Node, l *level) wall {
	before := len(r.mistakes)
	w := wall{radius: wallThickness / 2}
	fields := r.fields(n, "from", "to", "thickness")
	if fields["from"] == nil || fields["to"] == nil {
		if len(r.mistakes) == before {
			r.fail(n, "a wall needs both ends, as in {from: [0, -3], to: [0, 3]}")
		}
		return w
	}
	w.from, w.to = r.point(fields["from"], halfFloor), r.point(fields["to"], halfFloor)
	if thickness := fields["thickness"]; thickness != nil {
		w.radius = r.number(thickness, "thickness", 0, halfFloor) / 2
	}
	if len(r.mistakes) > before {
		return w
	}
	if w.from.Dist(w.to) < 1e-6 {
		r.fail(n, "the wall's two ends are the same point")
	}
	for _, start := range l.starts {
		if w.overlaps(start, radius) {
			r.fail(n, "the wall covers the start at [%g, %g]; move it, or set starts", start.X, start.Y)
		}
	}
	return w
}

// resolve follows a YAML alias.
func resolve(n *yaml.Node) *yaml.Node {
	if n.Alias != nil {
		return n.Alias
	}
	return n
}

func (r *levelReader) fields(n *yaml.Node, known ...string) map[string]*yaml.Node {
	fields := map[string]*yaml.Node{}
	if n = resolve(n); n.Kind != yaml.MappingNode {
		r.fail(n, "expected keys with values, out of %s", strings.Join(known, ", "))
		return fields
	}
	for pair := range slices.Chunk(n.Content, 2) {
		key := strings.ToLower(pair[0].Value)
		if !slices.Contains(known, key) {
			r.fail(pair[0], "%w", suggest.Unknown("key", pair[0].Value, known))
			break
		} else if fields[key] != nil {
			r.fail(pair[0], "%s is given twice", key)
			break
		}
		fields[key] = resolve(pair[1])
	}
	return fields
}

func (r *levelReader) list(n *yaml.Node, what string, least, most int) []*yaml.Node {
	if n = resolve(n); n.Kind == yaml.SequenceNode && len(n.Content) >= least && len(n.Content) <= most {
		return n.Content
	}
	if least == most {
		r.fail(n, "%s must be a list of %d", what, most)
	} else {
		r.fail(n, "%s must be a list of at most %d", what, most)
	}
	return nil
}

func (r *levelReader) point(n *yaml.Node, limit float64) geom.Vec {
	xy := r.list(n, "a point, as in [2.5, -3],", 2, 2)
	if xy == nil {
		return geom.Vec{}
	}
	return geom.V(r.number(xy[0], "x", -limit, limit), r.number(xy[1], "y", -limit, limit))
}

func (r *levelReader) number(n *yaml.Node, what string, low, high float64) float64 {
	n = resolve(n)
	value, err := strconv.ParseFloat(strings.TrimSpace(n.Value), 64)
	if err != nil || !(value >= low && value <= high) {
		r.fail(n, "%s must be a number from %g to %g, not %q", what, low, high, n.Value)
		return low
	}
	return value
}

func (r *levelReader) choice(n *yaml.Node, what string, choices []string) int {
	i := slices.Index(choices, strings.ToLower(n.Value))
	if i < 0 {
		r.fail(n, "%w", suggest.Unknown(what, n.Value, choices))
	}
	return max(i, 0)
}
