package learn

import (
	"errors"

	"github.com/gymkhana/gymkhana/internal/kernel"
)

const (
	// maxWeight is far beyond any weight of a network that is still learning, and far below overflow.
	maxWeight = 1e4
	// checkEvery is how many steps pass between full checks in CheckAfter.
	checkEvery = 256
)

// ErrDiverged says that training has blown up.
var ErrDiverged = errors.New("the update diverged; lower the learning rate, or bring rewards and observations nearer to 1")

// Check returns ErrDiverged if a weight or a moment has left the range of sane numbers.
func (s *Networks) Check() error {
	for _, n := range s.all {
		if n.adam != nil && !(within(n.Params, maxWeight) && kernel.Finite(n.adam.V)) {
			return ErrDiverged
		}
	}
	return nil
}

// CheckAfter is Check for use after every few steps, given how many were just
// taken. Most times it makes sure only that the weights are finite, which is far quicker.
func (s *Networks) CheckAfter(steps int) error {
	for _, n := range s.all {
		switch {
		case n.adam == nil || steps == 0:
		case n.Updates()%checkEvery < int64(steps):
			return s.Check()
		case !kernel.Finite(n.Params):
			return ErrDiverged
		}
	}
	return nil
}

func within(values []float32, limit float32) bool {
	for _, v := range values {
		if !(v >= -limit && v <= limit) {
			return false
		}
	}
	return true
}
