// Package learntest makes small learners for tests.
package learntest

import (
	"cmp"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/nn"
	"github.com/gymkhana/gymkhana/internal/parallel"
	"github.com/gymkhana/gymkhana/internal/settings"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// Setup returns that of a learner on one thread, with a gamma of a half and a network of six units in each layer.
func Setup(layout *agents.Layout, layers int) learn.Setup {
	body := nn.Spec{Inputs: brains.Inputs(layout), Hidden: 6, Layers: layers, Activation: nn.Swish}
	return learn.Setup{
		Behavior: "Task", Layout: layout, Seed: 1, Pool: parallel.New(1),
		Network: learn.Architecture{Body: body, SequenceLength: 1}, TimeHorizon: 64, Gamma: 0.5, Strength: 1,
	}
}

// Learner returns a method's, with the hyperparameters of one line of YAML. It panics at a mistake.
func Learner[L learn.Learner](method learn.Method, setup learn.Setup, hyperparameters string) L {
	var r settings.Reader
	h := method.Defaults()
	r.Read(r.Parse("test", []byte("{"+hyperparameters+"}")), h.Table())
	l, err := h.New(setup)
	if err := cmp.Or(r.Err(), err); err != nil {
		panic(err)
	}
	return l.(L)
}
