package agents

import "slices"

// Policy chooses actions. One value serves one goroutine.
type Policy interface {
	// Decide fills b.Actions, which start as zeros, with one action for each of b.Seats.
	Decide(b *Batch)
}

// Batch gathers seats of one behaviour, from any number of worlds, so that a
// policy decides for all of them at once. Its slices hold one row for each seat.
type Batch struct {
	Policy Policy
	Layout *Layout

	Seats        []*Seat
	Observations []float32
	// Forbidden has Layout.Choices() entries in a row.
	Forbidden []bool
	Actions   []float32

	observationSize, choices, actionSize int
}

// NewBatch returns an empty batch.
func NewBatch(layout *Layout, policy Policy) *Batch {
	return &Batch{
		Policy: policy, Layout: layout,
		observationSize: layout.ObservationSize(), choices: layout.Choices(), actionSize: layout.ActionSize(),
	}
}

// Clear empties the batch, keeping its memory.
func (b *Batch) Clear() {
	b.Seats, b.Observations, b.Forbidden = b.Seats[:0], b.Observations[:0], b.Forbidden[:0]
}

// Add observes for a seat that is Deciding, straight into the batch.
func (b *Batch) Add(s *Seat) error {
	row := len(b.Seats)
	b.Seats = append(b.Seats, s)
	b.Observations = resize(b.Observations, (row+1)*b.observationSize)
	b.Forbidden = resize(b.Forbidden, (row+1)*b.choices)
	if err := s.Observe(b.Observation(row)); err != nil {
		return err
	}
	return s.Mask(b.Mask(row))
}

// Decide asks the policy, and hands each seat its action.
func (b *Batch) Decide() {
	if len(b.Seats) == 0 {
		return
	}
	b.Actions = resize(b.Actions, len(b.Seats)*b.actionSize)
	clear(b.Actions)
	b.Policy.Decide(b)
	for row, s := range b.Seats {
		action := b.Action(row)
		for axis := len(b.Layout.Branches); axis < len(action); axis++ {
			action[axis] = min(max(action[axis], -1), 1)
		}
		s.Act(action)
	}
}

// Observation returns one row of Observations.
func (b *Batch) Observation(row int) []float32 {
	return b.Observations[row*b.observationSize:][:b.observationSize]
}

// Mask returns one row of Forbidden.
func (b *Batch) Mask(row int) []bool { return b.Forbidden[row*b.choices:][:b.choices] }

// Action returns one row of Actions.
func (b *Batch) Action(row int) []float32 { return b.Actions[row*b.actionSize:][:b.actionSize] }

// resize returns s with length n, keeping what it held.
func resize[T any](s []T, n int) []T {
	return slices.Grow(s, max(n-len(s), 0))[:n]
}
