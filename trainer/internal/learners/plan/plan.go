// Package plan hands a behaviour's config to its learner, which knows nothing of
// package config, nor of any one reward signal.
package plan

import (
	"fmt"
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/nn"
	"github.com/gymkhana/gymkhana/internal/parallel"
	"github.com/gymkhana/gymkhana/internal/settings"
	"github.com/gymkhana/gymkhana/sensors"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/learners"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
	"github.com/gymkhana/gymkhana/trainer/internal/rewards/imitate"
	"github.com/gymkhana/gymkhana/trainer/internal/rewards/intrinsic"
)

// Plan is how one behaviour will learn.
type Plan struct {
	learn.Method
	learn.Needs

	behavior        env.Behavior
	settings        config.Behavior
	hyperparameters learn.Hyperparameters
}

// For returns the plan that a behaviour's settings describe.
func For(behavior env.Behavior, b config.Behavior) (*Plan, error) {
	method, ok := learners.Find(b.TrainerType)
	if !ok {
		return nil, fmt.Errorf("unknown trainer_type %q", b.TrainerType)
	}
	h := method.Defaults()
	var r settings.Reader
	r.Read(settings.FromValues("hyperparameters", b.Hyperparameters).At(settings.Place{Source: "Options.Config"}), h.Table())
	return &Plan{Method: method, Needs: h.Needs(), behavior: behavior, settings: b, hyperparameters: h}, r.Err()
}

// NewLearner returns a learner that knows nothing yet.
func (p *Plan) NewLearner(seed uint64, pool *parallel.Pool, demos imitate.Library) (learn.Learner, error) {
	b, layout := p.settings, p.behavior.Layout
	setup := learn.Setup{
		Behavior:    p.behavior.Name,
		Layout:      layout,
		Seed:        seed,
		Pool:        pool,
		Network:     Architecture(layout, b.Network),
		TimeHorizon: b.TimeHorizon,
		Gamma:       b.RewardSignals.Extrinsic.Gamma,
		Strength:    b.RewardSignals.Extrinsic.Strength,
		Signals:     signals(layout, b, demos),
	}
	if b.Cloning != nil {
		setup.Cloning = func(base *learn.Base, defaults learn.CloningDefaults) (learn.Cloner, error) {
			return imitate.NewCloning(base, setup, *b.Cloning, defaults, demos)
		}
	}
	return p.hyperparameters.New(setup)
}

// signals returns the rewards besides the game's own.
func signals(layout *agents.Layout, b config.Behavior, demos imitate.Library) []learn.Signal {
	network := func(s *config.Signal) learn.Architecture {
		n := s.Network
		n.FlattenSmallGrids = b.Network.FlattenSmallGrids
		return Architecture(layout, n)
	}
	s := b.RewardSignals
	var signals []learn.Signal
	if s.Curiosity != nil {
		signals = append(signals, intrinsic.Curiosity(s.Curiosity, network(s.Curiosity)))
	}
	if s.RND != nil {
		signals = append(signals, intrinsic.RND(s.RND, network(s.RND)))
	}
	if s.GAIL != nil {
		signals = append(signals, imitate.GAIL(s.GAIL, network(s.GAIL), demos))
	}
	return signals
}

// Architecture applies a network_settings block to a layout.
func Architecture(layout *agents.Layout, n config.Network) learn.Architecture {
	a := learn.Architecture{
		Body:           nn.Spec{Inputs: brains.Inputs(layout), Hidden: n.HiddenUnits, Layers: n.NumLayers, Activation: nn.Activation(n.Activation), LayerNorm: n.LayerNorm},
		Normalize:      n.Normalize,
		Deterministic:  n.Deterministic,
		SequenceLength: 1,
	}
	for i, sensor := range layout.Sensors {
		small := brains.IsSmallGrid(sensor)
		if sensor.Kind != sensors.Image || small && n.FlattenSmallGrids {
			continue
		}
		encoder := nn.Encoder(n.VisEncodeType)
		if small && slices.Min(sensor.Shape[1:]) < encoder.LeastSide() {
			encoder = nn.Board
		}
		a.Body.Inputs[i] = nn.Input{Kind: nn.Image, Shape: sensor.Shape, Encoder: encoder}
	}
	if n.Memory != nil {
		a.Body.Memory = n.Memory.MemorySize
		a.SequenceLength = n.Memory.SequenceLength
	}
	return a
}
