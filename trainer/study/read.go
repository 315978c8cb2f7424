package study

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/gymkhana/gymkhana/internal/suggest"
	"github.com/gymkhana/gymkhana/trainer/config"
)

// reader reads one study file, and keeps its first mistake.
type reader struct {
	path string
	err  error
}

// table gives the function that reads each key of a block.
type table map[string]func(value *yaml.Node)

func (r *reader) fail(n *yaml.Node, format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("%s:%d: %s", r.path, n.Line, fmt.Sprintf(format, args...))
	}
}

func readFile(path string) (config.File, error) {
	file, err := os.Open(path)
	if err != nil {
		return config.File{}, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, config.MaxFileSize+1))
	if len(data) > config.MaxFileSize {
		err = fmt.Errorf("%s is larger than the limit of %d bytes", path, config.MaxFileSize)
	}
	// Only the last part of the path is kept, so that a study is the same from any folder.
	return config.File{Name: filepath.Base(path), Data: data}, err
}

var notPlain = regexp.MustCompile(`[^a-z0-9_]+`)

// parse reads the study file at path, whose text is given.
func parse(path string, text []byte) (spec, error) {
	var document, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return spec{}, fmt.Errorf("%s holds no study", path)
	} else if err != nil {
		return spec{}, config.SyntaxError(config.File{Name: path, Data: text}, err)
	}
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) && (err != nil || second.Content[0].ShortTag() != "!!null") {
		return spec{}, fmt.Errorf("%s holds a second YAML document; a file is one study", path)
	}
	r := &reader{path: path}
	s := r.study(document.Content[0])
	stem := strings.ToLower(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	stem = strings.Trim(notPlain.ReplaceAllString(stem, "-"), "-_")
	s.Name = cmp.Or(s.Name, stem[:min(len(stem), 64)], "study")
	return s, r.err
}

func (r *reader) study(root *yaml.Node) spec {
	s := spec{Version: version, Seeds: []uint64{1}, Parts: 1, FreshSeeds: -1}
	base, body := recipe{}, &yaml.Node{Kind: yaml.MappingNode}
	keys := r.recipe(&base)
	keys["version"] = r.count(new(int), version, version)
	keys["name"] = r.name(&s.Name)
	keys["seeds"] = func(n *yaml.Node) { s.Seeds = r.seeds(n) }
	keys["width"] = r.count(&s.Width, 1, maxWidth)
	keys["fresh_seeds"] = r.count(&s.FreshSeeds, 0, maxWidth)
	for _, kind := range []string{grid, chain, search, population, league} {
		keys[kind] = func(n *yaml.Node) {
			if s.Kind != "" {
				r.fail(n, "a study is of one kind, and this one has both %s and %s", s.Kind, kind)
			}
			s.Kind, body = kind, n
		}
	}
	r.block(root, keys)
	s.Kind, s.Recipes = cmp.Or(s.Kind, grid), []recipe{base}
	if s.Kind != grid && s.Kind != search && (s.Width > 0 || s.FreshSeeds >= 0) {
		r.fail(root, "width and fresh_seeds are for a grid or a search, not for a %s", s.Kind)
	}
	vary := func(n *yaml.Node) { s.Axes = r.axes(n) }
	switch s.Kind {
	case grid:
		r.grid(body, &s)
	case chain:
		r.chain(body, &s)
	case search:
		s.Size, s.Parts, s.Width = 24, 4, cmp.Or(s.Width, 8)
		r.block(body, table{"settings": r.count(&s.Size, 1, 1000), "checks": r.count(&s.Parts, 1, 100), "vary": vary})
	default:
		s.Size, s.Parts = 4, 10
		keys := table{"members": r.count(&s.Size, 2, 256), "rounds": r.count(&s.Parts, 1, 10_000), "vary": vary}
		if s.Kind == league {
			s.Anchors, s.Window, s.Games = []string{"random"}, 16, 10
			keys["window"], keys["games"] = r.count(&s.Window, 1, 256), r.count(&s.Games, 1, 10_000)
			keys["anchors"] = func(n *yaml.Node) { s.Anchors = r.values(n, maxKeys) }
		}
		r.block(body, keys)
	}
	if (s.Kind == search || s.Kind == population) && len(s.Axes) == 0 {
		r.fail(body, "a %s needs a vary block, such as {hyperparameters.beta: {min: 0.001, max: 0.1, log: true}}", s.Kind)
	}
	if slices.ContainsFunc(s.Recipes, func(c recipe) bool { return c.Scene == "" }) {
		r.fail(root, "the study names no scene")
	}
	return s
}

// recipe returns the keys that the top of the file and a chain's stage share.
func (r *reader) recipe(c *recipe) table {
	file := func(into *config.File, n *yaml.Node) {
		path := r.text(n)
		if !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(r.path), path)
		}
		var err error
		if *into, err = readFile(path); err != nil {
			r.fail(n, "%v", err)
		}
	}
	chosen := false
	choose := func(n *yaml.Node) {
		if chosen {
			r.fail(n, "give a config file or a preset, not both")
		}
		chosen, c.Config, c.preset = true, config.File{}, ""
	}
	return table{
		"scene":  func(n *yaml.Node) { c.Scene = strings.ToLower(r.text(n)) },
		"level":  func(n *yaml.Node) { file(&c.Level, n) },
		"config": func(n *yaml.Node) { choose(n); file(&c.Config, n) },
		"preset": func(n *yaml.Node) { choose(n); c.preset = strings.ToLower(r.text(n)) },
		"set": func(n *yaml.Node) {
			r.entries(n, func(key, value *yaml.Node) { c.Sets = append(slices.Clip(c.Sets), key.Value+"="+r.value(value)) })
		},
		"score": func(n *yaml.Node) {
			r.block(n, table{
				"episodes": r.count(&c.Score.Episodes, 2, 1_000_000),
				"opponent": func(n *yaml.Node) { c.Score.Opponent = r.text(n) },
				"measure": func(n *yaml.Node) {
					if c.Score.Measure = strings.ToLower(r.text(n)); c.Score.Measure != reward && c.Score.Measure != wins {
						r.fail(n, "%v", suggest.Unknown("measure", n.Value, []string{reward, wins}))
					}
				},
			})
		},
	}
}

func (r *reader) grid(n *yaml.Node, s *spec) {
	s.Width = cmp.Or(s.Width, maxWidth)
	base := s.Recipes[0]
	r.entries(n, func(key, value *yaml.Node) {
		values := r.values(value, maxTrials)
		if key.Value != "preset" {
			s.Axes = append(s.Axes, axis{Key: key.Value, Choices: values})
			return
		}
		if base.Config.Name != "" || base.preset != "" {
			r.fail(key, "a grid of presets takes no other config or preset")
		}
		s.Recipes = nil
		for _, preset := range values {
			base.Name, base.preset = strings.ToLower(preset), strings.ToLower(preset)
			s.Recipes = append(s.Recipes, base)
		}
	})
}

func (r *reader) chain(n *yaml.Node, s *spec) {
	base := s.Recipes[0]
	s.Recipes = nil
	for _, item := range r.list(n, maxKeys) {
		stage := base
		keys := r.recipe(&stage)
		keys["name"] = r.name(&stage.Name)
		if r.block(item, keys); stage.Name == "" || slices.ContainsFunc(s.Recipes, func(c recipe) bool { return c.Name == stage.Name }) {
			r.fail(item, "each stage needs a name of its own")
		}
		s.Recipes = append(s.Recipes, stage)
	}
}

func (r *reader) axes(n *yaml.Node) (axes []axis) {
	r.entries(n, func(key, value *yaml.Node) {
		a := axis{Key: key.Value}
		if value.Kind == yaml.SequenceNode {
			a.Choices = r.values(value, maxKeys)
		} else {
			a.Min, a.Max = math.NaN(), math.NaN()
			r.block(value, table{
				"min": func(n *yaml.Node) { a.Min = r.number(n) }, "max": func(n *yaml.Node) { a.Max = r.number(n) },
				"log": r.flag(&a.Log), "whole": r.flag(&a.Whole),
			})
			switch {
			case !(a.Min < a.Max):
				r.fail(value, "the range of %s needs a min and a greater max", a.Key)
			case a.Log && a.Min <= 0:
				r.fail(value, "the range of %s must be above 0 to have log: true", a.Key)
			case a.Whole && (a.Min != math.Trunc(a.Min) || a.Max != math.Trunc(a.Max)):
				r.fail(value, "the range of %s must end on whole numbers to have whole: true", a.Key)
			}
		}
		axes = append(axes, a)
	})
	return axes
}

// seeds reads a list of seeds, or how many to take from 1 on.
func (r *reader) seeds(n *yaml.Node) (seeds []uint64) {
	var number int
	if n.Kind != yaml.SequenceNode {
		r.count(&number, 1, maxWidth)(n)
		for seed := range uint64(number) {
			seeds = append(seeds, seed+1)
		}
		return seeds
	}
	for _, item := range r.list(n, maxWidth) {
		if r.count(&number, 0, math.MaxInt32)(item); slices.Contains(seeds, uint64(number)) {
			r.fail(item, "seed %d is given twice", number)
		}
		seeds = append(seeds, uint64(number))
	}
	return seeds
}

// entries visits a block in the order of the file. An empty value counts as an empty block.
func (r *reader) entries(n *yaml.Node, visit func(key, value *yaml.Node)) {
	if n.Kind != yaml.MappingNode && n.ShortTag() != "!!null" || len(n.Content) > 2*maxKeys {
		r.fail(n, "expected a block of up to %d \"key: value\" lines", maxKeys)
	}
	seen := map[string]bool{}
	for i := 0; i < len(n.Content) && r.err == nil; i += 2 {
		key, value := n.Content[i], n.Content[i+1]
		if seen[r.text(key)] {
			r.fail(key, "%q is given twice", key.Value)
		}
		seen[key.Value] = true
		visit(key, cmp.Or(value.Alias, value))
	}
}

func (r *reader) block(n *yaml.Node, keys table) {
	r.entries(n, func(key, value *yaml.Node) {
		if read := keys[key.Value]; read != nil {
			read(value)
		} else {
			r.fail(key, "%v", suggest.Unknown("key", key.Value, slices.Sorted(maps.Keys(keys))))
		}
	})
}

func (r *reader) list(n *yaml.Node, most int) (items []*yaml.Node) {
	if n.Kind != yaml.SequenceNode || len(n.Content) == 0 || len(n.Content) > most {
		r.fail(n, "expected a list of 1 to %d items, such as [1, 2]", most)
		return nil
	}
	for _, item := range n.Content {
		items = append(items, cmp.Or(item.Alias, item))
	}
	return items
}

func (r *reader) values(n *yaml.Node, most int) (values []string) {
	seen := map[string]bool{}
	for _, item := range r.list(n, most) {
		value := r.value(item)
		if seen[value] {
			r.fail(item, "%.60s is listed twice", value)
			return nil
		}
		seen[value], values = true, append(values, value)
	}
	return values
}

// value spells a setting's value as --set takes it.
func (r *reader) value(n *yaml.Node) string {
	if n.ShortTag() == "!!null" {
		return "null"
	} else if n.Kind == yaml.ScalarNode {
		return n.Value
	}
	flow := *n
	flow.Style, flow.Anchor = yaml.FlowStyle, ""
	text, err := yaml.Marshal(&flow)
	if err != nil {
		r.fail(n, "%v", err)
	}
	return strings.TrimSpace(string(text))
}

func (r *reader) text(n *yaml.Node) string {
	if n.Kind != yaml.ScalarNode || n.Value == "" {
		r.fail(n, "expected one value")
	}
	return n.Value
}

func (r *reader) name(into *string) func(*yaml.Node) {
	return func(n *yaml.Node) {
		if *into = r.text(n); !plainName.MatchString(*into) {
			r.fail(n, "a name has up to 64 lower-case letters, digits, - and _, unlike %.70q", *into)
		}
	}
}

func (r *reader) number(n *yaml.Node) float64 {
	x, err := strconv.ParseFloat(strings.ReplaceAll(r.text(n), "_", ""), 64)
	if err != nil || !(math.Abs(x) < 1e18) {
		r.fail(n, "expected a number such as 0.5, 3e-4 or 1_000, not %.60q", n.Value)
	}
	return x
}

func (r *reader) count(into *int, least, most int) func(*yaml.Node) {
	return func(n *yaml.Node) {
		if x := r.number(n); x != math.Trunc(x) || x < float64(least) || x > float64(most) {
			r.fail(n, "expected a whole number from %d to %d, not %.60s", least, most, n.Value)
		} else {
			*into = int(x)
		}
	}
}

func (r *reader) flag(into *bool) func(*yaml.Node) {
	return func(n *yaml.Node) {
		if n.Decode(into) != nil {
			r.fail(n, "expected true or false, not %.60q", n.Value)
		}
	}
}
