package trainer

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/nn"
	"github.com/gymkhana/gymkhana/internal/policy"
)

// initialModel returns the model that the options or its init_path give a behaviour to start from, if any.
func (t *Trainer) initialModel(behavior string) (*agents.Model, error) {
	model, given := t.options.Initial[behavior]
	path := t.options.Config.Behaviors[behavior].InitPath
	if given || path == "" {
		return model, nil
	}
	p, err := t.options.find("init_path", path)
	if err != nil {
		return nil, err
	}
	if p.Model == nil {
		return nil, fmt.Errorf("a run cannot start from %s, which is not a model", p.Name)
	}
	return p.Model, nil
}

// keepFlatGrids makes a behaviour read small grids as vectors if its initial model does.
func (t *Trainer) keepFlatGrids(behavior env.Behavior, initial *agents.Model) {
	if initial == nil {
		return
	}
	found, err := initial.BrainFor(behavior.Name, behavior.Layout) // startFrom reports any error
	if err == nil && brains.Open(found).FlattensGrids() {
		t.options.Config.FlattenSmallGrids(behavior.Name)
	}
}

func (b *trainee) initialize(model *agents.Model) error {
	if model == nil {
		return nil
	}
	if err := b.startFrom(model); err != nil {
		return fmt.Errorf("behaviour %s cannot start from that model: %w", b.name, err)
	}
	return nil
}

func (b *trainee) startFrom(model *agents.Model) error {
	found, err := model.BrainFor(b.name, b.brain.Layout)
	if err != nil {
		return err
	}
	from := brains.Open(found)
	otherAxes := b.brain.Space.Axes > 0 && from.Head.AxisRange() != b.brain.Head.AxisRange()
	if !sameNetwork(from.Actor, b.brain.Actor) || otherAxes || (from.Normalizer == nil) != (b.brain.Normalizer == nil) {
		return fmt.Errorf("its network has %s, but the config gives %s", describeNetwork(from), describeNetwork(b.brain))
	}
	copyWeights(b.brain.Actor, from.Actor)
	// With other reward signals the critic has other outputs, and starts afresh.
	if from.Critic != nil && b.brain.Critic != nil && sameNetwork(from.Critic, b.brain.Critic) {
		copyWeights(b.brain.Critic, from.Critic)
	}
	if from.Normalizer != nil {
		b.brain.Normalizer.Add(&from.Normalizer.Moments)
	}
	b.Origin = describeModel(model)
	return nil
}

func sameNetwork(a, b *nn.Weights) bool { return reflect.DeepEqual(a.Net.Spec(), b.Net.Spec()) }

func copyWeights(to, from *nn.Weights) {
	copy(to.Params, from.Params)
	to.Refresh()
}

func describeNetwork(b brains.Brain) string {
	spec, encoder := b.Actor.Net.Spec(), ""
	image := slices.IndexFunc(spec.Inputs, func(in nn.Input) bool { return in.Kind == nn.Image })
	if image >= 0 {
		encoder = fmt.Sprintf("vis_encode_type %s, ", spec.Inputs[image].Encoder)
	}
	return fmt.Sprintf("%snum_layers %d, hidden_units %d, activation %s, layer_norm %t, memory_size %d, normalize %t, full_axes %t and shared_critic %t",
		encoder, spec.Layers, spec.Hidden, spec.Activation, spec.LayerNorm, spec.Memory, b.Normalizer != nil, b.Head == policy.ClippedHead, spec.Outputs > b.Space.PolicySize())
}
