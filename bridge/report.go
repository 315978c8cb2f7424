package bridge

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/sensors"
)

// What an event of a host's report says of an agent. The first three come with an observation.
const (
	decides = iota
	terminated
	truncated
	earned
	over // the copy's episode has ended
)

const eventSize = 5 * 8

// event is an agent for which the report holds an observation.
type event struct {
	record *record
	seat   int
}

var (
	errReport  = errors.New("the host's report is malformed")
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
)

// report is the part of a host's report that has yet to be read.
type report []byte

func (r *report) take(size int) ([]byte, error) {
	if size > len(*r) {
		return nil, errReport
	}
	taken := (*r)[:size]
	*r = (*r)[size:]
	return taken, nil
}

// read brings some copies' records up to date. The format is at host.Step.
func (b *batch) read(from report, copies []record) error {
	count, err := from.take(4)
	if err != nil {
		return err
	}
	b.events = b.events[:0]
	for range binary.LittleEndian.Uint32(count) {
		data, err := from.take(eventSize)
		if err != nil {
			return err
		}
		if err := b.readEvent(data, copies); err != nil {
			return err
		}
	}
	for k := range b.kinds {
		if err := b.readObservations(&from, &b.kinds[k]); err != nil {
			return err
		}
	}
	return nil
}

func (b *batch) readEvent(data []byte, copies []record) error {
	field := func(i int) float64 { return math.Float64frombits(binary.LittleEndian.Uint64(data[8*i:])) }
	index, place, like, what, reward := uint(field(0)), uint(field(1)), uint(field(2)), int(field(3)), field(4)
	if index >= uint(len(copies)) || place > uint(len(copies[index].seats)) || like >= uint(len(b.kindOf)) {
		return errReport
	}
	r := &copies[index]
	if what == over {
		return r.end()
	}
	if !(math.Abs(reward) <= math.MaxFloat32) {
		return fmt.Errorf("a reward is %v, %s", reward, r.moment())
	}
	if place == uint(len(r.seats)) {
		r.addSeat(b.game, int(like))
	}
	s := &r.seats[place]
	s.reward += reward
	s.sum += reward
	r.returns[s.Team] += reward
	r.hash = geom.Mix(r.hash, uint64(place), uint64(what), math.Float64bits(reward))
	switch what {
	case decides:
		s.deciding = true
	case terminated:
		s.ending = agents.Terminated
	case truncated:
		s.ending = agents.TimedOut
	case earned:
		return nil
	}
	if s.deciding && s.ending != agents.NotEnded {
		return fmt.Errorf("an agent both ended and was asked to act, %s", r.moment())
	}
	b.events = append(b.events, event{r, int(place)})
	return nil
}

// end ends the episode, which timed out if that of an agent did in the same step.
func (r *record) end() error {
	if r.log.Ticks == 0 {
		return errors.New("no agent is in play after reset")
	}
	r.ending = agents.Terminated
	if slices.ContainsFunc(r.seats, func(s seat) bool { return s.ending == agents.TimedOut }) {
		r.ending = agents.TimedOut
	}
	return nil
}

// moment says how to reach the state that an error is about.
func (r *record) moment() string {
	return fmt.Sprintf("%d steps after reset(seed=%d)", r.log.Ticks, r.log.Seed&math.MaxInt32)
}

func (b *batch) readObservations(from *report, k *kind) error {
	b.ofKind = b.ofKind[:0]
	for _, e := range b.events {
		if e.record.seats[e.seat].kind == k {
			b.ofKind = append(b.ofKind, e)
		}
	}
	if len(b.ofKind) == 0 {
		return nil
	}
	offset := 0
	for i := range k.Sensors {
		size := k.layout.Sensors[i].Size()
		for _, e := range b.ofKind {
			r := e.record
			data, err := k.Sensors[i].read(from, r.seats[e.seat].observation[offset:offset+size])
			if err != nil {
				return fmt.Errorf("%w, %s", err, r.moment())
			}
			r.hash = geom.Mix(r.hash, uint64(crc32.Checksum(data, castagnoli)))
		}
		offset += size
	}
	return b.readMasks(from, k)
}

// read takes one agent's values into dst, and returns the bytes that they came as.
func (s *sensor) read(from *report, dst []float32) ([]byte, error) {
	size := 4 * len(dst)
	switch s.Form {
	case picture:
		size = len(dst)
	case indices:
		size = 4 * len(s.Shape)
	}
	data, err := from.take(size)
	if err != nil {
		return nil, err
	}
	switch s.Form {
	case picture:
		sensors.Unpack(dst, data)
	case indices:
		clear(dst)
		for i, values := range s.Shape {
			index := binary.LittleEndian.Uint32(data[4*i:])
			if index >= uint32(values) {
				return nil, errReport
			}
			dst[index] = 1
			dst = dst[values:]
		}
	case numbers:
		for i := range dst {
			dst[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
			if dst[i]*0 != 0 {
				return nil, fmt.Errorf("number %d of %q is %v", i, s.Name, dst[i])
			}
		}
	}
	return data, nil
}

func (b *batch) readMasks(from *report, k *kind) error {
	masked, err := from.take(1)
	if err != nil {
		return err
	}
	for _, e := range b.ofKind {
		s := &e.record.seats[e.seat]
		clear(s.forbidden)
		if masked[0] == 0 {
			continue
		}
		allowed, err := from.take(k.choices)
		if err != nil {
			return err
		}
		if s.ending != agents.Terminated {
			forbid(s.forbidden, allowed, k.Branches)
		}
	}
	return nil
}

// forbid leaves a branch with no action allowed its first, as Gymnasium's sample does.
func forbid(forbidden []bool, allowed []byte, branches [][]string) {
	for i := range forbidden {
		forbidden[i] = allowed[i] == 0
	}
	for _, branch := range branches {
		if !slices.Contains(forbidden[:len(branch)], false) {
			forbidden[0] = false
		}
		forbidden = forbidden[len(branch):]
	}
}
