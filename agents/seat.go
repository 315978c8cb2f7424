package agents

import (
	"fmt"
	"math"

	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/kernel"
	"github.com/gymkhana/gymkhana/sensors"
)

// Ending says how an agent's episode ended.
type Ending uint8

// A learner expects nothing more after a terminated episode, but values the
// last observation of one that timed out as if play went on.
const (
	NotEnded Ending = iota
	Terminated
	TimedOut
)

// Seat is the engine's side of an Agent. Scenes have no use for it.
type Seat struct {
	Agent
	Layout  *Layout
	Sensors []sensors.Sensor
	// Rand and Memory belong to whichever policy fills the seat, so that a
	// decision never depends on the other seats in its batch.
	Rand   geom.Rand
	Memory []float32

	sizes     []int // of each sensor
	playing   bool
	deciding  bool
	wait      int // ticks until the period's next decision
	decisions int
	ending    Ending
	checksum  uint64

	earlier, groupEarlier float64 // the totals when the agent's own episode began
}

// NewSeat returns the seat of a new agent.
func NewSeat(b *Behavior, team int, senses ...sensors.Sensor) *Seat {
	s := &Seat{Agent: Agent{Behavior: b, Team: team}, Layout: newLayout(b, senses), Sensors: senses}
	s.action = make([]float32, s.Layout.ActionSize())
	for _, spec := range s.Layout.Sensors {
		s.sizes = append(s.sizes, spec.Size())
	}
	return s
}

// Clear readies the seat for a new episode of the scene. Settle then begins the agent's own.
func (s *Seat) Clear() {
	s.present, s.playing, s.requested, s.checksum = true, false, false, 0
	s.total, s.groupTotal = 0, 0
}

// Settle ends a tick: it begins or ends the agent's episode, and works out
// whether a decision is due. ending is that of the scene's episode.
func (s *Seat) Settle(ending Ending) {
	s.decided, s.deciding, s.ending = false, false, NotEnded
	switch {
	case s.playing && !s.present:
		s.playing, s.ending = false, s.leaving
	case s.playing && ending != NotEnded:
		s.playing, s.ending = false, ending
	case !s.playing && s.present && ending == NotEnded:
		s.begin()
	}
	if s.playing {
		if s.wait--; s.wait <= 0 && !s.Behavior.OnDemand {
			s.wait, s.requested = s.Behavior.DecisionPeriod, true
		}
		s.deciding = s.requested
	}
	s.requested = false
}

func (s *Seat) begin() {
	s.playing, s.wait, s.decisions = true, 0, 0
	s.reward, s.groupReward, s.earlier, s.groupEarlier = 0, 0, s.total, s.groupTotal
	clear(s.action)
	clear(s.Memory)
	for _, sensor := range s.Sensors {
		if r, ok := sensor.(sensors.Resetter); ok {
			r.Reset()
		}
	}
}

// Deciding reports whether the agent needs an action before the next tick.
func (s *Seat) Deciding() bool { return s.deciding }

// Ending reports whether the last tick ended the agent's episode, and how.
func (s *Seat) Ending() Ending { return s.ending }

// Decisions returns how many decisions the agent has made in its episode.
func (s *Seat) Decisions() int { return s.decisions }

// Return gives the agent's own and its group's reward so far in the scene's episode.
func (s *Seat) Return() (own, group float64) { return s.total, s.groupTotal }

// ReturnSinceJoining is Return for the agent's own episode, which may have begun later.
func (s *Seat) ReturnSinceJoining() (own, group float64) {
	return s.total - s.earlier, s.groupTotal - s.groupEarlier
}

// Playing reports whether the agent's own episode has begun and not ended.
func (s *Seat) Playing() bool { return s.playing }

// Pending gives the agent's own and its group's reward since its last decision.
func (s *Seat) Pending() (own, group float64) { return s.reward, s.groupReward }

// AddGroupReward credits the agent with a reward that its whole team shares.
func (s *Seat) AddGroupReward(reward float64) {
	s.groupReward += reward
	s.groupTotal += reward
}

// LastAction returns the action in force. The caller must not change it.
func (s *Seat) LastAction() []float32 { return s.action }

// Act answers the pending decision.
func (s *Seat) Act(action []float32) {
	copy(s.action, action)
	s.deciding, s.decided = false, true
	s.reward, s.groupReward = 0, 0
	s.decisions++
}

// Observe writes the agent's observation into dst. It fails if that, or the
// reward, is NaN or infinite.
func (s *Seat) Observe(dst []float32) error {
	clear(dst)
	rest := dst
	for i, sensor := range s.Sensors {
		size := s.sizes[i]
		sensor.Observe(rest[:size:size])
		rest = rest[size:]
	}
	if err := s.CheckReward(); err != nil {
		return err
	}
	if !kernel.Finite(dst) {
		return s.blameSensor(dst)
	}
	// Observations are the only view that the engine has of a scene's own
	// state. Sampling some is enough, since a difference soon spreads.
	if s.deciding && s.decisions%16 == 0 {
		for _, x := range dst {
			s.checksum = (s.checksum ^ uint64(math.Float32bits(x))) * 0x100000001b3
		}
	}
	return nil
}

// CheckReward fails if the episode's reward so far is NaN or infinite.
func (s *Seat) CheckReward() error {
	if reward := s.total + s.groupTotal; !finite(reward) {
		return fmt.Errorf("behaviour %s: the reward is %v", s.Behavior.Name, float32(reward))
	}
	return nil
}

// finite reports whether x is a number that a float32 can hold.
func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat32 }

func (s *Seat) blameSensor(observation []float32) error {
	for i, size := range s.sizes {
		for j, x := range observation[:size] {
			if !finite(float64(x)) {
				return fmt.Errorf("behaviour %s: sensor %q gave %v at index %d", s.Behavior.Name, s.Layout.Sensors[i].Name, x, j)
			}
		}
		observation = observation[size:]
	}
	return nil
}

// Mask writes into dst whether each action of each branch is forbidden now.
func (s *Seat) Mask(dst []bool) error {
	if s.Allowed == nil {
		clear(dst)
		return nil
	}
	for b, branch := range s.Layout.Branches {
		open := false
		for action := range branch {
			dst[action] = !s.Allowed(b, action)
			open = open || !dst[action]
		}
		if !open {
			return fmt.Errorf("behaviour %s: Allowed forbids every action of branch %d; allow at least one", s.Behavior.Name, b)
		}
		dst = dst[len(branch):]
	}
	return nil
}

// Hash sums up what the agent has seen and earned in this episode.
func (s *Seat) Hash() uint64 {
	return geom.Mix(s.checksum, math.Float64bits(s.total), math.Float64bits(s.groupTotal), uint64(s.decisions))
}
