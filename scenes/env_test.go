package scenes_test

import (
	"math"
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/internal/seats"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/scenes/scenetest"
	"github.com/gymkhana/gymkhana/sensors"
)

// custom is a scene with one agent that has the given sensor, and ends after three ticks.
func custom(sensor func(w *scenes.World) sensors.Sensor) *scenes.Definition {
	return &scenes.Definition{Name: "custom", MaxTicks: 3, New: func(w *scenes.World) scenes.Scene {
		w.AddAgent(&agents.Behavior{Name: "Walker", Branches: steps}, 0, sensor(w))
		return scripted(func(*scenes.World) {})
	}}
}

func still(*scenes.World) sensors.Sensor { return sensors.Values("x", new(float64)) }

func TestATickNeedsEveryDecision(t *testing.T) {
	w, err := scenes.NewWorld(custom(still))
	if err != nil {
		t.Fatal(err)
	}
	w.Reset(1)
	for _, err := range []error{w.Tick(), w.Advance()} {
		if err == nil || !strings.Contains(err.Error(), "Walker, must decide") || w.Log().Ticks != 0 {
			t.Errorf("got %v, and %d ticks", err, w.Log().Ticks)
		}
	}
}

func TestAnActionThatDoesNotExistIsRefused(t *testing.T) {
	for _, action := range []float32{-1, 2, float32(math.NaN())} {
		m, err := scenes.NewMatch(custom(still), 1, agents.Player{Control: func(d agents.Decision) { d.Action[0] = action }})
		if err != nil {
			t.Fatal(err)
		}
		if err := m.Tick(); err == nil || !strings.Contains(err.Error(), "in branch 0, which has 2") {
			t.Errorf("%v gave %v", action, err)
		}
	}
}

// turn goes once round an environment's loop, with the first action of each branch.
func turn(batch env.Batch, rows, finals *env.Rows) error {
	rows.Clear()
	if err := batch.Observe(func(_, _, _ int) *env.Rows { return rows }); err != nil {
		return err
	}
	batch.Act(rows)
	_, err := batch.Step(func(_, _, _ int) *env.Rows { return finals })
	return err
}

func open(t *testing.T, d *scenes.Definition) (batch env.Batch, rows *env.Rows) {
	t.Helper()
	game, err := d.Env()
	if err != nil {
		t.Fatal(err)
	}
	batch, err = game.Open(1)
	if err != nil || batch.Reset(0, 1, game.Defaults()) != nil {
		t.Fatal(err)
	}
	return batch, env.NewRows(game.Behaviors[0].Layout)
}

func TestASensorThatOverflowsIsNamed(t *testing.T) {
	batch, rows := open(t, custom(func(*scenes.World) sensors.Sensor {
		return sensors.Vector("whiskers", 2, func(dst []float32) { dst[2] = 1 })
	}))
	err := turn(batch, rows, nil)
	if err == nil || !strings.Contains(err.Error(), `behaviour Walker: sensor "whiskers", which has room for 2 numbers: panic at env_test.go`) {
		t.Errorf("got %v", err)
	}
}

func TestAFinalRowDoesNotChangeTheRound(t *testing.T) {
	noisy := custom(func(w *scenes.World) sensors.Sensor {
		return sensors.Vector("noise", 1, func(dst []float32) { dst[0] = float32(w.Rand.Float()) })
	})
	batch, rows := open(t, noisy)
	other, finals := open(t, noisy)
	for range 3 {
		if err := turn(batch, rows, finals); err != nil {
			t.Fatal(err)
		}
	}
	log, hash := batch.(env.Saver).Save(0)
	if err := other.(env.Saver).Restore(0, log, hash); err != nil || finals.Len() != 1 || finals.Agents[0].Ending != agents.TimedOut {
		t.Errorf("the final rows are %+v, and restoring gave %v", finals.Agents, err)
	}
}

func TestAHandicapRepeatsThatShareOfActions(t *testing.T) {
	d := custom(still)
	d.MaxTicks = 4000
	for _, handicap := range []float64{0, 0.3, 0.8} {
		// The player would always change its action.
		var last, repeats float32
		m, err := scenes.NewMatch(d, 1, agents.Player{Handicap: handicap, Control: func(d agents.Decision) { d.Action[0] = 1 - last }})
		for err == nil && !m.World.Ended() {
			err = m.Tick()
			action := seats.Of(m.World)[0].LastAction()[0]
			repeats += sensors.Bit(action == last)
			last = action
		}
		if err != nil || math.Abs(float64(repeats)/4000-handicap) > 0.03 {
			t.Errorf("a handicap of %v repeated %v of 4000, with %v", handicap, repeats, err)
		}
	}
}

// swarm adds a drone on every third tick, pays each 1 a tick, and removes it after five.
var swarm = &scenes.Definition{Name: "swarm", MaxTicks: 200, New: func(w *scenes.World) scenes.Scene {
	drone := &agents.Behavior{Name: "Drone", Branches: steps, DecisionPeriod: 2}
	w.RemoveAgent(w.AddAgent(drone, 0, still(w)))
	g := &swarming{}
	g.tick = func(w *scenes.World) {
		for _, a := range g.drones {
			a.AddReward(1)
		}
		if w.Ticks()%3 == 0 {
			g.drones = append(g.drones, w.AddAgent(drone, 0, still(w)))
		}
		if w.Ticks()%3 == 2 && w.Ticks() > 5 {
			w.RemoveAgent(g.drones[0])
			g.drones = g.drones[1:]
		}
	}
	return g
}}

type swarming struct {
	drones []*agents.Agent
	tick   func(*scenes.World)
}

func (g *swarming) Reset(*scenes.World)  { g.drones = nil }
func (g *swarming) Tick(w *scenes.World) { g.tick(w) }

func TestAgentsComeAndGoInPlay(t *testing.T) {
	scenetest.Check(t, swarm)
	batch, rows := open(t, swarm)
	other, finals := open(t, swarm)
	for batch.Episode(0).Ending == agents.NotEnded {
		if err := turn(batch, rows, finals); err != nil {
			t.Fatal(err)
		}
	}
	// 66 are added. All but the last live for five ticks, and that one for two.
	paid := 0.0
	for _, row := range finals.Agents {
		paid += row.Return
		if row.Seat < 1 || row.Seat > 2 {
			t.Fatalf("a drone had seat %d", row.Seat)
		}
	}
	if total := batch.Episode(0).Teams[0].Return; finals.Len() != 66 || total != 65*5+2 || paid != total {
		t.Errorf("%d episodes ended with %v, and the team has %v", finals.Len(), paid, total)
	}
	log, hash := batch.(env.Saver).Save(0)
	for range 2 { // in a new world, and in a used one
		if err := other.(env.Saver).Restore(0, log, hash); err != nil {
			t.Error(err)
		}
	}
}
