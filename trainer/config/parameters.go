package config

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/internal/settings"
)

// paramNames is empty for a nil Scene.
func (s *Scene) paramNames() (names []string) {
	if s == nil {
		return nil
	}
	for _, p := range s.Params {
		names = append(names, p.Name)
	}
	return names
}

// spell returns the scene's spelling of a parameter's name, which may have any letter case. It is "" for no parameter's.
func (s *Scene) spell(name string) string {
	names := s.paramNames()
	if slices.Contains(names, name) {
		return name
	}
	i := slices.IndexFunc(names, func(own string) bool { return strings.EqualFold(own, name) })
	if i < 0 {
		return ""
	}
	return names[i]
}

// param returns the parameter that an entry sets. A nil Scene has them all.
func (s *Scene) param(r *settings.Reader, entry *settings.Node) (param, bool) {
	if s == nil {
		return param{Param: env.Param{Name: entry.Key}, unknown: true}, true
	}
	i := slices.Index(s.paramNames(), entry.Key)
	if i < 0 {
		r.FailUnknown(entry, "parameter", entry.Key, s.paramNames())
		return param{}, false
	}
	return param{Param: s.Params[i]}, true
}

// fixedValues returns the values that a block gives to the scene's fixed parameters.
// It passes over mistakes, which the reading of the whole block reports.
func (r *reader) fixedValues(parameters *settings.Node) map[string]float64 {
	values := map[string]float64{}
	for _, p := range r.scene.Params {
		entry := parameters.Get(p.Name)
		if !p.Fixed || entry == nil {
			continue
		}
		trial := &reader{Reader: &settings.Reader{}}
		lessons := trial.lessons(entry, param{Param: p}, nil)
		if trial.Err() == nil {
			values[p.Name] = lessons[0].Value.Value
		}
	}
	return values
}

// parameters reads the environment_parameters block. Lessons may end on the
// given behaviours, or on any if there are none.
func (r *reader) parameters(n *settings.Node, behaviors []string) []Parameter {
	measured := measuredBehaviors(n)
	if len(measured) == 1 && len(r.behaviors) == 1 {
		r.assume(measured[0], measured[0].Text)
	}
	var parameters []Parameter
	for _, entry := range r.Block(n) {
		if p, ok := r.scene.param(r.Reader, entry); ok {
			parameters = append(parameters, Parameter{Name: p.Name, Fixed: p.Fixed, Lessons: r.lessons(entry, p, behaviors)})
		}
	}
	slices.SortFunc(parameters, func(a, b Parameter) int { return strings.Compare(a.Name, b.Name) })
	return parameters
}

// measuredBehaviors returns the first mention of each behaviour that lessons end on.
func measuredBehaviors(parameters *settings.Node) (mentions []*settings.Node) {
	seen := map[string]bool{"": true}
	for _, entry := range parameters.Children {
		lessons := entry.Get("curriculum")
		if lessons == nil {
			continue
		}
		for _, lesson := range lessons.Children {
			name := lesson.Get("completion_criteria", "behavior")
			if name != nil && !seen[name.Text] {
				seen[name.Text] = true
				mentions = append(mentions, name)
			}
		}
	}
	return mentions
}

// lessons reads one parameter: a value, a sampler or a curriculum.
func (r *reader) lessons(n *settings.Node, p param, behaviors []string) []Lesson {
	if !n.Is(settings.BlockKind) || n.Get("sampler_type") != nil || n.Get("sampler_parameters") != nil {
		return []Lesson{{Name: p.Name, Value: p.sampler(r.Reader, n)}}
	}
	for _, entry := range n.Without("curriculum").Children {
		r.FailUnknown(entry, "key", entry.Key, []string{"curriculum", "sampler_type", "sampler_parameters"})
	}
	if n.Get("curriculum") == nil {
		if len(n.Children) == 0 {
			r.Fail(n, "%s needs a value, a sampler or a curriculum", p.Name)
		}
		return nil
	}
	items := r.List(n.Get("curriculum"), 1, maxLessons)
	if p.Fixed && len(items) > 1 {
		r.Fail(n, "%s is fixed for the whole run, so it cannot have a curriculum", p.Name)
	}
	lessons := make([]Lesson, len(items))
	for i, item := range items {
		lesson, item := &lessons[i], item.As("a lesson of "+p.Name)
		r.Read(item, lesson.table(p))
		r.Require(item, "name", "value")
		criteria, name := item.Get("completion_criteria"), item.Get("name")
		switch {
		case i == len(items)-1 && lesson.Criteria != nil:
			r.Notice(criteria, "the last lesson never ends, so its completion_criteria have no effect")
			lesson.Criteria = nil
		case i < len(items)-1 && r.Require(item, "completion_criteria"):
			r.checkCriteria(criteria, lesson.Criteria, behaviors)
		}
		if name.Is(settings.ScalarKind) && name.Text == "" {
			r.Fail(name, "a lesson's name must not be empty")
		}
	}
	return lessons
}

func (r *reader) checkCriteria(n *settings.Node, c *Criteria, behaviors []string) {
	if !r.Require(n, "behavior") {
		return
	}
	c.Behavior = cmp.Or(r.renamed[c.Behavior], c.Behavior)
	if c.Behavior == "" || len(behaviors) > 0 && !slices.Contains(behaviors, c.Behavior) {
		r.FailUnknown(n.Get("behavior"), "behavior", c.Behavior, behaviors)
	}
	isShare := c.Measure == MeasureProgress || c.Measure == MeasureWinRate
	if isShare && (c.Threshold < 0 || c.Threshold > 1) {
		r.Fail(n.Get("threshold"), "a threshold on %s must be from 0 to 1, not %g", c.Measure, c.Threshold)
	}
}

func (l *Lesson) table(p param) []settings.Setting {
	return []settings.Setting{
		settings.Text("name", &l.Name),
		l.Value.valueSetting("value", p),
		settings.Optional("completion_criteria", &l.Criteria, Criteria{Measure: MeasureReward, SignalSmoothing: true}, (*Criteria).table),
	}
}

func (c *Criteria) table() []settings.Setting {
	return []settings.Setting{
		settings.Text("behavior", &c.Behavior),
		settings.Choice("measure", &c.Measure, MeasureReward, MeasureProgress, MeasureRating, MeasureWinRate),
		settings.Number("threshold", &c.Threshold, -maxValue, maxValue),
		settings.Count("min_lesson_length", &c.MinLessonLength, 0, 10_000_000),
		settings.Flag("signal_smoothing", &c.SignalSmoothing),
		settings.Flag("require_reset", &c.RequireReset),
	}
}

// write returns the parameter's entry in environment_parameters.
func (p Parameter) write() *settings.Node {
	if len(p.Lessons) == 1 && p.Lessons[0].Name == p.Name {
		return p.Lessons[0].Value.valueSetting(p.Name, param{}).Write()
	}
	list := settings.NewList(settings.Place{}, "curriculum")
	for _, lesson := range p.Lessons {
		list.Children = append(list.Children, settings.Write("", lesson.table(param{})))
	}
	return settings.NewBlock(settings.Place{}, p.Name, list)
}

// samplersSetting is a block of parameters that each take a value or a sampler. The scene may be nil.
func samplersSetting(key string, v *map[string]Sampler, scene *Scene) settings.Setting {
	return settings.Setting{
		Key: key,
		Read: func(r *settings.Reader, n *settings.Node) {
			samplers := map[string]Sampler{}
			for _, entry := range r.Block(n) {
				p, known := scene.param(r, entry)
				switch {
				case !known:
				case p.Fixed:
					r.Fail(entry, "%s is fixed for the whole run, so it cannot differ in an evaluation", p.Name)
				default:
					samplers[p.Name] = p.sampler(r, entry)
					*v = samplers
				}
			}
		},
		Write: func() *settings.Node {
			var table []settings.Setting
			for _, name := range slices.Sorted(maps.Keys(*v)) {
				sampler := (*v)[name]
				table = append(table, sampler.valueSetting(name, param{}))
			}
			return settings.Block(key, table...).Write()
		},
	}
}

// ParseParams reads overrides of the form NAME=VALUE that each give one of a
// scene's parameters a constant. It takes the same spellings as [Sources.Sets].
func ParseParams(params []env.Param, sets []string) (map[string]float64, error) {
	r := &reader{Reader: &settings.Reader{NoOctal: true}, scene: &Scene{Params: params}}
	values := map[string]float64{}
	for _, value := range r.overrides(Sources{Sets: sets}) {
		name := strings.TrimPrefix(value.Key, parametersKey+".")
		value = value.As(cmp.Or(r.scene.spell(name), name))
		p, known := r.scene.param(r.Reader, value)
		if !known {
			continue
		}
		number, constant := p.sampler(r.Reader, value).Constant()
		if !constant {
			r.Fail(value, "%s takes one value here, not a sampler", p.Name)
		}
		values[p.Name] = number
	}
	return values, r.Err()
}
