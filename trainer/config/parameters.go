package config

import (
	"slices"
	"strings"
)

// parameters reads the environment_parameters block. Lessons may end on the
// given behaviours, or on any if there are none.
func (r *reader) parameters(n *node, behaviors []string) []Parameter {
	var parameters []Parameter
	for _, entry := range r.block(n) {
		p := Param{Name: entry.key}
		if r.scene != nil {
			i := slices.Index(r.scene.paramNames(), entry.key)
			if i < 0 {
				r.failUnknown(entry, "parameter", entry.key, r.scene.paramNames())
				continue
			}
			p = r.scene.Params[i]
		}
		parameters = append(parameters, Parameter{Name: p.Name, Lessons: r.lessons(entry, p, behaviors)})
	}
	slices.SortFunc(parameters, func(a, b Parameter) int { return strings.Compare(a.Name, b.Name) })
	return parameters
}

func (s *Scene) paramNames() []string {
	names := make([]string, len(s.Params))
	for i, p := range s.Params {
		names[i] = p.Name
	}
	return names
}

// lessons reads one parameter: a value, a sampler or a curriculum.
func (r *reader) lessons(n *node, p Param, behaviors []string) []Lesson {
	if !n.is(blockKind) || n.get("sampler_type") != nil || n.get("sampler_parameters") != nil {
		return []Lesson{{Name: p.Name, Value: r.sampler(n, p)}}
	}
	for _, entry := range n.without("curriculum").children {
		r.failUnknown(entry, "key", entry.key, []string{"curriculum", "sampler_type", "sampler_parameters"})
	}
	if n.get("curriculum") == nil {
		if len(n.children) == 0 {
			r.fail(n, "%s needs a value, a sampler or a curriculum", p.Name)
		}
		return nil
	}
	items := r.list(n.get("curriculum"))
	if p.Fixed && len(items) > 1 {
		r.fail(n, "%s is fixed for the whole run, so it cannot have a curriculum", p.Name)
	}
	lessons := make([]Lesson, len(items))
	for i, item := range items {
		lesson, item := &lessons[i], item.as("a lesson of "+p.Name)
		r.read(item, lesson.settings(p))
		r.require(item, "name", "value")
		switch criteria := item.get("completion_criteria"); {
		case i == len(items)-1 && lesson.Criteria != nil:
			r.notice(criteria, "the last lesson never ends, so its completion_criteria have no effect")
			lesson.Criteria = nil
		case i < len(items)-1 && r.require(item, "completion_criteria"):
			r.checkCriteria(criteria, lesson.Criteria, behaviors)
		}
		if name := item.get("name"); name.is(scalarKind) && name.text == "" {
			r.fail(name, "a lesson's name must not be empty")
		}
	}
	return lessons
}

func (r *reader) checkCriteria(n *node, c *Criteria, behaviors []string) {
	if !r.require(n, "behavior") {
		return
	}
	if c.Behavior == "" || len(behaviors) > 0 && !slices.Contains(behaviors, c.Behavior) {
		r.failUnknown(n.get("behavior"), "behavior", c.Behavior, behaviors)
	}
	isShare := c.Measure == MeasureProgress || c.Measure == MeasureWinRate
	if isShare && (c.Threshold < 0 || c.Threshold > 1) {
		r.fail(n.get("threshold"), "a threshold on %s must be from 0 to 1, not %g", c.Measure, c.Threshold)
	}
}

func (l *Lesson) settings(p Param) []setting {
	return []setting{
		text("name", &l.Name),
		l.Value.valueSetting("value", p),
		optional("completion_criteria", &l.Criteria, Criteria{Measure: MeasureReward, SignalSmoothing: true}, (*Criteria).settings),
	}
}

func (c *Criteria) settings() []setting {
	return []setting{
		text("behavior", &c.Behavior),
		choice("measure", &c.Measure, []string{MeasureReward, MeasureProgress, MeasureRating, MeasureWinRate}),
		number("threshold", &c.Threshold, -maxValue, maxValue),
		count("min_lesson_length", &c.MinLessonLength, 0, 10_000_000),
		flag("signal_smoothing", &c.SignalSmoothing),
		flag("require_reset", &c.RequireReset),
	}
}

// write returns the parameter's entry in environment_parameters.
func (p Parameter) write() *node {
	if len(p.Lessons) == 1 && p.Lessons[0].Name == p.Name {
		return p.Lessons[0].Value.valueSetting(p.Name, Param{}).write()
	}
	list := &node{key: "curriculum", kind: listKind}
	for _, lesson := range p.Lessons {
		list.children = append(list.children, write("", lesson.settings(Param{})))
	}
	return newBlock(place{}, p.Name, list)
}
