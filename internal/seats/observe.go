package seats

import (
	"fmt"
	"math"
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/internal/kernel"
)

// AddRow observes for a seat that is Deciding, or whose episode has just ended,
// straight into a new row. The row's Copy and TeamReturn are left to the caller.
func (s *Seat) AddRow(rows *env.Rows) (*env.Row, error) {
	i := rows.Add()
	row := &rows.Agents[i]
	row.Seat = s.Index
	row.Team = s.Team
	row.Decisions = s.decisions
	row.Ending = s.ending
	row.Reward = s.ledger.Reward
	row.GroupReward = s.groupReward
	row.Return = s.ledger.Return - s.ownBefore
	row.GroupReturn = s.groupReturn - s.groupBefore
	if err := s.Observe(rows.Observation(i)); err != nil {
		return nil, err
	}
	return row, s.Mask(rows.Mask(i))
}

// Observe writes the agent's observation into dst. It fails if that, or the
// reward, is NaN or infinite.
func (s *Seat) Observe(dst []float32) error {
	clear(dst)
	rest := dst
	for i, sensor := range s.Sensors {
		size := s.sizes[i]
		s.sensing = i + 1
		sensor.Observe(rest[:size:size])
		rest = rest[size:]
	}
	s.sensing = 0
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

// Sensing describes the sensor that a panic has cut short, if there is one.
func (s *Seat) Sensing() (description string, ok bool) {
	if s.sensing == 0 {
		return "", false
	}
	spec := s.Layout.Sensors[s.sensing-1]
	return fmt.Sprintf("behaviour %s: sensor %q, which has room for %d numbers", s.Behavior.Name, spec.Name, spec.Size()), true
}

// CheckReward fails if the episode's reward so far is NaN or infinite.
func (s *Seat) CheckReward() error {
	own, group := s.Return()
	if !finite(own + group) {
		return fmt.Errorf("behaviour %s: the reward is %v", s.Behavior.Name, float32(own+group))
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
// A learner values a time-out by the actions that were open, so that has a mask too.
func (s *Seat) Mask(dst []bool) error {
	if s.Allowed == nil || s.ending == agents.Terminated {
		clear(dst)
		return nil
	}
	for b, branch := range s.Layout.Branches {
		forbidden := dst[:len(branch)]
		dst = dst[len(branch):]
		for action := range forbidden {
			forbidden[action] = !s.Allowed(b, action)
		}
		switch {
		case slices.Contains(forbidden, false):
		case s.ending == agents.TimedOut: // it may be another's turn
			clear(forbidden)
		default:
			return fmt.Errorf("behaviour %s: Allowed forbids every action of branch %d; allow at least one", s.Behavior.Name, b)
		}
	}
	return nil
}
