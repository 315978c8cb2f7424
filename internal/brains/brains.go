// Package brains opens an agents.Brain for the engine, which trains, plays and exports its networks.
package brains

import (
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/nn"
	"github.com/gymkhana/gymkhana/internal/policy"
	"github.com/gymkhana/gymkhana/sensors"
)

// Brain is a brain with its networks in reach. Copies of it are the same brain.
type Brain struct {
	*agents.Brain
	*policy.Networks
}

// New returns a brain that has no networks yet.
func New(behavior string, layout *agents.Layout) Brain {
	return Open(&agents.Brain{Behavior: behavior, Layout: layout})
}

// Open puts a brain's networks in reach.
func Open(b *agents.Brain) Brain { return Brain{b, policy.NetworksOf(b)} }

// Clone returns a brain that shares no weights with b.
func (b Brain) Clone() Brain { return Open(b.Brain.Clone()) }

// Space returns the shape of a layout's actions.
func Space(layout *agents.Layout) *policy.Space { return New("", layout).Space }

// Inputs describes a layout's sensors as the inputs of a network. A small grid is a vector.
func Inputs(layout *agents.Layout) []nn.Input {
	var inputs []nn.Input
	for _, s := range layout.Sensors {
		inputs = append(inputs, inputOf(s))
	}
	return inputs
}

// IsSmallGrid reports whether a sensor gives an image, such as a board, that is too small for the default encoder.
func IsSmallGrid(s sensors.Spec) bool {
	return s.Kind == sensors.Image && slices.Min(s.Shape[1:]) < nn.Simple.LeastSide()
}

// FlattensGrids reports whether the brain's actor reads a small grid as a vector.
func (b Brain) FlattensGrids() bool {
	inputs := b.Actor.Net.Spec().Inputs
	for i, s := range b.Layout.Sensors {
		if IsSmallGrid(s) && i < len(inputs) && inputs[i].Kind == nn.Vector {
			return true
		}
	}
	return false
}

func inputOf(s sensors.Spec) nn.Input {
	switch {
	case s.Kind == sensors.Image && !IsSmallGrid(s):
		return nn.Input{Kind: nn.Image, Shape: s.Shape}
	case s.Kind == sensors.EntityList:
		attention := nn.Attention{Types: s.Rows.Types, Observer: s.Rows.Observer, Heading: s.Rows.Heading}
		for _, pair := range s.Rows.Rotate {
			attention.Rotate = append(attention.Rotate, nn.Pair(pair))
		}
		return nn.Input{Kind: nn.Entities, Shape: s.Shape, Attention: attention}
	}
	return nn.Input{Kind: nn.Vector, Shape: []int{s.Size()}}
}
