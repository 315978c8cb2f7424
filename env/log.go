package env

import (
	"encoding/binary"
	"math"

	"github.com/gymkhana/gymkhana/agents"
)

// Saver is a Batch whose copies can be brought back to where they were. Call
// its methods between Step and Observe.
type Saver interface {
	// Save returns a copy's round so far, and a hash of its state. The log shares
	// the batch's memory until the next Step.
	Save(copy int) (log Log, hash uint64)
	// Restore plays a log again. It says why if that does not lead to the same state.
	Restore(copy int, log Log, hash uint64) error
}

// Log is all that it takes to play a round again, as far as it has gone.
type Log struct {
	Seed uint64
	// Episodes and Ticks count those of the round that have begun.
	Episodes, Ticks int
	// Params holds every parameter's value for each episode.
	Params []float64
	// Actions holds each decision in order: a varint for each branch, then a float32 for each axis.
	Actions []byte
	// Steers holds a tick and a seat for each of the Actions that a person took between decisions.
	Steers []int `json:",omitempty"`
	// Hashes holds the state at regular ticks.
	Hashes []uint64
}

// Start empties the log for a new round, and keeps its memory.
func (l *Log) Start(seed uint64) {
	*l = Log{Seed: seed, Params: l.Params[:0], Actions: l.Actions[:0], Hashes: l.Hashes[:0]}
}

// AddAction appends a decision.
func (l *Log) AddAction(layout *agents.Layout, action []float32) {
	for i, part := range action {
		if i < len(layout.Branches) {
			l.Actions = binary.AppendUvarint(l.Actions, uint64(part))
		} else {
			l.Actions = binary.LittleEndian.AppendUint32(l.Actions, math.Float32bits(part))
		}
	}
}

// TakeAction moves the first decision out of the log into action. It reports
// whether there was one that fits the layout.
func (l *Log) TakeAction(layout *agents.Layout, action []float32) bool {
	for i, branch := range layout.Branches {
		choice, n := binary.Uvarint(l.Actions)
		if n <= 0 || choice >= uint64(len(branch)) {
			return false
		}
		action[i] = float32(choice)
		l.Actions = l.Actions[n:]
	}
	for i := range layout.Axes {
		if len(l.Actions) < 4 {
			return false
		}
		action[len(layout.Branches)+i] = math.Float32frombits(binary.LittleEndian.Uint32(l.Actions))
		l.Actions = l.Actions[4:]
	}
	return true
}
