package scenetest_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/scenes/scenetest"
	"github.com/gymkhana/gymkhana/sensors"
)

// walk is a sound game, until a case replaces one of its parts.
type walk struct {
	*scenes.World
	agent             *agents.Agent
	behavior          agents.Behavior
	sensor            sensors.Sensor
	allowed           func(branch, action int) bool
	place             *float64
	reset, tick, draw func()
}

func (g *walk) Reset(*scenes.World)          { g.reset() }
func (g *walk) Tick(*scenes.World)           { g.tick() }
func (g *walk) Draw(*canvas.Canvas, float64) { g.draw() }

func (g *walk) move() {
	if *g.place += float64(2*g.agent.Action()-1) * g.Param("stride"); math.Abs(*g.place) > 8 {
		g.End()
	}
}

func walkWith(spoil func(g *walk)) *scenes.Definition {
	return &scenes.Definition{Name: "walk", Params: []scenes.Param{{Name: "stride", Default: 1}}, New: func(w *scenes.World) scenes.Scene {
		g := &walk{World: w, place: new(float64), behavior: agents.Behavior{Name: "Walker", Branches: []agents.Branch{{{Name: "left"}, {Name: "right"}}}}}
		g.sensor = sensors.Vector("place", 1, func(dst []float32) { dst[0] = float32(*g.place) })
		g.reset, g.tick, g.draw = func() { *g.place = w.Rand.Float() }, g.move, func() {}
		spoil(g)
		g.agent = w.AddAgent(&g.behavior, 0, g.sensor)
		g.agent.Allowed = g.allowed
		return g
	}}
}

// growing is a sensor whose size follows the game.
type growing struct{ *walk }

func (g growing) Spec() sensors.Spec {
	return sensors.Spec{Name: "trail", Shape: []int{1 + g.Ticks()/5}}
}
func (growing) Observe([]float32) {}

func TestEachMistakeIsNamedWithItsFix(t *testing.T) {
	var shared float64
	sense := func(g *walk, observe func(dst []float32)) { g.sensor = sensors.Vector("trail", 2, observe) }
	for name, c := range map[string]struct {
		spoil     func(g *walk)
		what, fix string
	}{
		"index past the size": {func(g *walk) { sense(g, func(dst []float32) { dst[g.Ticks()] = 1 }) }, `tick 2: behaviour Walker: sensor "trail", which has room for 2 numbers`, "sensors.Entities"},
		"append":              {func(g *walk) { sense(g, func(dst []float32) { _ = append(dst, 1) }) }, "wrote past its 2 numbers", "without append"},
		"changing spec":       {func(g *walk) { g.sensor = growing{g} }, "changed its size from 1 to 2", "same count"},
		"infinite":            {func(g *walk) { sense(g, func(dst []float32) { dst[1] = 1 / float32(g.Ticks()-3) }) }, `tick 3: behaviour Walker: sensor "trail" gave +Inf at index 1`, "division by zero"},
		"NaN reward":          {func(g *walk) { g.tick = func() { g.agent.AddReward(math.NaN()) } }, "the reward is NaN", "division by zero"},
		"own chance":          {func(g *walk) { g.reset = func() { *g.place = rand.Float64() } }, `same seed and actions differently, first in sensor "place"`, "w.Rand"},
		"left over":           {func(g *walk) { g.reset = func() { *g.place /= 100 } }, "after another round", "Make Reset set"},
		"shared":              {func(g *walk) { g.place = &shared }, "another copy played beside it", "package variables"},
		"drawing changes":     {func(g *walk) { g.draw = func() { g.Rand.Float() } }, "when it was drawn, first in w.Rand", "Draw must change nothing"},
		"drawing panics":      {func(g *walk) { g.draw = func() { panic("no paint") } }, "no paint", "Mend that line"},
		"endless":             {func(g *walk) { g.tick = func() {} }, "no episode ended", "MaxTicks"},
		"never asked":         {func(g *walk) { g.behavior.OnDemand = true; g.tick = func() {} }, "no agent decided", "RequestDecision"},
		"all masked":          {func(g *walk) { g.allowed = func(int, int) bool { return g.Ticks() < 4 } }, "tick 4: behaviour Walker: Allowed forbids every action", "always allowed"},
		"math/rand":           {func(g *walk) { g.reset = func() { *g.place = rand.Float64() } }, "its package calls math/rand's Float64 at scenetest_test.go:", "w.Rand"},
		"the clock":           {func(g *walk) { g.reset = func() { *g.place = float64(time.Now().UnixNano()%1e6) / 1e6 } }, "the clock's time.Now at scenetest_test.go:", "ticks"},
		"a body left where it was": {func(g *walk) {
			g.Physics.AddBody(1, 1)
			crate := g.Physics.AddBody(1, 1)
			crate.AddCircle(1, geom.Vec{}).Tag = "crate"
			g.tick = func() { g.move(); crate.SetVelocity(geom.V(1, 0)) }
		}, `first in body 2, whose tag is "crate", at tick 1`, "each body's position"},
		"panic":      {func(g *walk) { g.tick = func() { panic("lost") } }, "scene walk, round seed 1, tick 1: panic at scenetest_test.go:", "Mend that line"},
		"no actions": {func(g *walk) { g.behavior.Branches = nil }, "needs a name", "New must"},
		"parameter in New": {func(g *walk) {
			start := g.Param("stride")
			g.reset = func() { *g.place = start }
		}, "stride=2 acts differently", "Fixed"},
	} {
		problems := scenetest.Problems(walkWith(c.spoil))
		if len(problems) != 1 || !strings.Contains(problems[0].What, c.what) || !strings.Contains(problems[0].Fix, c.fix) {
			t.Errorf("%s: got %v, want %q and %q", name, problems, c.what, c.fix)
		}
	}
}

func TestAllocationIsAdviceAndNoProblem(t *testing.T) {
	var garbage string
	d := walkWith(func(g *walk) { g.tick = func() { g.move(); garbage = fmt.Sprint(g.Ticks(), len(garbage)) } })
	problems, advice := scenetest.Problems(d), scenetest.Advice(d)
	if problems != nil || len(advice) != 1 || !strings.Contains(advice[0].What, " at scenetest_test.go:") {
		t.Errorf("got %v, and the advice %v", problems, advice)
	}
	if advice := scenetest.Advice(walkWith(func(*walk) {})); advice != nil {
		t.Error(advice)
	}
}

func TestARoundThatDoesNotRepeatIsNotBlamedOnChangedCode(t *testing.T) {
	d := walkWith(func(g *walk) { g.reset = func() { *g.place = rand.Float64() } })
	var batches [2]env.Batch
	game, _ := d.Env()
	for i := range batches {
		batches[i], _ = game.Open(1)
	}
	rows := env.NewRows(game.Behaviors[0].Layout)
	err := errors.Join(batches[0].Reset(0, 1, nil), batches[0].Observe(func(_, _, _ int) *env.Rows { return rows }))
	batches[0].Act(rows)
	if _, stepErr := batches[0].Step(nil); err != nil || stepErr != nil {
		t.Fatal(err, stepErr)
	}
	log, hash := batches[0].(env.Saver).Save(0)
	if err := batches[1].(env.Saver).Restore(0, log, hash); err == nil || !strings.Contains(err.Error(), "math/rand") {
		t.Errorf("got %v", err)
	}
}

func TestASoundScenePasses(t *testing.T) { scenetest.Check(t, walkWith(func(*walk) {})) }

func TestAHugeMaxTicksIsNoEnding(t *testing.T) {
	d := walkWith(func(g *walk) { g.tick = func() {} })
	d.MaxTicks = math.MaxInt32
	if p := scenetest.Problems(d); len(p) != 1 || !strings.Contains(p[0].What, "has not ended") {
		t.Errorf("got %v", p)
	}
}

func ExampleProblems() {
	forgetful := walkWith(func(g *walk) { g.reset = func() {} })
	fmt.Println(scenetest.Problems(forgetful)[0].What)
	// Output: scene walk: a round went differently after another round than in a new copy, first in sensor "place" of agent 0 at tick 0 of seed 1
}
