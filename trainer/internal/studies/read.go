package studies

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/internal/files"
	"github.com/gymkhana/gymkhana/internal/settings"
	"github.com/gymkhana/gymkhana/trainer/config"
)

// reader reads one study file.
type reader struct {
	settings.Reader
	path string
}

func readFile(path string) (config.File, error) {
	data, err := files.ReadUpTo(path, settings.MaxFileSize)
	if len(data) > settings.MaxFileSize {
		err = fmt.Errorf("%s is larger than the limit of %d bytes", path, settings.MaxFileSize)
	}
	// Only the last part of the path is kept, so that a study is the same from any folder.
	return config.File{Name: filepath.Base(path), Data: data}, err
}

var notPlain = regexp.MustCompile(`[^a-z0-9_]+`)

// plain makes a study's name of any text.
func plain(text string) string {
	text = strings.Trim(notPlain.ReplaceAllString(strings.ToLower(text), "-"), "-_")
	return text[:min(len(text), 64)]
}

// parse reads the study file at path, whose text is given.
func parse(path string, text []byte) (spec, error) {
	r := &reader{path: path}
	root := r.ParseBlock(path, text)
	if root == nil {
		return spec{}, r.Err()
	}
	s := r.study(root)
	s.Name = cmp.Or(s.Name, plain(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))), "study")
	return s, r.Err()
}

// custom is a key that a function reads.
func custom(key string, read func(n *settings.Node)) settings.Setting {
	return settings.Setting{Key: key, Read: func(_ *settings.Reader, n *settings.Node) { read(n) }}
}

func (r *reader) study(root *settings.Node) spec {
	s := spec{Version: version, Seeds: []uint64{1}, Parts: 1, FreshSeeds: -1}
	var base recipe
	var body *settings.Node
	table := append(r.recipe(&base, root),
		settings.Count("version", new(int), version, version),
		r.name(&s.Name),
		custom("seeds", func(n *settings.Node) { s.Seeds = r.seeds(n) }),
		settings.Count("width", &s.Width, 1, maxWidth),
		settings.Count("fresh_seeds", &s.FreshSeeds, 0, maxWidth),
	)
	for _, kind := range []string{grid, chain, search, population, league} {
		table = append(table, custom(kind, func(n *settings.Node) {
			if body != nil {
				r.Fail(n, "a study is of one kind, and this one has both %s and %s", body.Key, kind)
			}
			body = cmp.Or(body, n)
		}))
	}
	r.Read(root, table)
	body = cmp.Or(body, settings.NewBlock(root.Place, grid))
	s.Kind, s.Recipes = body.Key, []recipe{base}
	if s.Kind != grid && s.Kind != search && (s.Width > 0 || s.FreshSeeds >= 0) {
		r.Fail(root, "width and fresh_seeds are for a grid or a search, not for a %s", s.Kind)
	}
	r.body(body, &s)
	if slices.ContainsFunc(s.Recipes, func(c recipe) bool { return c.Scene == "" }) {
		r.Fail(root, "the study names no scene")
	}
	return s
}

// body reads the block that gives a study its kind.
func (r *reader) body(n *settings.Node, s *spec) {
	vary := custom("vary", func(n *settings.Node) { s.Axes = r.axes(n) })
	members := []settings.Setting{settings.Count("members", &s.Size, 2, 256), settings.Count("rounds", &s.Parts, 1, 10_000), vary}
	switch s.Kind {
	case grid:
		r.grid(n, s)
	case chain:
		r.chain(n, s)
	case search:
		s.Size, s.Parts, s.Width = 24, 4, cmp.Or(s.Width, 8)
		r.Read(n, []settings.Setting{
			settings.Count("settings", &s.Size, 1, 1000),
			settings.Count("checks", &s.Parts, 1, 100),
			settings.Flag("middle_first", &s.MiddleFirst),
			vary,
		})
	case population:
		s.Size, s.Parts = 4, 10
		r.Read(n, members)
	case league:
		s.Size, s.Parts = 4, 10
		s.Anchors, s.Window, s.Games = []string{"random"}, 16, 10
		r.Read(n, append(members,
			settings.Count("window", &s.Window, 1, 256),
			settings.Count("games", &s.Games, 1, 10_000),
			custom("anchors", func(n *settings.Node) { s.Anchors = r.values(n, maxKeys) }),
		))
	}
	if (s.Kind == search || s.Kind == population) && len(s.Axes) == 0 {
		r.Fail(n, "a %s needs a vary block, such as {hyperparameters.beta: {min: 0.001, max: 0.1, log: true}}", s.Kind)
	}
}

// recipe returns the keys that the top of the file and a chain's stage share, for reading block.
func (r *reader) recipe(c *recipe, block *settings.Node) []settings.Setting {
	if block.Get("config") != nil && block.Get("preset") != nil {
		r.Fail(block.Get("preset"), "give a config file or a preset, not both")
	}
	return []settings.Setting{
		custom("scene", func(n *settings.Node) { c.Scene = sceneName(r.text(n)) }),
		custom("level", func(n *settings.Node) { c.levels = r.paths(n) }),
		custom("config", func(n *settings.Node) { c.Config, c.preset = r.file(n), "" }),
		custom("preset", func(n *settings.Node) { c.Config, c.preset = config.File{}, strings.ToLower(r.text(n)) }),
		custom("set", func(n *settings.Node) {
			for _, entry := range r.entries(n) {
				c.Sets = append(slices.Clip(c.Sets), entry.Key+"="+entry.Line())
			}
		}),
		settings.Block("score",
			settings.Count("episodes", &c.Score.Episodes, 2, 1_000_000),
			custom("opponent", func(n *settings.Node) { c.Score.Opponent = r.text(n) }),
			settings.Choice("measure", &c.Score.Measure, reward, wins),
			custom("target", func(n *settings.Node) {
				c.Score.Target = new(float64)
				settings.Number(n.Key, c.Score.Target, -1e18, 1e18).Read(&r.Reader, n)
			}),
		),
	}
}

// paths reads one path or a list of them, from the study's own folder.
func (r *reader) paths(n *settings.Node) (paths []string) {
	items := []*settings.Node{n}
	if n.Is(settings.ListKind) {
		items = r.List(n, 1, settings.MaxItems)
	}
	for _, item := range items {
		paths = append(paths, r.locate(r.text(item)))
	}
	return paths
}

func (r *reader) locate(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(r.path), path)
}

func (r *reader) file(n *settings.Node) config.File {
	file, err := readFile(r.locate(r.text(n)))
	if err != nil && !r.Faulty(n) {
		r.Fail(n, "%v", err)
	}
	return file
}

func (r *reader) grid(n *settings.Node, s *spec) {
	s.Width = cmp.Or(s.Width, maxWidth)
	base := s.Recipes[0]
	for _, entry := range r.entries(n) {
		values := r.values(entry, maxTrials)
		if entry.Key != "preset" {
			s.Axes = append(s.Axes, axis{Key: entry.Key, Choices: values})
			continue
		}
		if base.Config.Name != "" || base.preset != "" {
			r.Fail(entry, "a grid of presets takes no other config or preset")
		}
		s.Recipes = nil
		for _, preset := range values {
			base.preset = strings.ToLower(preset)
			base.Name = base.preset
			s.Recipes = append(s.Recipes, base)
		}
	}
}

func (r *reader) chain(n *settings.Node, s *spec) {
	base := s.Recipes[0]
	s.Recipes = nil
	for _, item := range r.List(n, 1, maxKeys) {
		stage := base
		r.Read(item, append(r.recipe(&stage, item), r.name(&stage.Name)))
		if stage.Name == "" || slices.ContainsFunc(s.Recipes, func(c recipe) bool { return c.Name == stage.Name }) {
			r.Fail(item, "each stage needs a name of its own")
		}
		s.Recipes = append(s.Recipes, stage)
	}
}

func (r *reader) axes(n *settings.Node) (axes []axis) {
	for _, entry := range r.entries(n) {
		if entry.Is(settings.ListKind) {
			axes = append(axes, axis{Key: entry.Key, Choices: r.values(entry, maxKeys)})
		} else {
			axes = append(axes, r.numberAxis(entry))
		}
	}
	return axes
}

func (r *reader) numberAxis(n *settings.Node) axis {
	a := axis{Key: n.Key, Min: math.NaN(), Max: math.NaN()}
	r.Read(n, []settings.Setting{
		settings.Number("min", &a.Min, -1e18, 1e18),
		settings.Number("max", &a.Max, -1e18, 1e18),
		settings.Flag("log", &a.Log),
		settings.Flag("whole", &a.Whole),
	})
	switch {
	case r.Faulty(n):
	case !(a.Min < a.Max):
		r.Fail(n, "the range of %s needs a min and a greater max", a.Key)
	case a.Log && a.Min <= 0:
		r.Fail(n, "the range of %s must be above 0 to have log: true", a.Key)
	case a.Whole && (a.Min != math.Trunc(a.Min) || a.Max != math.Trunc(a.Max)):
		r.Fail(n, "the range of %s must end on whole numbers to have whole: true", a.Key)
	}
	return a
}

// seeds reads a list of seeds, or how many to take from 1 on.
func (r *reader) seeds(n *settings.Node) (seeds []uint64) {
	var number int
	if !n.Is(settings.ListKind) {
		settings.Count("seeds", &number, 1, maxWidth).Read(&r.Reader, n)
		for seed := range uint64(number) {
			seeds = append(seeds, seed+1)
		}
		return seeds
	}
	for _, item := range r.List(n, 1, maxWidth) {
		settings.Count("a seed", &number, 0, math.MaxInt32).Read(&r.Reader, item)
		if !r.Faulty(item) && slices.Contains(seeds, uint64(number)) {
			r.Fail(item, "seed %d is given twice", number)
		}
		seeds = append(seeds, uint64(number))
	}
	return seeds
}

// entries returns those of a block whose keys the user chooses.
func (r *reader) entries(n *settings.Node) []*settings.Node {
	entries := r.Block(n)
	if len(entries) > maxKeys {
		r.Fail(n, "%s has more than %d keys", n.Key, maxKeys)
		return nil
	}
	return entries
}

// values returns a list's items, each spelt as --set takes it.
func (r *reader) values(n *settings.Node, most int) (values []string) {
	seen := map[string]bool{}
	for _, item := range r.List(n, 1, most) {
		value := item.Line()
		if seen[value] {
			r.Fail(item, "%.60s is listed twice", value)
		}
		seen[value] = true
		values = append(values, value)
	}
	return values
}

// text reads a value that must not be empty.
func (r *reader) text(n *settings.Node) (text string) {
	settings.Text(n.Key, &text).Read(&r.Reader, n)
	if text == "" && !r.Faulty(n) {
		r.Fail(n, "%s needs a value", n.Key)
	}
	return text
}

func (r *reader) name(into *string) settings.Setting {
	return custom("name", func(n *settings.Node) {
		*into = r.text(n)
		if *into != "" && !plainName.MatchString(*into) {
			r.Fail(n, "a name has up to 64 lower-case letters, digits, - and _, unlike %.70q", *into)
		}
	})
}

// sceneName gives every spelling of a scene one id. To Python, letter case matters.
func sceneName(name string) string {
	if strings.Contains(name, ":") {
		return name
	}
	return strings.ToLower(name)
}
