// Package replay remembers an agent's steps beyond the rollout that they came in.
//
// A [Memory] is a log of entries, numbered from 0, that forgets its oldest. An
// entry is an observation together with how the agent came to it: the entry
// before, the action and the reward. So an entry never changes once written,
// and checkpoints can share the log in chunks. Of stacked pictures, an entry
// holds only the newest, as bytes.
package replay

import (
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
)

// chunkBytes is about the size of a chunk of the log.
const chunkBytes = 4 << 20

// None stands for no entry.
const None = -1

// Options describes a memory.
type Options struct {
	// Capacity is how many entries are kept.
	Capacity int
	// Prioritized draws steps in proportion to their priority, and not evenly.
	Prioritized bool
	// Episodes keeps a list of finished episodes for TakeEpisodes.
	Episodes bool
}

// Memory is the log. Methods that only read it may run side by side.
type Memory struct {
	options Options
	format  format
	tally   Tally

	perChunk int64
	chunks   [][]byte // a ring, one longer than the capacity needs

	// These are rings with a place for each entry that is kept.
	ahead      []uint32  // the distance to the agent's next entry, or 0
	priorities []float32 // of the step from the entry; 0 if it cannot be drawn
	tree       sumTree   // of priorities, if they matter
	drawable   int

	observation []float32
	episode     []int64
}

// Tally is the part of a memory's state besides its entries and their priorities.
type Tally struct {
	Entries, Steps int64
	// Highest is the highest priority so far, which new steps get.
	Highest float32
	// Paid is how many of Steps have been paid for with updates; see UpdatesDue.
	Paid float64
	// Endings holds the last entry of each episode that awaits TakeEpisodes.
	Endings []int64
}

// New returns an empty memory. It takes room for entries as they come.
func New(layout *agents.Layout, options Options) *Memory {
	m := &Memory{format: newFormat(layout), tally: Tally{Highest: 1}}
	// One step takes a whole stack of pictures and the one after it.
	options.Capacity = max(options.Capacity, m.format.depth+1)
	m.options = options
	m.perChunk = int64(min(max(chunkBytes/m.format.size, 1), options.Capacity))
	m.chunks = make([][]byte, (int64(options.Capacity)+m.perChunk-1)/m.perChunk+1)
	m.ahead = make([]uint32, options.Capacity)
	m.priorities = make([]float32, options.Capacity)
	if options.Prioritized {
		m.tree = newSumTree(options.Capacity)
	}
	return m
}

// Bytes estimates the size of a full memory.
func Bytes(layout *agents.Layout, capacity int) float64 {
	bytes := float64(capacity) * float64(newFormat(layout).size+40)
	return bytes + 2*min(bytes, chunkBytes)
}

// oldest returns the first entry that is still kept.
func (m *Memory) oldest() int64 { return max(m.tally.Entries-int64(m.options.Capacity), 0) }

func (m *Memory) place(id int64) int { return int(id % int64(m.options.Capacity)) }

func (m *Memory) chunk(number int64) *[]byte { return &m.chunks[number%int64(len(m.chunks))] }

func (m *Memory) entry(id int64) entry {
	return (*m.chunk(id / m.perChunk))[int(id%m.perChunk)*m.format.size:][:m.format.size]
}

// before returns the agent's entry before id, or None if it has none or that is forgotten.
func (m *Memory) before(id int64) int64 {
	back := m.entry(id).back()
	if back > 0 && id-back >= m.oldest() {
		return id - back
	}
	return None
}

// after returns the agent's entry after id, or None if there is none yet.
func (m *Memory) after(id int64) int64 {
	ahead := m.ahead[m.place(id)]
	if ahead > 0 {
		return id + int64(ahead)
	}
	return None
}

// Add takes in the rollouts' steps. It marks their rows, by which it knows an agent again in the next rollout.
func (m *Memory) Add(rollouts []*collect.Rollout) {
	for _, r := range rollouts {
		for row := range int32(len(r.Rows)) {
			if r.Rows[row].Next != collect.None {
				m.addStep(r, row)
			}
		}
	}
}

func (m *Memory) addStep(r *collect.Rollout, row int32) {
	step := r.Rows[row]
	from := step.Mark - 1
	// Unless all of the agent's last observation will outlast the new entry, it is written again.
	if from < m.oldest() || m.firstPicture(from) == None || m.firstPicture(from) <= m.tally.Entries-int64(m.options.Capacity) {
		m.observation = r.AppendObservation(m.observation[:0], row)
		from = None
		for age := m.format.depth - 1; age >= 0; age-- {
			from = m.write(from, age, r.Mask(row))
		}
	}
	m.observation = r.AppendObservation(m.observation[:0], step.Next)
	to := m.write(from, 0, r.Mask(step.Next))
	m.entry(to).setStep(step.Reward+step.GroupReward, step.Ending, r.Action(row), r.LogProb(row))
	r.Rows[step.Next].Mark = to + 1
	m.setPriority(from, m.tally.Highest)
	m.tally.Steps++
	if m.options.Episodes && step.Ending != agents.NotEnded {
		m.tally.Endings = append(m.tally.Endings, to)
	}
}

// write adds an entry for m.observation, with the pictures of the given age, and returns its number.
func (m *Memory) write(before int64, age int, forbidden []bool) int64 {
	id := m.tally.Entries
	if id >= int64(m.options.Capacity) {
		m.forget(m.oldest())
	}
	chunk := m.chunk(id / m.perChunk)
	if *chunk == nil {
		*chunk = make([]byte, int(m.perChunk)*m.format.size)
	}
	m.tally.Entries++
	e := m.entry(id)
	m.format.encode(e, m.observation, age, forbidden)
	if before != None {
		e.setBack(id - before)
		m.ahead[m.place(before)] = uint32(id - before)
	}
	return id
}

// forget gives up an entry, and the steps whose observations include its pictures.
func (m *Memory) forget(id int64) {
	user := id
	for age := 0; user != None && age < m.format.depth; age++ {
		m.setPriority(user, 0)
		user = m.after(user)
	}
	m.ahead[m.place(id)] = 0
}

// firstPicture returns the oldest entry that id's observation needs, or None if that is forgotten.
func (m *Memory) firstPicture(id int64) int64 {
	for age := 1; age < m.format.depth && id != None; age++ {
		id = m.before(id)
	}
	return id
}

// AppendObservation appends an entry's observation.
func (m *Memory) AppendObservation(dst []float32, id int64) []float32 {
	start := len(dst)
	dst = slices.Grow(dst, m.format.observation)[:start+m.format.observation]
	for age := range m.format.depth {
		m.format.decode(dst[start:], m.entry(id), age)
		id -= m.entry(id).back()
	}
	return dst
}

// AppendMask appends an entry's mask.
func (m *Memory) AppendMask(dst []bool, id int64) []bool {
	for _, forbidden := range m.entry(id)[m.format.maskAt:][:m.format.choices] {
		dst = append(dst, forbidden != 0)
	}
	return dst
}

// AppendAction appends the action of the step from an entry, as it was drawn.
func (m *Memory) AppendAction(dst []float32, from int64) []float32 {
	e := m.entry(m.after(from))
	for i := range m.format.action {
		dst = append(dst, e.float(actionAt+4*i))
	}
	return dst
}

// Outcome is what came of a step.
type Outcome struct {
	// To is the entry that it led to.
	To     int64
	Reward float32
	// LogProb is the logarithm of the chance that its action had.
	LogProb float32
	Ending  agents.Ending
}

// Outcome returns what came of the step from an entry.
func (m *Memory) Outcome(from int64) Outcome {
	to := m.after(from)
	e := m.entry(to)
	return Outcome{to, e.float(rewardAt), e.float(logProbAt), agents.Ending(e[endingAt])}
}

// Episodes returns how many finished episodes await TakeEpisodes.
func (m *Memory) Episodes() int { return len(m.tally.Endings) }

// TakeEpisodes calls visit for each finished episode, once, with the entries of
// its steps from the last back to the first that is still remembered. It reuses steps.
func (m *Memory) TakeEpisodes(visit func(steps []int64)) {
	for _, id := range m.tally.Endings {
		if id < m.oldest() {
			continue
		}
		m.episode = m.episode[:0]
		for id = m.before(id); m.startsStep(id); id = m.before(id) {
			m.episode = append(m.episode, id)
		}
		if len(m.episode) > 0 {
			visit(m.episode)
		}
	}
	m.tally.Endings = m.tally.Endings[:0]
}
