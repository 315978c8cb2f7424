package server

import (
	"encoding/binary"
	"unsafe"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/internal/buffer"
)

// The state of a slot, and with terminated and timedOut of a copy's episode.
const (
	idle = iota
	decides
	terminated
	timedOut
)

// table is what the client is told after a reset or a step. Each copy has a slot
// for each of the client's agents. It is sent as the number of slots, in a
// uint64, and then the slices in order. The widest come first, to stay aligned.
type table struct {
	copies, slots, observationSize, choices int
	// shared says that the client sees the observations where they lie, which saves copying them through a pipe.
	shared bool

	// By slot. An idle one keeps its observation and mask.
	rewards      []float64
	observations []float32
	allowed      []byte
	states       []byte
	behaviors    []byte
	// By copy. winners holds a team plus one, or 0.
	endings, winners []byte
}

// widen gives each copy more slots. With several copies it does not keep what they held.
func (t *table) widen(slots int) {
	t.slots = slots
	all := t.copies * slots
	t.rewards = extend(t.rewards, all)
	t.observations = extend(t.observations, all*t.observationSize)
	t.allowed = extend(t.allowed, all*t.choices)
	t.states = extend(t.states, all)
	t.behaviors = extend(t.behaviors, all)
	t.endings = extend(t.endings, t.copies)
	t.winners = extend(t.winners, t.copies)
}

func extend[T any](s []T, size int) []T { return append(s, make([]T, size-len(s))...) }

// clear readies a copy for its next news.
func (t *table) clear(copy int) {
	clear(buffer.Row(t.states, copy, t.slots))
	clear(buffer.Row(t.rewards, copy, t.slots))
	t.endings[copy], t.winners[copy] = idle, 0
}

// put fills a slot, counted through all copies, from a row.
func (t *table) put(slot, behavior int, rows *env.Rows, row int) {
	agent := &rows.Agents[row]
	t.rewards[slot] = agent.Reward + agent.GroupReward
	t.states[slot] = stateOf(agent.Ending)
	t.behaviors[slot] = byte(behavior)
	copy(t.observations[slot*t.observationSize:], rows.Observation(row))
	allowed := t.allowed[slot*t.choices:]
	for i, forbidden := range rows.Mask(row) {
		allowed[i] = 1
		if forbidden {
			allowed[i] = 0
		}
	}
}

func stateOf(ending agents.Ending) byte {
	switch ending {
	case agents.Terminated:
		return terminated
	case agents.TimedOut:
		return timedOut
	default:
		return decides
	}
}

func (t *table) appendTo(reply []byte) []byte {
	reply = binary.LittleEndian.AppendUint64(reply, uint64(t.slots))
	reply = append(reply, bytesOf(t.rewards)...)
	if !t.shared {
		reply = append(reply, bytesOf(t.observations)...)
	}
	for _, part := range [][]byte{t.allowed, t.states, t.behaviors, t.endings, t.winners} {
		reply = append(reply, part...)
	}
	return reply
}

// bytesOf gives numbers in this machine's byte order, which is the client's too.
func bytesOf[T float32 | float64](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(T(0))))
}
