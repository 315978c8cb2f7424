package config

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gymkhana/gymkhana/internal/settings"
)

// overrides returns the values of Sets and Params, each under its whole dotted key.
func (r *reader) overrides(sources Sources) (values []*settings.Node) {
	for _, set := range sources.Sets {
		value := r.parseSet(set)
		if value != nil {
			values = append(values, value)
		}
	}
	// The method comes first, so that it does not clear away a hyperparameter that is set before it.
	rank := func(value *settings.Node) int {
		if strings.HasSuffix(value.Key, "trainer_type") {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(values, func(a, b *settings.Node) int { return rank(a) - rank(b) })
	for _, name := range slices.Sorted(maps.Keys(sources.Params)) {
		value := settings.NewNumber(parametersKey+"."+name, sources.Params[name])
		values = append(values, value.At(settings.Place{Source: "Sources.Params"}))
	}
	return values
}

// parseSet reads one KEY=VALUE. It returns nil after a mistake.
func (r *reader) parseSet(set string) *settings.Node {
	if len(set) > settings.MaxText || !utf8.ValidString(set) {
		r.Fail(&settings.Node{Place: settings.Place{Source: "--set"}}, "KEY=VALUE must be UTF-8 text of at most %d bytes", settings.MaxText)
		return nil
	}
	at := settings.Place{Source: "--set " + set}
	key, text, _ := strings.Cut(set, "=")
	key, text = strings.TrimSpace(key), strings.TrimSpace(text)
	value := settings.NewScalar(at, key, text)
	switch {
	case key == "" || strings.HasSuffix(key, "<<") || text == "":
		r.Fail(value, "expected KEY=VALUE, such as hyperparameters.beta=0.01")
		return nil
	case strings.EqualFold(text, "null"):
		return &settings.Node{Place: at, Key: key}
	case IsArgument(key) && text[0] == '(': // Python's tuple
		return r.parseSet(key + "=" + strings.NewReplacer("(", "[", ")", "]").Replace(text))
	case strings.ContainsAny(text[:1], `{["'`):
		value = r.Parse(at.Source, []byte(text))
		if value == nil {
			return nil
		}
	}
	return value.As(key)
}

func behaviorTable() []settings.Setting {
	b := defaultBehavior(defaultTrainer)
	return b.table()
}

// setParameters applies the overrides that name scene parameters, and returns the others.
func (r *reader) setParameters(d *document, overrides []*settings.Node) (others []*settings.Node) {
	table := behaviorTable()
	for _, value := range overrides {
		name, isParameter := strings.CutPrefix(value.Key, parametersKey+".")
		first, _, dotted := strings.Cut(name, ".")
		switch {
		case isParameter, first == "run", slices.Contains(settings.Keys(table), first):
		case r.scene != nil:
			isParameter = r.scene.spell(name) != ""
		default:
			isParameter = !dotted && settings.PathTo(name, table) == ""
		}
		if isParameter {
			d.parameters = d.parameters.With(value.As(cmp.Or(r.scene.spell(name), name)))
		} else {
			others = append(others, value)
		}
	}
	return others
}

// setKey applies an override of the run or of behaviours.
func (r *reader) setKey(d *document, value *settings.Node) {
	path := strings.Split(value.Key, ".")
	first, table := path[0], behaviorTable()
	named := d.behaviors.Get(cmp.Or(r.renamed[first], first))
	switch {
	case first == "run", IsArgument(value.Key):
		d.rest = settings.Overlay(d.rest, settings.Nest(value, path...))
	case slices.Contains(settings.Keys(table), first):
		top := settings.Nest(value, path...)
		if d.fallback != nil {
			d.fallback = r.overridden(d.fallback, top)
		}
		for i, section := range d.behaviors.Children {
			d.behaviors.Children[i] = r.overridden(section, top)
		}
	case len(path) > 1 && named != nil:
		d.behaviors = d.behaviors.With(r.overridden(named, settings.Nest(value, path[1:]...)))
	case settings.PathTo(value.Key, table) != "":
		r.Fail(value, "unknown key %q; did you mean %q?", value.Key, settings.PathTo(value.Key, table))
	default:
		r.FailUnknown(value, "key or parameter", first, slices.Concat(r.scene.paramNames(), settings.Keys(table), []string{"run"}))
	}
}

// overridden lays top over a behaviour's block.
func (r *reader) overridden(section, top *settings.Node) *settings.Node {
	if top.Get("trainer_type") != nil && section.Get(hyperparametersKey).Given() {
		section = r.changeMethod(section, top.Get("trainer_type"), trainerOf(top))
	}
	return settings.Overlay(withSignals(section), top).As(section.Key)
}

// edit applies the typed overrides, and reads what they leave through the tables, as a file is read.
func (r *reader) edit(c *Config, sources Sources) {
	if sources.EditBehavior != nil {
		for _, name := range slices.Sorted(maps.Keys(c.Behaviors)) {
			b := c.Behaviors[name]
			sources.EditBehavior(name, &b)
			edited := settings.Write(name, b.table()).With(settings.FromValues(hyperparametersKey, b.Hyperparameters))
			c.Behaviors[name] = r.behavior(edited.At(settings.Place{Source: "Sources.EditBehavior"}))
		}
	}
	if sources.EditRun != nil {
		sources.EditRun(&c.Run)
		edited := settings.Write("run", c.Run.table(r.scene)).At(settings.Place{Source: "Sources.EditRun"})
		c.Run = Run{}
		r.Read(edited, c.Run.table(r.scene))
	}
}
