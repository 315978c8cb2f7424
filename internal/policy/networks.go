// Package policy is the maths of deciding: how an observation goes through a
// brain's networks, and how their outputs become an action.
package policy

import (
	"slices"

	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/internal/nn"
)

// Space is the shape of a behaviour's actions.
type Space struct {
	// Branches holds the number of actions in each branch, and Choices their sum.
	Branches []int
	Choices  int
	Axes     int
}

// ActionSize returns how many numbers one action has: an index for each branch, then each axis.
func (s *Space) ActionSize() int { return len(s.Branches) + s.Axes }

// PolicySize returns how many outputs a policy needs: a logit for each choice,
// a mean for each axis, then the logarithm of each axis's deviation.
func (s *Space) PolicySize() int { return s.Choices + 2*s.Axes }

// EncodedSize returns how many numbers Encode writes.
func (s *Space) EncodedSize() int { return s.Choices + s.Axes }

// Encode writes an action as the input of a network: each branch one-hot, then what axis makes of each draw.
func (s *Space) Encode(dst, action []float32, axis func(draw float32) float32) {
	clear(dst[:s.Choices])
	for b, n := range s.Branches {
		dst[int(action[b])] = 1
		dst = dst[n:]
	}
	for i, draw := range action[len(s.Branches):] {
		dst[i] = axis(draw)
	}
}

// Networks is the inside of an agents.Brain.
type Networks struct {
	Space *Space
	// Actor's first PolicySize outputs are the policy. Any after them are value
	// estimates, and then there is no Critic.
	Actor *nn.Weights
	// Head says how the Actor's outputs are read.
	Head Head
	// Critic estimates the value of each reward signal, the game's own first. It may be nil.
	Critic *nn.Weights
	// ValueUnit is the reward that a value of 1 stands for, unless it is zero.
	ValueUnit float32
	// Normalizer is nil if observations go in as they are.
	Normalizer *Normalizer
	// Exploration is how a brain of action values acts while it learns. It is not saved.
	Exploration Exploration
}

// NetworksOf returns the networks of an *agents.Brain. Package agents sets it,
// so that the engine can reach what is no business of a game.
var NetworksOf func(brain any) *Networks

// Clone returns networks that share no weights with n.
func (n *Networks) Clone() *Networks {
	clone := *n
	clone.Actor = n.Actor.Net.Bind(slices.Clone(n.Actor.Params))
	if n.Critic != nil {
		clone.Critic = n.Critic.Net.Bind(slices.Clone(n.Critic.Params))
	}
	if n.Normalizer != nil {
		clone.Normalizer = n.Normalizer.clone()
	}
	return &clone
}

// Input returns rows of observations as the networks read them: as they are,
// or normalised into *scratch, which grows as needed.
func (n *Networks) Input(observations []float32, scratch *[]float32) []float32 {
	if n.Normalizer == nil {
		return observations
	}
	*scratch = buffer.Resize(*scratch, len(observations))
	n.Normalizer.Apply(*scratch, observations)
	return *scratch
}
