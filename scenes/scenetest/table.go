package scenetest

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/internal/players"
	"github.com/gymkhana/gymkhana/internal/seats"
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
	final   []float32 // an episode's last observation
}

type seat struct {
	*seats.Seat
	driver       *players.Driver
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
	game := w.Describe()
	for i, engine := range seats.Of(w) {
		policy := players.ScriptOrRandom(s.script, game.Seats[i])
		t.limit = min(t.limit, 1+comparedNumbers/engine.Layout.ObservationSize())
		agent := fmt.Sprintf("agent %d", i)
		t.seats = append(t.seats, seat{engine, players.NewDriver(engine, policy, 0), make([]bool, engine.Layout.Choices()), "the reward of " + agent, "the mask of " + agent})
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
		t.fail(fault.Panicked(r), fixSize)
	default:
		t.fail(fault.Panicked(r), "Mend that line. The same seed and actions always lead back to it.")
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
	for _, s := range t.seats {
		s.driver.Reset(seed)
	}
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
	t.steps++
	if t.Ended() {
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
		t.fail(s.driver.Decide(), fixNumber)
		if t.problem != nil {
			return
		}
	}
	t.fail(t.Tick(), fixEnding)
	for _, s := range t.seats {
		t.fail(s.CheckReward(), fixNumber)
		if s.Ending() != agents.NotEnded {
			t.final = buffer.Resize(t.final, s.Layout.ObservationSize())
			t.fail(s.Observe(t.final), fixNumber)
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
	t.Draw(&t.canvas, 0.5)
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
