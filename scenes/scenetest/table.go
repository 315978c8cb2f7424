package scenetest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/internal/players"
	"github.com/gymkhana/gymkhana/internal/seats"
	"github.com/gymkhana/gymkhana/physics"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/sensors"
)

// table is one copy of a scene with its players. It notes all that can be seen of a round.
type table struct {
	*scenes.World
	script  string
	drivers players.Drivers
	seats   []seat // as far as the table has met them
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
	// body is the place in the space, from 1, of the body that the part is. Its shape's tag is then the part.
	body int
}

func (m mark) describe() string {
	switch {
	case m.body == 0:
		return m.part
	case m.part == "":
		return fmt.Sprintf("body %d (in the order in which they were added, after Ground; give a shape a Tag to name it)", m.body-1)
	}
	return fmt.Sprintf("body %d, whose tag is %q,", m.body-1, m.part)
}

func (s subject) newTable() *table {
	w, err := scenes.NewWorld(s.scene)
	if err != nil {
		panic(err) // Problems has built this scene before
	}
	t := &table{World: w, script: s.script, limit: comparedSteps}
	for _, b := range w.Describe().Behaviors {
		t.limit = min(t.limit, 1+comparedNumbers/b.Layout.ObservationSize())
	}
	return t
}

// meetSeats gives a player to each agent that is new, and watches its sensors.
func (t *table) meetSeats() {
	all := seats.Of(t.World)
	t.seats = buffer.Resize(t.seats, len(all))
	for i, s := range all {
		if t.seats[i].Seat == s {
			continue
		}
		agent := fmt.Sprintf("agent %d", i)
		policy := players.ScriptOrRandom(t.script, env.Seat{Scripts: slices.Collect(maps.Keys(s.Scripts))})
		t.seats[i] = seat{s, t.drivers.Of(s, policy), make([]bool, s.Layout.Choices()), "the reward of " + agent, "the mask of " + agent}
		s.Sensors = slices.Clone(s.Sensors)
		for j, sensor := range s.Sensors {
			s.Sensors[j] = watch(t, sensor, agent)
		}
	}
}

func (t *table) fail(err error, fix string) {
	if err != nil && t.problem == nil {
		t.problem = &Problem{t.Blame(err).Error(), fix}
	}
}

// rescue, when deferred, turns a panic into the table's problem.
func (t *table) rescue() {
	r := recover()
	switch {
	case r == nil:
	case t.sensing != nil && strings.Contains(fmt.Sprint(r), "out of range"):
		t.fail(fault.Panicked(r), fixSize)
	default:
		t.fail(fault.Panicked(r), "Mend that line. The same seed and actions always lead back to it.")
	}
}

func (t *table) note(part string, hash uint64) {
	if t.steps <= t.limit {
		t.marks = append(t.marks, mark{tick: t.Log().Ticks, part: part, hash: hash})
	}
}

// noteBodies notes each body that can move and, on a round's first tick, the others too.
func (t *table) noteBodies() {
	if t.steps > t.limit {
		return
	}
	t.note("the number of bodies", uint64(t.Physics.BodyCount()))
	for i, b := range t.Physics.Bodies() {
		if b.Kind() == physics.Static && t.steps > 1 {
			continue
		}
		m := mark{tick: t.Log().Ticks, body: i + 1}
		for _, x := range [...]float64{b.Position().X, b.Position().Y, b.Angle(), b.Velocity().X, b.Velocity().Y} {
			m.hash = geom.Mix(m.hash, math.Float64bits(x))
		}
		for _, shape := range b.Shapes() {
			m.part = cmp.Or(m.part, shape.Tag)
		}
		t.marks = append(t.marks, m)
	}
	t.note("the bodies' spins or masses, or which are enabled,", t.Physics.Hash())
}

func (t *table) reset(seed uint64) {
	defer t.rescue()
	t.marks = t.marks[:0]
	t.steps, t.quiet = 0, 0
	t.drivers.Reset(seed)
	t.Reset(seed)
	t.meetSeats()
}

func (t *table) playing() bool { return t.problem == nil && !t.RoundOver() && t.steps < t.limit }

// play plays the round that is compared, whose seed is 1.
func (t *table) play() *table {
	t.reset(1)
	for t.playing() {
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
	} else if t.decide() {
		t.tick()
		t.noteOutcome()
	}
	t.meetSeats()
}

const fixNumber = "Look for a division by zero, or the root or logarithm of a negative number, and keep values near -1 to 1."

// decide asks the players who are due, and reports whether all went well.
func (t *table) decide() bool {
	t.quiet++
	for _, s := range t.seats {
		if !s.Deciding() || t.problem != nil {
			continue
		}
		t.quiet = 0
		t.fail(s.Mask(s.mask), "Give the branch an action that is always allowed, such as passing, or end the episode before no move is left.")
		for _, forbidden := range s.mask {
			t.note(s.rule, uint64(sensors.Bit(forbidden)))
		}
		t.fail(s.driver.Decide(), fixNumber)
	}
	return t.problem == nil
}

// tick is a name to look for in the profile, as decide is.
func (t *table) tick() { t.fail(t.Tick(), fixEnding) }

func (t *table) noteOutcome() {
	for _, s := range t.seats {
		t.fail(s.CheckReward(), fixNumber)
		if s.Ending() != agents.NotEnded {
			t.final = buffer.Resize(t.final, s.Layout.ObservationSize())
			t.fail(s.Observe(t.final), fixNumber)
		}
		own, group := s.Return()
		t.note(s.reward, geom.Mix(math.Float64bits(own), math.Float64bits(group)))
	}
	t.noteBodies()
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
