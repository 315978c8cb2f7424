package bridge

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/bridge/internal/host"
	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/internal/buffer"
)

// batch is the env.Batch of a game. It keeps a record of each copy, and the hosts keep the environments.
type batch struct {
	*game
	copies         []record
	shards         []*shard // nil until the first message
	expected       bool     // whether Python waits to place it
	alone          *record  // the only copy that moves, while it is restored
	ended          []int
	episode        env.Episode
	events, ofKind []event // of the report that is being read
}

// shard is the copies from first up to end, which one host steps for one message.
type shard struct {
	host       *host.Host
	id         uint32
	first, end int
	call       *host.Call
	sent       bool
}

func (g *game) open(copies int) (env.Batch, error) {
	g.python.expect(1)
	return &batch{game: g, copies: make([]record, copies), expected: true}, nil
}

// connect has hosts make the copies. It is put off so that Python knows by then how many batches there are.
func (b *batch) connect() (err error) {
	if !b.expected {
		return nil
	}
	b.expected = false
	b.shards, err = b.python.place(len(b.copies))
	var calls []*host.Call
	for _, s := range b.shards {
		order := b.order
		order.Copies = s.end - s.first
		calls = append(calls, order.send(s.host, host.Open, s.id))
	}
	for _, call := range calls {
		_, callErr := call.Wait()
		err = cmp.Or(err, callErr)
	}
	return err
}

func (b *batch) Close() {
	if b.expected {
		b.expected = false
		b.python.expect(-1)
	}
	for _, s := range b.shards {
		s.call.Begin(host.Close, s.id)
		s.host.Send(s.call)
	}
	b.shards = nil
}

// exchange sends each shard the request that write appends to, if it says that there is one, and takes in the reports.
func (b *batch) exchange(verb host.Verb, write func(s *shard) bool) error {
	err := b.connect()
	for _, s := range b.shards {
		s.call.Begin(verb, s.id)
		s.sent = err == nil && write(s)
		if s.sent {
			s.host.Send(s.call)
		}
	}
	for _, s := range b.shards {
		if !s.sent {
			continue
		}
		report, callErr := s.call.Wait()
		err = cmp.Or(err, callErr)
		if err == nil {
			err = b.read(report, b.copies[s.first:s.end])
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", b.description.Name, err)
	}
	return nil
}

// Reset only takes note, so that one message resets many copies.
func (b *batch) Reset(copy int, seed uint64, _ []float64) error {
	b.copies[copy].begin(b.game, seed)
	return nil
}

func (b *batch) Continue(int, []float64) error {
	return errors.New("a round of a Python environment has one episode")
}

func (b *batch) Stop(copy int) { b.copies[copy].playing = false }

func (b *batch) writeResets(s *shard) (some bool) {
	for i := s.first; i < s.end; i++ {
		r := &b.copies[i]
		if !r.resetDue || !b.moves(r) {
			continue
		}
		r.resetDue = false
		some = true
		s.call.Request = binary.LittleEndian.AppendUint32(s.call.Request, uint32(i-s.first))
		// Many environments hand the seed to code that takes 31 bits.
		s.call.Request = binary.LittleEndian.AppendUint32(s.call.Request, uint32(r.log.Seed&math.MaxInt32))
	}
	return some
}

func (b *batch) Observe(to env.Router) error {
	if err := b.exchange(host.Reset, b.writeResets); err != nil {
		return err
	}
	for i := range b.copies {
		if b.copies[i].playing {
			b.copies[i].addRows(i, to, false)
		}
	}
	return nil
}

func (b *batch) Act(rows *env.Rows) {
	for i := range rows.Agents {
		row := &rows.Agents[i]
		s := &b.copies[row.Copy].seats[row.Seat]
		s.action = append(s.action[:0], rows.Action(i)...)
	}
}

func appendFloat(to []byte, x float32) []byte {
	return binary.LittleEndian.AppendUint32(to, math.Float32bits(x))
}

func (b *batch) writeActions(s *shard) (some bool) {
	request := s.call.Request
	for k := range b.kinds {
		at, count := len(request), 0
		request = appendFloat(request, 0)
		for i := s.first; i < s.end; i++ {
			r := &b.copies[i]
			for j := range r.seats {
				seat := &r.seats[j]
				if !b.moves(r) || !seat.deciding || seat.kind != &b.kinds[k] {
					continue
				}
				for _, x := range seat.action {
					request = appendFloat(request, x)
				}
				request = appendFloat(appendFloat(request, float32(i-s.first)), float32(j))
				count++
			}
		}
		appendFloat(request[:at], float32(count))
		some = some || count > 0
	}
	s.call.Request = request
	for i := s.first; i < s.end; i++ {
		if b.moves(&b.copies[i]) {
			b.copies[i].takeActions()
		}
	}
	return some
}

func (b *batch) Step(final env.Router) (ended []int, err error) {
	if err := b.exchange(host.Step, b.writeActions); err != nil {
		return nil, err
	}
	b.ended = b.ended[:0]
	for i := range b.copies {
		r := &b.copies[i]
		if !r.playing {
			continue
		}
		if final != nil {
			r.addRows(i, final, true)
		}
		if r.ending != agents.NotEnded {
			r.playing = false
			b.ended = append(b.ended, i)
		}
	}
	return b.ended, nil
}

// Episode names as the winner the one team with the highest return, since neither library says who won.
func (b *batch) Episode(copy int) *env.Episode {
	r, e := &b.copies[copy], &b.episode
	*e = env.Episode{Ending: r.ending, Winner: env.Nobody, RoundOver: r.ending != agents.NotEnded, Teams: buffer.Zeros(e.Teams, len(r.returns))}
	for i := range r.seats {
		score := &e.Teams[r.seats[i].Team]
		score.Decisions = max(score.Decisions, r.seats[i].decisions)
	}
	best := math.Inf(-1)
	for team, sum := range r.returns {
		e.Teams[team].Return = sum
		switch {
		case !e.RoundOver || !b.description.Contest():
		case sum > best:
			best, e.Winner = sum, team
		case sum == best:
			e.Winner = env.Nobody
		}
	}
	return e
}

// Save needs no host, so a run can be saved after one has failed.
func (b *batch) Save(copy int) (env.Log, uint64) { return b.copies[copy].log, b.copies[copy].hash }

func (b *batch) Restore(copy int, log env.Log, hash uint64) error {
	r := &b.copies[copy]
	r.begin(b.game, log.Seed)
	if hash == 0 {
		return nil // it was saved before its reset was sent
	}
	b.alone = r
	defer func() { b.alone = nil }()
	if err := b.exchange(host.Reset, b.writeResets); err != nil {
		return err
	}
	for r.log.Ticks < log.Ticks && r.ending == agents.NotEnded && r.readActions(&log) {
		if err := b.exchange(host.Step, b.writeActions); err != nil {
			return err
		}
	}
	if r.hash != hash {
		return fmt.Errorf("%s played the same seed and actions differently, so it does not follow from the seed given to reset, or has changed since", b.description.Name)
	}
	return nil
}

// moves reports whether a copy takes part in the next message.
func (b *batch) moves(r *record) bool { return r.playing && (b.alone == nil || b.alone == r) }
