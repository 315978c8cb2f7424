package env

import (
	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/buffer"
)

// Rows is the caller's memory for agents of one behaviour. Each slice has one
// row for each agent, and grows in place while it has the capacity. So a caller
// can have observations written where they will stay.
type Rows struct {
	Agents       []Row
	Observations []float32
	// Forbidden is the mask, with an entry for each action of each branch. In a
	// final row it allows all, unless the episode timed out.
	Forbidden []bool
	// Actions is the caller's to fill: an index for each branch, then each axis from -1 to 1.
	Actions []float32

	observationSize, choices, actionSize int
}

// Row says whose observation a row holds, and what led to it.
type Row struct {
	Copy, Seat, Team int
	// Decisions counts those made so far in the agent's episode, so it is 0 in the first row.
	Decisions int
	// Ending is NotEnded but in a final row.
	Ending agents.Ending
	// Reward and GroupReward were earned since the agent's last decision.
	Reward, GroupReward float64
	// Return and GroupReturn were earned in the agent's episode.
	Return, GroupReturn float64
	// TeamReturn is the TeamScore's Return at this moment.
	TeamReturn float64
}

// NewRows returns empty rows for a layout.
func NewRows(layout *agents.Layout) *Rows {
	return &Rows{observationSize: layout.ObservationSize(), choices: layout.Choices(), actionSize: layout.ActionSize()}
}

// Len returns the number of rows.
func (r *Rows) Len() int { return len(r.Agents) }

// Clear drops the rows, and keeps their memory.
func (r *Rows) Clear() {
	r.Agents = r.Agents[:0]
	r.Observations = r.Observations[:0]
	r.Forbidden = r.Forbidden[:0]
	r.Actions = r.Actions[:0]
}

// Add appends a row with an action of zeros, and returns its index. Its
// observation and mask hold whatever was there, and must be written whole.
func (r *Rows) Add() (row int) {
	row = len(r.Agents)
	r.Agents = append(r.Agents, Row{})
	r.Observations = buffer.Resize(r.Observations, (row+1)*r.observationSize)
	r.Forbidden = buffer.Resize(r.Forbidden, (row+1)*r.choices)
	for range r.actionSize {
		r.Actions = append(r.Actions, 0)
	}
	return row
}

// Observation returns one row of Observations.
func (r *Rows) Observation(row int) []float32 {
	return buffer.Row(r.Observations, row, r.observationSize)
}

// Mask returns one row of Forbidden.
func (r *Rows) Mask(row int) []bool { return buffer.Row(r.Forbidden, row, r.choices) }

// Action returns one row of Actions.
func (r *Rows) Action(row int) []float32 { return buffer.Row(r.Actions, row, r.actionSize) }
