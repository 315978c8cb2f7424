package config

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
)

const (
	behaviorsKey  = "behaviors"
	defaultsKey   = "default_settings"
	parametersKey = "environment_parameters"
)

const maxBehaviors = 256

// A document is a config in the current format, whatever it was written in.
type document struct {
	behaviors  *node // each complete, with the defaults merged in
	fallback   *node // for behaviours that have no block; may be nil
	parameters *node
	rest       *node // the other top-level blocks
}

// Load combines the sources into one checked config. Its error lists every
// mistake, one a line, as "file:line: cause". All its errors are bad input.
func Load(sources Sources) (*Config, error) {
	r := &reader{scene: sources.Scene, faulty: map[*node]bool{}, unused: map[string]bool{}}
	file := r.open(sources.Config, "config")
	curriculum := r.open(sources.Curriculum, "curriculum")
	if file == nil || curriculum == nil {
		return nil, r.err()
	}
	d := r.document(file)
	d.parameters = d.parameters.with(r.curriculum(curriculum)...)
	for _, set := range sources.Sets {
		r.applySet(&d, set)
	}

	c := &Config{Behaviors: map[string]Behavior{}, Seed: -1}
	r.read(d.rest, c.settings())
	for _, section := range d.behaviors.children {
		if c.Behaviors[section.key] = r.behavior(section); r.full() {
			return nil, r.err()
		}
	}
	names := slices.Sorted(maps.Keys(c.Behaviors))
	if d.fallback != nil {
		if fallback := r.behavior(d.fallback); r.scene == nil {
			c.Default, names = &fallback, nil
		}
	}
	if r.scene != nil {
		names = r.scene.Behaviors
	}
	c.Parameters = r.parameters(d.parameters, names)
	if err := r.err(); err != nil {
		return nil, err
	}
	c.Notices = r.allNotices()
	return c, nil
}

// open returns a file's top-level block, an empty one for the zero File, or nil after a mistake.
func (r *reader) open(file File, role string) *node {
	if file.Name == "" && len(file.Data) == 0 {
		return newBlock(place{source: role}, "")
	}
	file.Name = cmp.Or(file.Name, role)
	root := r.parse(file)
	if r.block(root); !root.is(blockKind) {
		return nil
	}
	return root
}

// settings is the table of the top level. Keys that do nothing here are read by document.
func (c *Config) settings() []setting {
	elsewhere := func(key string) setting { return setting{key: key, read: func(*reader, *node) {}} }
	unityBlock := func(key string, keys ...string) setting {
		return setting{key: key, read: func(r *reader, n *node) {
			for _, entry := range r.block(n) {
				if !slices.Contains(keys, entry.key) {
					r.failUnknown(entry, "key", entry.key, keys)
				}
			}
			r.unused[key] = true
		}}
	}
	return append([]setting{
		elsewhere(behaviorsKey), elsewhere(defaultsKey), elsewhere(parametersKey),
		elsewhere("curriculum"), elsewhere("parameter_randomization"),
		block("run",
			unlessUnset(count("copies", &c.Run.Copies, 0, 65_536), "0"),
			text("opponent", &c.Run.Opponent),
			block("evaluation",
				unlessUnset(count("interval", &c.Run.Evaluation.Interval, 0, maxSteps), "0"),
				unlessUnset(count("episodes", &c.Run.Evaluation.Episodes, 0, 1_000_000), "0"),
				text("opponent", &c.Run.Evaluation.Opponent),
			),
		),
		block("env_settings", append(unityOnly(
			"env_path", "env_args", "base_port", "num_envs", "num_areas", "timeout_wait",
			"max_lifetime_restarts", "restarts_rate_limit_n", "restarts_rate_limit_period_s",
		), unlessUnset(count("seed", &c.Seed, -1, math.MaxInt64), "-1"))...),
		block("checkpoint_settings", c.Checkpoint.settings()...),
		unityBlock("engine_settings", "width", "height", "quality_level", "time_scale",
			"target_frame_rate", "capture_frame_rate", "no_graphics", "no_graphics_monitor"),
		unityBlock("torch_settings", "device"),
	}, unityOnly("debug")...)
}

func (c *Checkpoint) settings() []setting {
	return append([]setting{
		text("run_id", &c.RunID),
		text("results_dir", &c.ResultsDir),
		text("initialize_from", &c.InitializeFrom),
		unlessUnset(flag("resume", &c.Resume), "false"),
		unlessUnset(flag("force", &c.Force), "false"),
		{key: "load_model", read: func(r *reader, n *node) { // the old name of resume
			var load bool
			flag(n.key, &load).read(r, n)
			c.Resume = c.Resume || load
		}},
		lacking("inference"),
	}, unityOnly("train_model")...)
}

// document recognises a file's format and converts it.
func (r *reader) document(file *node) document {
	d := document{rest: file, behaviors: newBlock(file.place, behaviorsKey)}
	// What is not a top-level key of the current format may be a legacy section.
	sections, known := file, newBlock(file.place, "")
	for _, key := range keysOf(new(Config).settings()) {
		sections, known = sections.without(key), known.with(file.get(key))
	}
	flatKeys, _ := legacyKeys()
	curriculum := file.get("curriculum")
	switch current := file.get(behaviorsKey) != nil || file.get(defaultsKey) != nil; {
	case !current && hasSectionWith(sections, flatKeys):
		d.rest = known
		if shared := sections.get("default"); shared != nil {
			d.fallback = r.legacySection(sections, shared)
		}
		for _, section := range r.ofScene(sections.without("default").children, true) {
			d.behaviors.children = append(d.behaviors.children, r.legacySection(sections, section))
		}
	case !current && curriculum == nil && hasSectionWith(sections, legacyCurriculumKeys):
		d.rest, curriculum = known, sections
	default:
		if shared := file.get(defaultsKey); shared.given() {
			d.fallback = newBlock(shared.place, shared.key, r.block(shared)...)
		}
		for _, section := range r.ofScene(r.block(file.get(behaviorsKey)), false) {
			d.behaviors.children = append(d.behaviors.children, inherit(d.fallback, newBlock(section.place, section.key, r.block(section)...)))
		}
	}
	r.completeBehaviors(&d)
	d.parameters = r.legacyCurriculum(curriculum).
		with(r.legacySamplers(file.get("parameter_randomization")).children...).
		with(r.block(file.get(parametersKey))...)
	return d
}

// inherit lays a behaviour over default_settings. ML-Agents fills that block out
// first, so its schedules and its extrinsic signal count as given.
func inherit(defaults, section *node) *node {
	if defaults == nil {
		return section
	}
	if section.get("trainer_type") != nil && trainerOf(section) != trainerOf(defaults) {
		return overlay(withSignals(defaults.without("hyperparameters")), section)
	}
	return overlay(withSignals(withSchedules(defaults)), section)
}

// ofScene refuses the sections of behaviours that the scene lacks, and returns
// the sections to read. One legacy file served all of a user's games, so there
// they are passed over, provided that none can be a misspelling: each of the
// scene's behaviours has a section of its own.
func (r *reader) ofScene(sections []*node, legacy bool) []*node {
	if len(sections) > maxBehaviors {
		r.fail(sections[maxBehaviors], "the file has more than %d behaviors", maxBehaviors)
		return nil
	}
	if r.scene == nil {
		return sections
	}
	var own, foreign []*node
	for _, section := range sections {
		if slices.Contains(r.scene.Behaviors, section.key) {
			own = append(own, section)
		} else {
			foreign = append(foreign, section)
		}
	}
	switch {
	case len(foreign) == 0:
	case legacy && len(own) == len(r.scene.Behaviors):
		r.notice(foreign[0], "%s and any other behavior that %s lacks are passed over", foreign[0].key, r.scene.Name)
	case legacy && len(foreign) > len(r.scene.Behaviors):
		r.fail(foreign[0], "unknown behavior %q, and %d more; %s needs a section for each of: %s. A line such as \"%s: %s\" reuses one",
			foreign[0].key, len(foreign)-1, r.scene.Name, strings.Join(r.scene.Behaviors, ", "), r.scene.Behaviors[0], foreign[0].key)
	default:
		for _, section := range foreign {
			r.failUnknown(section, "behavior", section.key, r.scene.Behaviors)
		}
		return sections // so that their other mistakes are reported too
	}
	return own
}

// completeBehaviors gives each of the scene's behaviours a block. A file that
// names no behaviour leaves them all at the defaults.
func (r *reader) completeBehaviors(d *document) {
	if d.fallback == nil && len(d.behaviors.children) == 0 {
		d.fallback = newBlock(d.rest.place, defaultsKey)
	}
	if r.scene == nil {
		return
	}
	misspelt := slices.ContainsFunc(d.behaviors.children, func(n *node) bool { return !slices.Contains(r.scene.Behaviors, n.key) })
	for _, name := range r.scene.Behaviors {
		switch {
		case d.behaviors.get(name) != nil:
		case d.fallback != nil:
			d.behaviors = d.behaviors.with(d.fallback.as(name))
		case !misspelt:
			r.fail(d.behaviors, "there are no settings for %q, a behavior of %s; add a block for it, or default_settings", name, r.scene.Name)
		}
	}
}

// curriculum returns the parameters of a curriculum file.
func (r *reader) curriculum(file *node) []*node {
	if hasSectionWith(file.without(parametersKey), legacyCurriculumKeys) {
		return r.legacyCurriculum(file).children
	}
	for _, entry := range file.without(parametersKey).children {
		r.fail(entry, "unknown key %q; a curriculum file holds only %s, or legacy sections with thresholds and parameters", entry.key, parametersKey)
	}
	return r.block(file.get(parametersKey))
}
