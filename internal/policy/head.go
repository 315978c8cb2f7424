package policy

import (
	"errors"
	"fmt"

	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/nn"
)

// Head says how the outputs of a brain's actor turn into actions.
type Head string

// The heads.
const (
	// PolicyHead outputs what Space.PolicySize describes. An axis is a normal draw over AxisRange.
	PolicyHead Head = ""
	// ClippedHead is PolicyHead, but an axis is the draw itself, cut off at -1 and 1.
	ClippedHead Head = "clipped"
	// SquashedHead is PolicyHead, but an axis is the tanh of its draw.
	SquashedHead Head = "squashed"
	// ValueHead outputs the value of each action of each branch, and the highest is played.
	// An action of several branches is worth the mean of its parts.
	ValueHead Head = "action_values"
	// DuelingHead is ValueHead in two parts: each action's advantage, then the observation's value.
	DuelingHead Head = "dueling"
)

// The range of a SquashedHead's log deviations.
const (
	LeastLogDeviation = -20
	MostLogDeviation  = 2
)

// Exploration is how a brain that learns from a replay memory departs from its policy meanwhile.
type Exploration struct {
	// Epsilon is the chance of a random action, in each branch.
	Epsilon float64
	// Hold, unless zero, is the most steps for which a random action is held. Epsilon is then the share of steps that are random.
	Hold int
	// Weights, unless nil, are a noisy version of the Actor that decides in its place.
	Weights *nn.Weights
}

// HasActionValues reports whether the outputs are values, and not a policy.
func (h Head) HasActionValues() bool { return h == ValueHead || h == DuelingHead }

// Check says why the head cannot serve a layout.
func (h Head) Check(s *Space) error {
	switch {
	case h.HasActionValues() && s.Axes > 0:
		return errors.New("action values need a finite list of actions, and it has continuous ones; use sac or ppo")
	case !h.HasActionValues() && h != PolicyHead && h != ClippedHead && h != SquashedHead:
		return fmt.Errorf("its head %q is unknown to this program: upgrade Gymkhana", h)
	}
	return nil
}

// Outputs returns how many outputs the head needs for a layout.
func (h Head) Outputs(s *Space) int {
	if h == DuelingHead {
		return s.Choices + 1
	}
	return s.PolicySize()
}

// LogDeviation returns the logarithm of an axis's deviation, given its output.
func (h Head) LogDeviation(output float32) float32 {
	if h == SquashedHead {
		return min(max(output, LeastLogDeviation), MostLogDeviation)
	}
	return output
}

// Axis returns the value of an axis for a raw draw.
func (h Head) Axis(draw float32) float32 {
	if h == SquashedHead {
		return float32(1 - 2/(geom.Exp(2*float64(min(draw, 20)))+1)) // tanh, with the same bits on every platform
	}
	return draw / h.AxisRange()
}

// AxisRange returns the size of a raw draw that sets an axis to 1, unless the head squashes it.
func (h Head) AxisRange() float32 {
	if h == ClippedHead {
		return 1
	}
	return AxisRange
}

// Played returns an axis as the scene gets it, from -1 to 1.
func (h Head) Played(draw float32) float32 { return min(max(h.Axis(draw), -1), 1) }

// DrawFor returns a raw draw that sets an axis to a value or, as tanh never reaches 1, very near it.
func (h Head) DrawFor(axis float32) float32 {
	if h == SquashedHead {
		x := float64(min(max(axis, -0.995), 0.995))
		return float32(geom.Log((1+x)/(1-x)) / 2)
	}
	return axis * h.AxisRange()
}

// ActionValues turns one row of outputs into action values, in place, and returns them.
// With a DuelingHead, Q(s, a) = V(s) + A(s, a) - the mean of A(s, ·).
func (h Head) ActionValues(s *Space, outputs []float32) []float32 {
	q := outputs[:s.Choices]
	if h != DuelingHead {
		return q
	}
	value, rest := outputs[len(q)], q
	for _, n := range s.Branches {
		var sum float32
		for _, advantage := range rest[:n] {
			sum += advantage
		}
		for i := range n {
			rest[i] += value - sum/float32(n)
		}
		rest = rest[n:]
	}
	return q
}

// ValueGradient turns the slope of a loss against an action's value into its gradient for one row of outputs, which starts as zeros.
func (h Head) ValueGradient(s *Space, gradient, action []float32, slope float32) {
	share := slope / float32(len(action))
	for b, n := range s.Branches {
		gradient[int(action[b])] = share
		if h == DuelingHead {
			for i := range n {
				gradient[i] -= share / float32(n)
			}
		}
		gradient = gradient[n:]
	}
	if h == DuelingHead {
		gradient[0] = slope
	}
}

// BestAction returns the first of the allowed actions that has the highest value.
func BestAction[T float32 | float64](values []T, forbidden []bool) int {
	best := -1
	for i, value := range values {
		if !forbidden[i] && (best < 0 || value > values[best]) {
			best = i
		}
	}
	return max(best, 0)
}

// BestValue returns what judge says of the action that chooser values most. Both hold action values.
func (s *Space) BestValue(chooser, judge []float32, forbidden []bool) float32 {
	var sum float32
	at := 0
	for _, n := range s.Branches {
		sum += judge[at+BestAction(chooser[at:at+n], forbidden[at:])]
		at += n
	}
	return sum / float32(len(s.Branches))
}

// ValueOf returns the value of an action, given those of each branch's choices.
func (s *Space) ValueOf(values, action []float32) float32 {
	var sum float32
	for b, n := range s.Branches {
		sum, values = sum+values[int(action[b])], values[n:]
	}
	return sum / float32(len(s.Branches))
}
