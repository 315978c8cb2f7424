package collect

import (
	"math"
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/internal/kernel"
)

// None is the Next of a row that is not a whole step.
const None = -1

// Rollout is what one behaviour's agents experienced in one group of worlds.
// Each row is an observation, in the order in which they were made. A row is a
// step once it has a Next; the others are the final observations of episodes,
// and decisions whose outcome is still to come.
type Rollout struct {
	Shape Shape
	Rows  []Row
	// Steps counts the rows that have a Next.
	Steps int
	// TeamSteps is the highest TeamStep so far.
	TeamSteps uint32

	// Images holds what each image sensor saw. Read a row with AppendObservation.
	Images []Images
	// Entities says where an observation has entity lists.
	Entities []Span

	// Each of these holds a run of numbers for each row.
	Observations []float32 // without the images
	Forbidden    []bool
	Actions      []float32 // as drawn, before axes were scaled
	LogProbs     []float32 // of each part of the action
	Memories     []float32 // from before the decision

	// estimates are the actor's, with NaNs for rows that it has not seen since its last update. They are not saved.
	estimates    []float32
	estimateSize int
	sample       []float32 // for Measure
}

// Shape gives the length of each run of numbers in a row.
type Shape struct{ Observation, Choices, Action, Memory int }

// Row is the outcome of a decision.
type Row struct {
	// Next is the row of the agent's following observation, always a later one, or None.
	Next int32
	// Reward and GroupReward were earned between the two observations, as the Linker counts them.
	Reward, GroupReward float32
	// Ending says whether this step ended the agent's episode.
	Ending agents.Ending
	// Inherited says that the episode has ended, but Next is a teammate's row, from which its value goes on.
	Inherited bool
	// TeamStep is the same for the rows that teammates observed together. See Team.
	TeamStep uint32
	// Mark starts as 0 and is the learner's to set. A decision that awaits its outcome keeps it into the next rollout.
	Mark int64
}

// Team returns the range of the rows that a row's agent and its teammates of the same behaviour observed together.
func (r *Rollout) Team(row int32) (from, to int32) {
	step := r.Rows[row].TeamStep
	from, to = row, row+1
	for from > 0 && r.Rows[from-1].TeamStep == step {
		from--
	}
	for int(to) < len(r.Rows) && r.Rows[to].TeamStep == step {
		to++
	}
	return from, to
}

// AppendObservation appends a row's whole observation to dst.
func (r *Rollout) AppendObservation(dst []float32, row int32) []float32 {
	start, numbers := len(dst), r.numbers(row)
	for i := range r.Images {
		f := &r.Images[i]
		before := f.Offset - (len(dst) - start)
		dst = append(dst, numbers[:before]...)
		numbers = numbers[before:]
		dst = buffer.Resize(dst, len(dst)+f.Size())
		f.load(dst[start:], row)
	}
	return append(dst, numbers...)
}

// Prefetch readies a row for AppendObservation, which would otherwise wait for memory in a shuffled minibatch.
func (r *Rollout) Prefetch(row int32) { kernel.Prefetch(r.numbers(row)) }

// numbers returns one row of Observations.
func (r *Rollout) numbers(row int32) []float32 { return buffer.Row(r.Observations, row, r.width()) }

func (r *Rollout) width() int {
	width := r.Shape.Observation
	for i := range r.Images {
		width -= r.Images[i].Size()
	}
	return width
}

// store keeps a row's observation. previous is the agent's row before it, or None.
func (r *Rollout) store(row, previous int32, observation []float32) {
	numbers, done := r.numbers(row), 0
	for i := range r.Images {
		f := &r.Images[i]
		copied := copy(numbers, observation[done:f.Offset])
		numbers = numbers[copied:]
		done = f.Offset + f.Size()
		f.store(row, previous, observation)
	}
	copy(numbers, observation[done:])
}

// Mask returns one row of Forbidden.
func (r *Rollout) Mask(row int32) []bool { return buffer.Row(r.Forbidden, row, r.Shape.Choices) }

// Action returns one row of Actions.
func (r *Rollout) Action(row int32) []float32 { return buffer.Row(r.Actions, row, r.Shape.Action) }

// LogProb returns one row of LogProbs.
func (r *Rollout) LogProb(row int32) []float32 { return buffer.Row(r.LogProbs, row, r.Shape.Action) }

// Memory returns one row of Memories.
func (r *Rollout) Memory(row int32) []float32 { return buffer.Row(r.Memories, row, r.Shape.Memory) }

// Estimate returns the values that the actor gave for a row with the weights that it has now, or nil.
func (r *Rollout) Estimate(row int32) []float32 {
	at := int(row) * r.estimateSize
	if at >= len(r.estimates) || math.IsNaN(float64(r.estimates[at])) {
		return nil
	}
	return buffer.Row(r.estimates, row, r.estimateSize)
}

// setEstimate is for a later row than any that has one.
func (r *Rollout) setEstimate(row int, values []float32) {
	r.estimateSize = len(values)
	for len(r.estimates) < row*len(values) {
		r.estimates = append(r.estimates, float32(math.NaN()))
	}
	r.estimates = append(r.estimates, values...)
}

// setRows gives the rollout n rows. New ones hold whatever was there.
func (r *Rollout) setRows(n int) {
	r.Rows = buffer.Resize(r.Rows, n)
	r.Observations = buffer.Resize(r.Observations, n*r.width())
	r.Forbidden = buffer.Resize(r.Forbidden, n*r.Shape.Choices)
	r.Actions = buffer.Resize(r.Actions, n*r.Shape.Action)
	r.LogProbs = buffer.Resize(r.LogProbs, n*r.Shape.Action)
	r.Memories = buffer.Resize(r.Memories, n*r.Shape.Memory)
	for i := range r.Images {
		f := &r.Images[i]
		f.Frames = buffer.Resize(f.Frames, n*f.Depth)
	}
}

// reserve makes room for more rows, so that a batch can be written where it will stay.
func (r *Rollout) reserve(more int) {
	n := len(r.Rows)
	r.setRows(n + more)
	r.setRows(n)
	for i := range r.Images {
		f := &r.Images[i]
		f.Pixels = slices.Grow(f.Pixels, more*f.FrameSize)
	}
}

func (r *Rollout) move(to, from int32) {
	r.Rows[to] = r.Rows[from]
	copy(r.numbers(to), r.numbers(from))
	copy(r.Mask(to), r.Mask(from))
	copy(r.Action(to), r.Action(from))
	copy(r.LogProb(to), r.LogProb(from))
	copy(r.Memory(to), r.Memory(from))
	for i := range r.Images {
		copy(r.Images[i].framesOf(to), r.Images[i].framesOf(from))
	}
}
