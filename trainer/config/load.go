package config

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/internal/settings"
)

// MaxFileSize is the most bytes that a config file may have.
const MaxFileSize = settings.MaxFileSize

const (
	behaviorsKey  = "behaviors"
	defaultsKey   = "default_settings"
	samplersKey   = "parameter_randomization"
	parametersKey = "environment_parameters"
)

const maxBehaviors = 256

// A reader holds the state of one Load.
type reader struct {
	*settings.Reader
	scene *Scene // nil if there is none to check against
	// behaviors are the scene's, and renamed leads to them from the names that the files use.
	behaviors []string
	renamed   map[string]string
	// unchosen says that auto has yet to fill in the settings, so they need not fit the usual defaults.
	unchosen bool
}

// A document is a config in the current format, whatever it was written in.
type document struct {
	behaviors  *settings.Node // each complete, with the defaults merged in
	fallback   *settings.Node // for behaviours that have no block; may be nil
	parameters *settings.Node
	rest       *settings.Node // the other top-level blocks
}

// Load combines the sources into one checked config. Its error lists every
// mistake, one a line, as "file:line: cause".
func Load(sources Sources) (*Config, error) {
	r := &reader{Reader: &settings.Reader{NoOctal: true}, scene: sources.Scene, renamed: map[string]string{}}
	file := r.open(sources.Config, "config")
	curricula := r.curricula(append([]File{sources.Curriculum}, sources.Curricula...))
	if file == nil {
		return nil, r.Err()
	}
	d := document{rest: file}
	// The parameters come first, since the fixed ones may decide which behaviours the scene has.
	r.findParameters(&d)
	d.parameters = d.parameters.With(curricula...)
	overrides := r.setParameters(&d, r.overrides(sources))
	var fixed map[string]float64
	if r.scene != nil {
		var err error
		fixed = r.fixedValues(d.parameters)
		r.behaviors, err = r.scene.Behaviors(fixed)
		if err != nil {
			return nil, err
		}
	}
	r.findBehaviors(&d, sources.Pairs)
	for _, override := range overrides {
		r.setKey(&d, override)
	}
	r.fillWithAuto(&d, fixed)

	c := r.config(d)
	if r.Err() == nil {
		r.edit(c, sources)
	}
	if err := r.Err(); err != nil {
		return nil, err
	}
	c.Notices = r.Notices
	if len(r.Ignored) > 0 {
		keys := strings.Join(slices.Sorted(slices.Values(r.Ignored)), ", ")
		c.Notices = append(c.Notices, "these settings mean something only to Unity and have no effect here: "+keys)
	}
	return c, nil
}

// open returns a file's top-level block, an empty one for the zero File, or nil after a mistake.
func (r *reader) open(file File, role string) *settings.Node {
	if file.Name == "" && len(file.Data) == 0 {
		return settings.NewBlock(settings.Place{Source: role}, "")
	}
	root := r.ParseBlock(cmp.Or(file.Name, role), file.Data)
	if root != nil && hasSectionWith(root, []string{"sampler-type"}) { // a legacy file of samplers alone
		return settings.Nest(root, samplersKey)
	}
	return root
}

// config reads the finished document through the tables.
func (r *reader) config(d document) *Config {
	c := &Config{Behaviors: map[string]Behavior{}, Seed: -1}
	r.Read(d.rest, c.table(r.scene))
	for _, section := range d.behaviors.Children {
		if r.Full() {
			return c
		}
		c.Behaviors[section.Key] = r.behavior(section)
	}
	measured := r.behaviors
	if r.scene == nil && d.fallback == nil {
		measured = slices.Sorted(maps.Keys(c.Behaviors))
	}
	if d.fallback != nil {
		fallback := r.behavior(d.fallback)
		if r.scene == nil {
			c.Default = &fallback
		}
	}
	c.Parameters = r.parameters(d.parameters, measured)
	return c
}

// findParameters gathers the parameters of a config file, whose legacy curriculum it takes out of d.rest.
func (r *reader) findParameters(d *document) {
	file := d.rest
	curriculum := file.Get("curriculum")
	if !isCurrent(file) && curriculum == nil && !hasLegacyTrainer(file) {
		sections := file.Without(topKeys()...)
		curriculum = curriculumSections(sections)
		if curriculum != nil {
			d.rest = file.Without(keysIn(sections)...)
		}
	}
	d.parameters = r.legacyCurriculum(r.Block(curriculum)).
		With(r.legacySamplers(file.Get(samplersKey))...).
		With(r.Block(file.Get(parametersKey))...)
}

// findBehaviors gives the document a block for each behaviour, whatever the file's format.
func (r *reader) findBehaviors(d *document, pairs []string) {
	file := d.rest
	d.behaviors = settings.NewBlock(file.Place, behaviorsKey)
	if !isCurrent(file) && hasLegacyTrainer(file) {
		sections := file.Without(topKeys()...)
		d.rest = file.Without(keysIn(sections)...)
		shared := sections.Get(legacyDefaultKey)
		if shared != nil {
			d.fallback = r.legacySection(sections, shared)
		}
		for _, section := range r.pair(sections.Without(legacyDefaultKey), shared, pairs, true) {
			d.behaviors.Children = append(d.behaviors.Children, r.legacySection(sections, section))
		}
	} else {
		shared := file.Get(defaultsKey)
		if shared.Given() {
			d.fallback = r.asBlock(shared)
		}
		sections := settings.NewBlock(file.Place, behaviorsKey, r.Block(file.Get(behaviorsKey))...)
		for _, section := range r.pair(sections, shared, pairs, false) {
			d.behaviors.Children = append(d.behaviors.Children, inherit(d.fallback, r.asBlock(section)))
		}
	}
	r.completeBehaviors(d)
}

func isCurrent(file *settings.Node) bool {
	return file.Get(behaviorsKey) != nil || file.Get(defaultsKey) != nil
}

func keysIn(block *settings.Node) (keys []string) {
	for _, entry := range block.Children {
		keys = append(keys, entry.Key)
	}
	return keys
}

// asBlock returns n, or an empty block if it is null or no block.
func (r *reader) asBlock(n *settings.Node) *settings.Node {
	return settings.NewBlock(n.Place, n.Key, r.Block(n)...)
}

// inherit lays a behaviour over default_settings. ML-Agents fills that block out
// first, so its schedules and its extrinsic signal count as given.
func inherit(defaults, section *settings.Node) *settings.Node {
	if defaults == nil {
		return section
	}
	if section.Get("trainer_type") != nil && trainerOf(section) != trainerOf(defaults) {
		return settings.Overlay(withSignals(defaults.Without("hyperparameters")), section)
	}
	return settings.Overlay(withSignals(withSchedules(defaults)), section)
}

// completeBehaviors gives each of the scene's behaviours a block. A file that
// names no behaviour leaves them all at the defaults.
func (r *reader) completeBehaviors(d *document) {
	if d.fallback == nil && len(d.behaviors.Children) == 0 {
		d.fallback = settings.NewBlock(d.rest.Place, defaultsKey)
	}
	unpaired := slices.ContainsFunc(d.behaviors.Children, func(n *settings.Node) bool { return !slices.Contains(r.behaviors, n.Key) })
	for _, name := range r.behaviors {
		switch {
		case d.behaviors.Get(name) != nil:
		case d.fallback != nil:
			d.behaviors = d.behaviors.With(d.fallback.As(name))
		case !unpaired:
			r.Fail(d.behaviors, "there are no settings for %q, a behavior of %s; add a block for it, or default_settings", name, r.scene.Name)
		}
	}
}

// curricula returns the parameters of some curriculum files.
func (r *reader) curricula(files []File) []*settings.Node {
	var legacy, current []*settings.Node
	for _, source := range files {
		file := r.open(source, "curriculum")
		if file == nil {
			continue
		}
		others := file.Without(parametersKey, samplersKey)
		sections := curriculumSections(others)
		if sections != nil {
			legacy = append(legacy, sections.Children...)
		} else {
			for _, entry := range others.Children {
				r.Fail(entry, "unknown key %q; a curriculum file holds only %s, or legacy sections with thresholds and parameters", entry.Key, parametersKey)
			}
		}
		current = append(current, r.legacySamplers(file.Get(samplersKey))...)
		current = append(current, r.Block(file.Get(parametersKey))...)
	}
	return r.legacyCurriculum(legacy).With(current...).Children
}
