package scenes

import (
	"fmt"

	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/internal/seats"
)

// hashEvery is the number of ticks between the state hashes of a Log.
const hashEvery = 128

// Log returns the round so far, without decisions made since the last tick. It
// shares the world's memory, and is valid until the world is stepped again.
func (w *World) Log() env.Log { return w.log }

// record logs the decisions that the coming tick acts on.
func (w *World) record() {
	l := &w.log
	for _, s := range w.seats {
		if s.Steered() {
			l.Steers = append(l.Steers, l.Ticks, s.Index)
		}
		if s.Decided() || s.Steered() {
			l.AddAction(s.Layout, s.LastAction())
		}
	}
	l.Ticks++
	if l.Ticks%hashEvery == 0 {
		l.Hashes = append(l.Hashes, w.Hash())
	}
}

// Replay plays a Log again in a world, tick by tick.
type Replay struct {
	// OnDecision, unless nil, sees each decision before its seat does, with the seat's index. The slices are reused.
	OnDecision func(seat int, observation, action []float32)
	// OnSteer, unless nil, likewise sees each change that a person made between decisions.
	OnSteer func(seat int, action []float32)

	world               *World
	log                 env.Log // its Actions and Steers are those still to play
	observation, action []float32
}

// Replay resets w to the start of a log, which must not be w's own.
func (w *World) Replay(l env.Log) (*Replay, error) {
	r := &Replay{world: w, log: l}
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
	for _, s := range w.seats {
		if s.Deciding() && !r.decide(s) || r.steerDue(s) && !r.steer(s) {
			return r.mismatch()
		}
	}
	w.tick()
	hashes := len(w.log.Hashes)
	if w.log.Ticks > r.log.Ticks || hashes > len(r.log.Hashes) {
		return r.mismatch()
	}
	if hashes > 0 && w.log.Hashes[hashes-1] != r.log.Hashes[hashes-1] {
		return r.mismatch()
	}
	return nil
}

// decide gives a seat the log's next action, and reports whether there was one that fits.
func (r *Replay) decide(s *seats.Seat) bool {
	r.action = buffer.Resize(r.action, s.Layout.ActionSize())
	r.observation = buffer.Resize(r.observation, s.Layout.ObservationSize())
	// The observation is made for the sake of the sensors' memory and the world's hash.
	if !r.log.TakeAction(s.Layout, r.action) || s.Observe(r.observation) != nil {
		return false
	}
	if r.OnDecision != nil {
		r.OnDecision(s.Index, r.observation, r.action)
	}
	s.Act(r.action)
	return true
}

func (r *Replay) steerDue(s *seats.Seat) bool {
	steers := r.log.Steers
	return len(steers) >= 2 && steers[0] == r.world.log.Ticks && steers[1] == s.Index
}

// steer is decide for a change between decisions.
func (r *Replay) steer(s *seats.Seat) bool {
	r.log.Steers = r.log.Steers[2:]
	r.action = buffer.Resize(r.action, s.Layout.ActionSize())
	if !s.MaySteer() || !r.log.TakeAction(s.Layout, r.action) {
		return false
	}
	if r.OnSteer != nil {
		r.OnSteer(s.Index, r.action)
	}
	s.Steer(r.action)
	return true
}

func (r *Replay) mismatch() error {
	return fmt.Errorf("%s stops matching the log by tick %d: %s", r.world.definition.Name, r.world.log.Ticks, r.world.whyLogFails())
}

// probeTicks is how far two new copies are compared.
const probeTicks = 2000

// whyLogFails tells a scene that has changed from one whose rounds never did repeat.
func (w *World) whyLogFails() string {
	var hashes [2]uint64
	for i := range hashes {
		m, err := NewMatch(w.definition, w.log.Seed)
		for tick := 0; tick < probeTicks && err == nil; tick++ {
			err = m.Tick()
			hashes[i] = geom.Mix(hashes[i], m.World.Hash())
		}
	}
	if hashes[0] != hashes[1] {
		return "its rounds do not follow from their seeds, as when it uses math/rand or the clock; scenetest.Check says where"
	}
	return "the scene has changed since"
}

// Restore brings w to the end of a log.
func (w *World) Restore(l env.Log) error {
	r, err := w.Replay(l)
	for err == nil && !r.Done() {
		err = r.Step()
	}
	return err
}
