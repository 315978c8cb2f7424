// Package seats holds the engine's side of a scene's agents: when each must
// decide, what it observes, and how its episodes begin and end.
package seats

import (
	"math"
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/ledger"
	"github.com/gymkhana/gymkhana/sensors"
)

// Of returns the seats of a *scenes.World, in the order in which their agents
// were added. Package scenes sets it, so that the engine can reach what is no business of a game.
var Of func(world any) []*Seat

// Seat is the engine's side of an agent.
type Seat struct {
	agents.Agent
	Layout  *agents.Layout
	Sensors []sensors.Sensor
	// Index is the seat's place in its world, and Kind that of its behaviour among the world's.
	Index, Kind int
	// Template says that New removed the agent, so that it only stands for those added in play.
	Template bool

	ledger  *ledger.Ledger
	sizes   []int // of each sensor
	sensing int   // the sensor at work, counted from 1

	playing   bool
	deciding  bool
	steered   bool
	wait      int // ticks until the period's next decision
	decisions int
	ending    agents.Ending
	checksum  uint64

	// The group's reward since the last decision, and since the scene's episode began.
	groupReward, groupReturn float64
	// The returns when the agent's own episode began.
	ownBefore, groupBefore float64
}

// New returns the seat of a new agent.
func New(b *agents.Behavior, team int, senses ...sensors.Sensor) *Seat {
	s := &Seat{Agent: agents.Agent{Behavior: b, Team: team}, Layout: layoutOf(b, senses), Sensors: senses}
	s.ledger = ledger.Of(&s.Agent)
	s.ledger.Action = make([]float32, s.Layout.ActionSize())
	for _, spec := range s.Layout.Sensors {
		s.sizes = append(s.sizes, spec.Size())
	}
	return s
}

func layoutOf(b *agents.Behavior, senses []sensors.Sensor) *agents.Layout {
	var l agents.Layout
	for _, s := range senses {
		l.Sensors = append(l.Sensors, s.Spec())
	}
	for _, branch := range b.Branches {
		var names []string
		for _, action := range branch {
			names = append(names, action.Name)
		}
		l.Branches = append(l.Branches, names)
	}
	for _, axis := range b.Axes {
		l.Axes = append(l.Axes, axis.Name)
	}
	return &l
}

// Removed reports whether the agent is out of the round for good.
func (s *Seat) Removed() bool { return s.ledger.Removed }

// Reinstate readies the seat for a new round.
func (s *Seat) Reinstate() { s.ledger.Removed = s.Template }

// Clear readies the seat for a new episode of the scene. Settle then begins the agent's own.
func (s *Seat) Clear() {
	s.ledger.Present = !s.ledger.Removed
	s.ledger.Requested = false
	s.ledger.Return = 0
	s.groupReturn = 0
	s.playing = false
	s.checksum = 0
}

// Settle ends a tick: it begins or ends the agent's episode, and works out
// whether a decision is due. ending is that of the scene's episode.
func (s *Seat) Settle(ending agents.Ending) {
	l := s.ledger
	l.Present = l.Present && !l.Removed
	l.Decided = false
	s.deciding = false
	s.steered = false
	s.ending = agents.NotEnded
	switch {
	case s.playing && !l.Present && l.Interrupted:
		s.end(agents.TimedOut)
	case s.playing && !l.Present:
		s.end(agents.Terminated)
	case s.playing && ending != agents.NotEnded:
		s.end(ending)
	case !s.playing && l.Present && ending == agents.NotEnded:
		s.begin()
	}
	if s.playing {
		s.wait--
		if s.wait <= 0 && !s.Behavior.OnDemand {
			s.wait = s.Behavior.DecisionPeriod
			l.Requested = true
		}
		s.deciding = l.Requested
	}
	l.Requested = false
}

func (s *Seat) end(ending agents.Ending) {
	s.playing = false
	s.ending = ending
}

func (s *Seat) begin() {
	s.playing = true
	s.wait = 0
	s.decisions = 0
	s.ledger.Reward, s.groupReward = 0, 0
	s.ownBefore, s.groupBefore = s.Return()
	clear(s.ledger.Action)
	for _, sensor := range s.Sensors {
		if r, ok := sensor.(sensors.Resetter); ok {
			r.Reset()
		}
	}
}

// Deciding reports whether the agent needs an action before the next tick.
func (s *Seat) Deciding() bool { return s.deciding }

// Playing reports whether the agent's own episode has begun and not ended.
func (s *Seat) Playing() bool { return s.playing }

// Ending reports whether the last tick ended the agent's episode, and how.
func (s *Seat) Ending() agents.Ending { return s.ending }

// Decisions returns how many decisions the agent has made in its episode.
func (s *Seat) Decisions() int { return s.decisions }

// Return gives the agent's own and its group's reward so far in the scene's episode.
func (s *Seat) Return() (own, group float64) { return s.ledger.Return, s.groupReturn }

// AddGroupReward credits the agent with a reward that its whole team shares.
func (s *Seat) AddGroupReward(reward float64) {
	s.groupReward += reward
	s.groupReturn += reward
}

// LastAction returns the action in force. The caller must not change it.
func (s *Seat) LastAction() []float32 { return s.ledger.Action }

// Act answers the pending decision.
func (s *Seat) Act(action []float32) {
	copy(s.ledger.Action, action)
	s.ledger.Decided = true
	s.ledger.Reward, s.groupReward = 0, 0
	s.deciding = false
	s.decisions++
}

// MaySteer reports whether a person may change the action before the next tick, though no decision is due.
func (s *Seat) MaySteer() bool {
	return s.Behavior.Responsive && !s.Behavior.OnDemand && s.playing && !s.deciding && !s.ledger.Decided
}

// Steer changes the action between decisions. Nothing is observed, so sensors keep the period's rhythm.
func (s *Seat) Steer(action []float32) {
	branches := len(s.Layout.Branches)
	s.ledger.Decided = !slices.Equal(action[:branches], s.ledger.Action[:branches])
	s.steered = true
	copy(s.ledger.Action, action)
}

// Steered reports whether Steer has been called since the last tick.
func (s *Seat) Steered() bool { return s.steered }

// TicksToDecision returns how many ticks of the period are still to be played.
func (s *Seat) TicksToDecision() int { return s.wait }

// Hash sums up what the agent has seen and earned in this episode.
func (s *Seat) Hash() uint64 {
	own, group := s.Return()
	return geom.Mix(s.checksum, math.Float64bits(own), math.Float64bits(group), uint64(s.decisions))
}
