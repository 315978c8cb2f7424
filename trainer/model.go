package trainer

import (
	"fmt"
	"maps"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/trainer/config"
)

// Model returns a copy of the brains as they are now.
func (t *Trainer) Model() *agents.Model { return t.model(t.evaluations.Epsilon) }

// model is Model, in which brains of action values take a random action now and then, or never.
func (t *Trainer) model(epsilon bool) *agents.Model {
	if t.configText == "" {
		t.configText = string(t.portableConfig().YAML())
	}
	model := &agents.Model{Provenance: agents.Provenance{
		Scene: t.scene.Name, Level: t.scene.Level, Params: t.scene.FixedParams(), Arguments: t.scene.Arguments,
		Config: t.configText, Seed: t.options.Seed, Steps: t.Steps(),
	}}
	for _, b := range t.trainees {
		brain := b.modelBrain()
		if epsilon && brain.Head.HasActionValues() {
			brain.Epsilon = min(max(brain.Exploration.Epsilon, leastEpsilon), mostEpsilon)
		}
		model.Brains = append(model.Brains, brain.Brain)
	}
	return model
}

// portableConfig describes other models and files in place of naming them, since
// a model's bytes must not depend on where anything is kept.
func (t *Trainer) portableConfig() *config.Config {
	c := *t.options.Config
	c.Checkpoint = config.Checkpoint{}
	c.Seed = -1
	c.Behaviors = maps.Clone(c.Behaviors)
	if p := t.options.Opponent; p != nil && p.Model != nil {
		c.Run.Opponent = describeModel(p.Model)
	}
	if p := t.options.Rival; p.Model != nil {
		c.Run.Evaluation.Opponent = describeModel(p.Model)
	}
	if level := t.EvaluationLevel(); level != "" {
		c.Run.Evaluation.Level = fmt.Sprintf("a level of %d bytes", len(level))
	}
	for _, b := range t.trainees {
		settings := b.settings
		settings.InitPath = b.Origin
		t.describeDemos(&settings)
		c.Behaviors[b.name] = settings
	}
	return &c
}

// describeDemos puts each demonstration's size in the place of its path, which a model never holds.
func (t *Trainer) describeDemos(b *config.Behavior) {
	describe := func(path *string) { *path = fmt.Sprintf("%d decisions", t.demos[*path].Decisions()) }
	if b.Cloning != nil {
		b.Cloning = new(*b.Cloning)
		describe(&b.Cloning.DemoPath)
	}
	if signals := &b.RewardSignals; signals.GAIL != nil {
		signals.GAIL = new(*signals.GAIL)
		describe(&signals.GAIL.DemoPath)
	}
}

func describeModel(m *agents.Model) string {
	return fmt.Sprintf("a model of %s, seed %d, step %d", m.Provenance.Scene, m.Provenance.Seed, m.Provenance.Steps)
}
