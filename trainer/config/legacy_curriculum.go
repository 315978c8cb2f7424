package config

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/internal/settings"
)

// The keys of a legacy curriculum's section.
var legacyCurriculumKeys = []string{"measure", "thresholds", "min_lesson_length", "signal_smoothing", "parameters"}

// curriculumSections returns a file's sections of a legacy curriculum, or nil if it is none.
func curriculumSections(file *settings.Node) *settings.Node {
	if hasKey(file, legacyCurriculumKeys) {
		// The oldest form is one JSON file for each behaviour, named after it.
		name := path.Base(strings.ReplaceAll(file.Place.Source, `\`, "/"))
		return settings.Nest(file, strings.TrimSuffix(name, path.Ext(name)))
	}
	if hasSectionWith(file, legacyCurriculumKeys) {
		return file
	}
	return nil
}

// legacyCurriculum converts sections of thresholds and value lists into an
// environment_parameters block.
func (r *reader) legacyCurriculum(sections []*settings.Node) *settings.Node {
	var parameters []*settings.Node
	seen := map[string]*settings.Node{}
	lessons := 0
	for _, section := range sections {
		for _, entry := range r.Block(section) {
			if !slices.Contains(legacyCurriculumKeys, entry.Key) {
				r.FailUnknown(entry, "key", entry.Key, legacyCurriculumKeys)
			}
		}
		if !section.Is(settings.BlockKind) && section.Given() || !r.Require(section, "measure", "thresholds", "parameters") {
			continue
		}
		thresholds := r.List(section.Get("thresholds"), 0, maxLessons-1)
		for _, values := range r.Block(section.Get("parameters")) {
			switch {
			case r.Faulty(section.Get("thresholds")) || r.List(values, 1, maxLessons) == nil:
			case seen[values.Key] != nil:
				r.Notice(values, "%s already has a curriculum at %s, so this one has no effect", values.Key, seen[values.Key].Place)
			case len(values.Children) != len(thresholds)+1:
				r.Fail(values, "%s needs %d values, one more than there are thresholds, not %d", values.Key, len(thresholds)+1, len(values.Children))
			case lessons+len(values.Children) > maxLessons:
				r.Fail(values, "the curriculum has more than %d lessons", maxLessons)
			default:
				seen[values.Key] = values
				lessons += len(values.Children)
				parameters = append(parameters, legacyLessons(section, values))
			}
		}
	}
	return settings.NewBlock(settings.Place{}, parametersKey, parameters...)
}

// legacyLessons converts the list of one parameter's values into its curriculum.
func legacyLessons(section, values *settings.Node) *settings.Node {
	at, thresholds := section.Place, section.Get("thresholds").Children
	criteria := settings.NewBlock(at, "completion_criteria",
		settings.NewScalar(at, "behavior", section.Key),
		settings.NewScalar(at, "min_lesson_length", "1"),
		settings.NewScalar(at, "signal_smoothing", "false"),
	).With(section.Get("measure"), section.Get("min_lesson_length"), section.Get("signal_smoothing"))
	list := settings.NewList(values.Place, "curriculum")
	for i, value := range values.Children {
		lesson := settings.NewBlock(value.Place, "", settings.NewScalar(at, "name", fmt.Sprint("Lesson", i)), value.As("value"))
		if i < len(thresholds) {
			lesson = lesson.With(criteria.With(thresholds[i].As("threshold")))
		}
		list.Children = append(list.Children, lesson)
	}
	return settings.NewBlock(values.Place, values.Key, list)
}

// legacySamplers converts a parameter_randomization block into entries of environment_parameters.
func (r *reader) legacySamplers(n *settings.Node) (parameters []*settings.Node) {
	for _, entry := range r.Block(n) {
		if entry.Key == "resampling-interval" {
			r.Ignore(entry.Key)
		} else if r.Require(entry, "sampler-type") {
			parameters = append(parameters, settings.NewBlock(entry.Place, entry.Key,
				entry.Get("sampler-type").As("sampler_type"), entry.Without("sampler-type").As("sampler_parameters")))
		}
	}
	return parameters
}
