package agents

import "github.com/gymkhana/gymkhana/internal/policy"

// Brain is what one behaviour has learnt. Any number of goroutines may play with it at once.
type Brain struct {
	Behavior string
	Layout   *Layout
	// Deterministic makes the brain take its likeliest action when it is not learning.
	Deterministic bool
	// Epsilon is the chance of a random action, in a brain that values actions,
	// as DQN's does. Always taking the best can trap it in a loop.
	Epsilon float64
	// Steps is how many decisions it has learnt from.
	Steps int64

	networks *policy.Networks
}

func init() {
	policy.NetworksOf = func(brain any) *policy.Networks {
		b := brain.(*Brain)
		if b.networks == nil {
			b.networks = &policy.Networks{Space: b.Layout.space()}
		}
		return b.networks
	}
}

// Clone returns a brain that shares no weights with b.
func (b *Brain) Clone() *Brain {
	clone := *b
	clone.networks = b.networks.Clone()
	return &clone
}
