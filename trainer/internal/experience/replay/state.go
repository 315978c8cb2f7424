package replay

import "errors"

// State is all that a memory needs to go on exactly.
type State struct {
	Tally      Tally
	Priorities []float32
	// Chunks are the full chunks that hold kept entries, from number FirstChunk on.
	// A chunk of a given number never changes, so it need be stored only once.
	Chunks     [][]byte
	FirstChunk int64
	// Tail holds the entries after them.
	Tail []byte
}

// State describes the memory, sharing its bytes until the next Add.
func (m *Memory) State() *State {
	entries := m.tally.Entries
	s := &State{Tally: m.tally, Priorities: m.priorities[:entries-m.oldest()], FirstChunk: m.oldest() / m.perChunk}
	for number := s.FirstChunk; number < entries/m.perChunk; number++ {
		s.Chunks = append(s.Chunks, *m.chunk(number))
	}
	s.Tail = (*m.chunk(entries / m.perChunk))[:int(entries%m.perChunk)*m.format.size]
	return s
}

var errMisfit = errors.New("the saved replay memory does not have the size that the config gives")

// Restore makes a new memory take over a State, and its bytes.
func (m *Memory) Restore(s *State) error {
	if s == nil {
		return errMisfit
	}
	m.tally = s.Tally
	entries, size := m.tally.Entries, int(m.perChunk)*m.format.size
	if int64(len(s.Priorities)) != entries-m.oldest() || s.FirstChunk != m.oldest()/m.perChunk ||
		s.FirstChunk+int64(len(s.Chunks)) != entries/m.perChunk || len(s.Tail) != int(entries%m.perChunk)*m.format.size {
		return errMisfit
	}
	for i, chunk := range s.Chunks {
		if len(chunk) != size {
			return errMisfit
		}
		*m.chunk(s.FirstChunk + int64(i)) = chunk
	}
	*m.chunk(entries / m.perChunk) = append(make([]byte, 0, size), s.Tail...)[:size]
	for id := m.oldest(); id < entries; id++ {
		before := m.before(id)
		if before != None {
			m.ahead[m.place(before)] = uint32(id - before)
		}
		m.setPriority(id, s.Priorities[m.place(id)])
	}
	return nil
}
