package scenes

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/gymkhana/gymkhana/agents"
)

// hashEvery is the number of ticks between the state hashes of a Log.
const hashEvery = 128

// Log is all that it takes to play a round again, as far as it has gone.
type Log struct {
	Seed uint64
	// Episodes and Ticks count those of the round that have begun.
	Episodes, Ticks int
	// Params holds every parameter's value for each episode.
	Params []float64
	// Actions holds each decision in order: a varint for each branch, then a float32 for each axis.
	Actions []byte
	// Hashes holds the state before every 128th tick.
	Hashes []uint64
}

func (l *Log) start(seed uint64) {
	*l = Log{Seed: seed, Params: l.Params[:0], Actions: l.Actions[:0], Hashes: l.Hashes[:0]}
}

// Log returns the round so far, without decisions made since the last tick. It
// shares the world's memory, and is valid until the world is stepped again.
func (w *World) Log() Log { return w.log }

// record logs the decisions that the coming tick acts on.
func (w *World) record() {
	l := &w.log
	for _, s := range w.seats {
		if !s.Decided() {
			continue
		}
		for i, part := range s.LastAction() {
			if i < len(s.Layout.Branches) {
				l.Actions = binary.AppendUvarint(l.Actions, uint64(part))
			} else {
				l.Actions = binary.LittleEndian.AppendUint32(l.Actions, math.Float32bits(part))
			}
		}
	}
	if l.Ticks++; l.Ticks%hashEvery == 0 {
		l.Hashes = append(l.Hashes, w.Hash())
	}
}

// Glance makes the observation of a seat for the sake of its sensors' memory
// and the world's hash, when no policy needs it.
func (w *World) Glance(s *agents.Seat) error {
	size := s.Layout.ObservationSize()
	if len(w.observation) < size {
		w.observation = make([]float32, size)
	}
	return s.Observe(w.observation[:size])
}

// Replay plays a Log again in a world, tick by tick.
type Replay struct {
	// OnDecision, unless nil, sees each decision before its seat does, with the seat's index. The slices are reused.
	OnDecision func(seat int, observation, action []float32)

	world   *World
	log     Log
	actions []byte // still to play
	action  []float32
}

// Replay resets w to the start of a log, which must not be w's own.
func (w *World) Replay(l Log) (*Replay, error) {
	r := &Replay{world: w, log: l, actions: l.Actions}
	if l.Episodes < 1 || l.Episodes > max(w.definition.Episodes, 1) || len(l.Params) != l.Episodes*len(w.params) {
		return nil, fmt.Errorf("the log does not have the episodes and parameters of %s", w.definition.Name)
	}
	r.setParams(0)
	w.Reset(l.Seed)
	return r, nil
}

func (r *Replay) setParams(episode int) {
	for i := range r.world.params {
		r.world.SetParam(i, r.log.Params[episode*len(r.world.params)+i])
	}
}

// Done reports whether the world is where the log ends.
func (r *Replay) Done() bool {
	return r.world.log.Ticks >= r.log.Ticks && r.world.log.Episodes >= r.log.Episodes
}

// Step plays the next tick or, after an episode's end, starts the next episode.
// It fails where the scene stops matching the log.
func (r *Replay) Step() error {
	w := r.world
	if w.Ended() {
		if w.log.Episodes >= r.log.Episodes {
			return r.mismatch()
		}
		r.setParams(w.log.Episodes)
		w.Next()
		return nil
	}
	for i, s := range w.seats {
		if s.Deciding() {
			if !r.readAction(s.Layout) || w.Glance(s) != nil {
				return r.mismatch()
			}
			if r.OnDecision != nil {
				r.OnDecision(i, w.observation[:s.Layout.ObservationSize()], r.action)
			}
			s.Act(r.action)
		}
	}
	w.Tick()
	if n := len(w.log.Hashes); w.log.Ticks > r.log.Ticks || n > len(r.log.Hashes) || n > 0 && w.log.Hashes[n-1] != r.log.Hashes[n-1] {
		return r.mismatch()
	}
	return nil
}

func (r *Replay) mismatch() error {
	return fmt.Errorf("%s stops matching the log by tick %d: the scene has changed since", r.world.definition.Name, r.world.log.Ticks)
}

func (r *Replay) readAction(layout *agents.Layout) bool {
	r.action = r.action[:0]
	for _, branch := range layout.Branches {
		choice, n := binary.Uvarint(r.actions)
		if n <= 0 || choice >= uint64(len(branch)) {
			return false
		}
		r.action, r.actions = append(r.action, float32(choice)), r.actions[n:]
	}
	for range layout.Axes {
		if len(r.actions) < 4 {
			return false
		}
		r.action, r.actions = append(r.action, math.Float32frombits(binary.LittleEndian.Uint32(r.actions))), r.actions[4:]
	}
	return true
}

// Restore brings w to the end of a log.
func (w *World) Restore(l Log) error {
	r, err := w.Replay(l)
	for err == nil && !r.Done() {
		err = r.Step()
	}
	return err
}
