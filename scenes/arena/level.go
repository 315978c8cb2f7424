package arena

import (
	"math"
	"regexp"
	"slices"

	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
)

const (
	levelVersion  = 1
	maxWalls      = 1000
	wallThickness = 0.3
)

// level is one arrangement of the arena.
type level struct {
	behavior  string
	players   int
	starts    [2]geom.Vec
	void      bool
	revealed  bool // whether players are told where the flag is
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

var behaviorName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$`)

func parseLevel(name string, text []byte) (*level, error) {
	file := scenes.ReadLevel(name, text)
	version := file.Get("version").Int(levelVersion, 1, math.MaxInt32)
	if version != levelVersion {
		file.Get("version").Fail("the level has format version %d, and this program reads %d", version, levelVersion)
	}
	l := &level{
		behavior:  file.Get("behavior").Text("FlagCapture"),
		players:   file.Get("players").Int(2, 1, 2),
		starts:    readStarts(file.Get("starts")),
		void:      file.Get("border").Choice("wall", "void") == "void",
		revealed:  file.Get("flag").Choice("hidden", "revealed") == "revealed",
		hasButton: file.Get("button").Given(),
		effect:    effect(slices.Index(effectNames, file.Get("button").Choice(effectNames[0], effectNames[1:]...))),
	}
	if !behaviorName.MatchString(l.behavior) {
		file.Get("behavior").Fail("behavior must be a name of letters, digits, - and _")
	}
	for _, item := range file.Get("walls").List(0, maxWalls) {
		l.walls = append(l.walls, readWall(item, l.starts))
	}
	return l, file.Err()
}

func readStarts(list scenes.LevelValue) [2]geom.Vec {
	starts := [2]geom.Vec{{X: -5, Y: 9}, {X: 5, Y: 9}}
	for i, item := range list.List(2, 2) {
		starts[i] = item.Point(starts[i], reach)
	}
	if starts[0].Dist(starts[1]) < 2*radius {
		list.Fail("the two starts must be at least %g apart", 2*radius)
	}
	return starts
}

func readWall(item scenes.LevelValue, starts [2]geom.Vec) wall {
	w := wall{
		from:   item.Get("from").Required().Point(geom.Vec{}, halfFloor),
		to:     item.Get("to").Required().Point(geom.Vec{}, halfFloor),
		radius: item.Get("thickness").Number(wallThickness, 0, halfFloor) / 2,
	}
	if w.from.Dist(w.to) < 1e-6 {
		item.Fail("the wall's two ends are the same point")
	}
	for _, start := range starts {
		if w.overlaps(start, radius) {
			item.Fail("the wall covers the start at [%g, %g]; move it, or set starts", start.X, start.Y)
		}
	}
	return w
}
