package scenetest

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/sensors"
)

// table is one copy of a scene with its players. It notes all that can be seen of a round.
type table struct {
	*scenes.World
	seats   []seat
	marks   []mark
	steps   int
	limit   int      // of the steps that are noted
	quiet   int      // ticks since the last decision
	problem *Problem // the first; nothing is played after it
	sensing *watched // the sensor at work
	canvas  canvas.Canvas
}

type seat struct {
	*agents.Seat
	batch        *agents.Batch
	mask         []bool
	reward, rule string // names of its marks
}

// mark is the state of one part of the world at one tick.
type mark struct {
	tick int
	part string
	hash uint64
}

func (s subject) newTable() *table {
	w, err := scenes.NewWorld(s.scene)
	if err != nil {
		panic(err) // Problems has built this scene before
	}
	t := &table{World: w, limit: comparedSteps}
	for i, engine := range w.Seats() {
		policy, err := agents.Player{Script: s.script}.Policy(engine)
		if err != nil { // the script is another behaviour's
			policy, _ = agents.Player{}.Policy(engine)
		}
		t.limit = min(t.limit, 1+comparedNumbers/engine.Layout.ObservationSize())
		agent := fmt.Sprintf("agent %d", i)
		t.seats = append(t.seats, seat{engine, agents.NewBatch(engine.Layout, policy), make([]bool, engine.Layout.Choices()), "the reward of " + agent, "the mask of " + agent})
		senses := make([]sensors.Sensor, len(engine.Sensors))
		for j, sensor := range engine.Sensors {
			senses[j] = watch(t, sensor, agent)
		}
		engine.Sensors = senses
	}
	return t
}

func (t *table) fail(err error, fix string) {
	if err != nil && t.problem == nil {
		t.problem = &Problem{t.Blame(err).Error(), fix}
	}
}

// rescue, when deferred, turns a panic into the table's problem.
func (t *table) rescue() {
	switch r := recover(); {
	case r == nil:
	case t.sensing != nil && strings.Contains(fmt.Sprint(r), "out of range"):
		t.fail(fmt.Errorf("%s has %d numbers: %w", t.sensing.name, t.sensing.size, scenes.Panicked(r)), fixSize)
	default:
		t.fail(scenes.Panicked(r), "Mend that line. The same seed and actions always lead back to it.")
	}
}

func (t *table) note(part string, hash uint64) {
	if t.steps <= t.limit {
		t.marks = append(t.marks, mark{t.Log().Ticks, part, hash})
	}
}

func (t *table) reset(seed uint64) {
	defer t.rescue()
	t.marks, t.steps, t.quiet = t.marks[:0], 0, 0
	t.Reset(seed)
}

func (t *table) playing() bool { return t.problem == nil && !t.RoundOver() && t.steps < t.limit }

// play plays the round that is compared, whose seed is 1.
func (t *table) play() *table {
	for t.reset(1); t.playing(); {
		t.step()
	}
	return t
}

// step plays a tick, or starts the next episode.
func (t *table) step() {
	defer t.rescue()
	if t.steps++; t.Ended() {
		t.Next()
	} else {
		t.tick()
	}
}

func (t *table) tick() {
	const fixNumber = "Look for a division by zero, or the root or logarithm of a negative number, and keep values near -1 to 1."
	t.quiet++
	for _, s := range t.seats {
		if !s.Deciding() {
			continue
		}
		t.quiet = 0
		t.fail(s.Mask(s.mask), "Give the branch an action that is always allowed, such as passing, or end the episode before no move is left.")
		for _, forbidden := range s.mask {
			t.note(s.rule, uint64(sensors.Bit(forbidden)))
		}
		s.batch.Clear()
		if t.fail(s.batch.Add(s.Seat), fixNumber); t.problem != nil {
			return
		}
		s.batch.Decide()
	}
	t.Tick()
	for _, s := range t.seats {
		if t.fail(s.CheckReward(), fixNumber); s.Ending() != agents.NotEnded {
			t.fail(t.Glance(s.Seat), fixNumber)
		}
		own, group := s.Return()
		t.note(s.reward, geom.Mix(math.Float64bits(own), math.Float64bits(group)))
	}
	t.note("the bodies", t.Physics.Hash())
	t.note("w.Rand", uint64(t.Rand))
	t.note("the ending", geom.Mix(uint64(t.Result().Ending), uint64(t.Result().Winner)))
}

func (t *table) draw() {
	defer t.rescue()
	t.canvas.Begin(640, 480)
	t.Scene().Draw(&t.canvas, 0.5)
}

// checkProgress looks for an episode that will not end, or in which nobody is asked to decide any more.
func (t *table) checkProgress() {
	waiting := true
	for _, s := range t.seats {
		waiting = waiting && s.Behavior.OnDemand
	}
	switch {
	case t.Ticks() >= longestEpisode:
		t.fail(errors.New("the episode has not ended"), fixEnding)
	case waiting && t.Result().Ending == agents.TimedOut && 2*t.quiet > t.Ticks():
		t.fail(fmt.Errorf("no agent decided in the last %d ticks, and the episode timed out", t.quiet),
			"An OnDemand agent decides only after RequestDecision. Call it in Reset and at each turn, and call w.End or w.Win when no turn is left.")
	}
}
