package config

import (
	"fmt"
	"slices"
)

// The keys of a legacy curriculum's section.
var legacyCurriculumKeys = []string{"measure", "thresholds", "min_lesson_length", "signal_smoothing", "parameters"}

// legacyKeys returns the flat keys of a legacy trainer section, each with the
// path that it has in the current format.
func legacyKeys() (keys []string, paths map[string][]string) {
	paths = map[string][]string{}
	add := func(key string, path ...string) { keys, paths[key] = append(keys, key), path }
	add("trainer", "trainer_type")
	for _, key := range keysOf(new(Hyperparameters).allSettings()) {
		add(key, "hyperparameters", key)
	}
	for _, key := range keysOf(new(Network).settings()) {
		if key != "memory" {
			add(key, "network_settings", key)
		}
	}
	add("use_recurrent", "use_recurrent")
	for _, key := range keysOf(new(Memory).settings()) {
		add(key, "network_settings", "memory", key)
	}
	for _, key := range keysOf(new(Behavior).settings()) {
		if !slices.Contains([]string{"trainer_type", "hyperparameters", "network_settings"}, key) {
			add(key, key)
		}
	}
	return keys, paths
}

// hasSectionWith reports whether one of the sections holds one of the keys.
func hasSectionWith(sections *node, keys []string) bool {
	return slices.ContainsFunc(sections.children, func(section *node) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return section.get(key) != nil })
	})
}

// legacySection returns a legacy behaviour in the current format. Its keys
// replace those of the default section whole, blocks included.
func (r *reader) legacySection(file, section *node) *node {
	if r.full() {
		return newBlock(section.place, section.key)
	}
	name := section
	for hops := 0; section.is(scalarKind); hops++ { // the name of another section
		target := file.get(section.text)
		if target == nil || hops > maxDepth {
			r.fail(name, "%s must be a block of settings, or the name of a section that is one, not %s", name.key, name.describe())
			return newBlock(name.place, name.key)
		}
		section = target
	}
	flat := newBlock(name.place, name.key, r.block(file.get("default"))...).with(r.block(section)...)

	at := name.place
	converted := newBlock(at, name.key, newScalar(at, "summary_freq", "10000"))
	if flat.get("self_play").given() {
		converted = converted.with(newBlock(at, "self_play", newScalar(at, "swap_steps", "20000"), newScalar(at, "team_change", "100000")))
	}
	var recurrent bool
	if n := flat.get("use_recurrent"); n != nil {
		flag(n.key, &recurrent).read(r, n)
	}
	if recurrent {
		converted = overlay(converted, nest(newBlock(flat.get("use_recurrent").place, ""), "network_settings", "memory"))
	}
	keys, paths := legacyKeys()
	for _, entry := range flat.without("use_recurrent").children {
		switch path := paths[entry.key]; {
		case slices.Contains(path, "memory") && !recurrent:
		case path != nil:
			converted = overlay(converted, nest(entry, path...))
		default:
			r.failLegacyKey(entry, keys)
		}
	}
	// Beta and epsilon always decayed, whatever the learning rate did.
	return withSchedule(newBlock(at, name.key, converted.children...), string(Linear))
}

func (r *reader) failLegacyKey(entry *node, keys []string) {
	// The flat keys from before reward signals, and what became of them.
	moved := map[string]string{
		"use_curiosity":      "curiosity",
		"curiosity_strength": "curiosity.strength",
		"curiosity_enc_size": "curiosity.encoding_size",
	}
	if path := moved[entry.key]; path != "" {
		r.fail(entry, "unknown key %q; did you mean %q?", entry.key, "reward_signals."+path)
		return
	}
	table := make([]setting, len(keys))
	for i, key := range keys {
		if table[i].key = key; key == "reward_signals" {
			table[i].inner = new(RewardSignals).settings
		}
	}
	r.failKey(entry, table)
}

// nest returns a block that holds n at the end of path.
func nest(n *node, path ...string) *node {
	for _, key := range slices.Backward(path) {
		n = newBlock(n.place, "", n.as(key))
	}
	return n
}

// legacyCurriculum converts sections of thresholds and value lists into an
// environment_parameters block.
func (r *reader) legacyCurriculum(sections *node) *node {
	var parameters []*node
	seen, lessons := map[string]*node{}, 0
	for _, section := range r.block(sections) {
		for _, entry := range r.block(section) {
			if !slices.Contains(legacyCurriculumKeys, entry.key) {
				r.failUnknown(entry, "key", entry.key, legacyCurriculumKeys)
			}
		}
		if !section.is(blockKind) && section.given() || !r.require(section, "measure", "thresholds", "parameters") {
			continue
		}
		thresholds := r.list(section.get("thresholds"))
		for _, values := range r.block(section.get("parameters")) {
			switch first := seen[values.key]; {
			case thresholds == nil || r.list(values) == nil:
			case first != nil:
				r.notice(values, "%s already has a curriculum on line %d, so this one has no effect", values.key, first.line)
			case len(values.children) != len(thresholds)+1:
				r.fail(values, "%s needs %d values, one more than there are thresholds, not %d", values.key, len(thresholds)+1, len(values.children))
			case lessons+len(values.children) > maxEntries:
				r.fail(values, "the curriculum has more than %d lessons", maxEntries)
			default:
				seen[values.key], lessons = values, lessons+len(values.children)
				parameters = append(parameters, legacyLessons(section, values))
			}
		}
	}
	return newBlock(place{}, parametersKey, parameters...)
}

// legacyLessons converts the list of one parameter's values into its curriculum.
func legacyLessons(section, values *node) *node {
	at, thresholds := section.place, section.get("thresholds").children
	criteria := newBlock(at, "completion_criteria",
		newScalar(at, "behavior", section.key), newScalar(at, "min_lesson_length", "1"), newScalar(at, "signal_smoothing", "false"),
	).with(section.get("measure"), section.get("min_lesson_length"), section.get("signal_smoothing"))
	list := &node{place: values.place, key: "curriculum", kind: listKind}
	for i, value := range values.children {
		lesson := newBlock(value.place, "", newScalar(at, "name", fmt.Sprint("Lesson", i)), value.as("value"))
		if i < len(thresholds) {
			lesson = lesson.with(criteria.with(thresholds[i].as("threshold")))
		}
		list.children = append(list.children, lesson)
	}
	return newBlock(values.place, values.key, list)
}

// legacySamplers converts a parameter_randomization block into an environment_parameters block.
func (r *reader) legacySamplers(n *node) *node {
	var parameters []*node
	for _, entry := range r.block(n) {
		if entry.key == "resampling-interval" {
			r.unused[entry.key] = true
		} else if r.require(entry, "sampler-type") {
			parameters = append(parameters, newBlock(entry.place, entry.key,
				entry.get("sampler-type").as("sampler_type"), entry.without("sampler-type").as("sampler_parameters")))
		}
	}
	return newBlock(place{}, parametersKey, parameters...)
}
