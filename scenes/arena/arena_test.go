package arena

import (
	"math"
	"testing"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/seats"
	"github.com/gymkhana/gymkhana/physics"
	"github.com/gymkhana/gymkhana/scenes"
)

// stage starts a point with the flag at the centre and the players where they are told, facing +X.
func stage(t *testing.T, d *scenes.Definition, params map[string]float64, places ...geom.Vec) *arena {
	t.Helper()
	w, err := scenes.NewWorld(d.With(params))
	if err != nil {
		t.Fatal(err)
	}
	w.Reset(1)
	a := w.Scene().(*arena)
	a.flag.SetPosition(geom.Vec{})
	for i, at := range places {
		a.players[i].body.SetPosition(at)
		a.players[i].body.SetAngle(0)
	}
	return a
}

// run repeats the players' actions until the ticks are over or the point is.
func (a *arena) run(ticks int, actions ...float32) {
	for ; ticks > 0 && !a.world.Ended(); ticks-- {
		for i, s := range seats.Of(a.world) {
			s.Act([]float32{append(actions, idle, idle)[i]})
		}
		if err := a.world.Tick(); err != nil {
			panic(err)
		}
	}
}

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if math.Abs(got-want) > 1e-9 {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

var far = geom.V(-8, -8)

func TestThrustDragAndTurning(t *testing.T) {
	a := stage(t, Flag, map[string]float64{"agent_mass": 20}, geom.V(-9, 5), far)
	a.run(25, forward, left)
	near(t, "the speed", a.players[0].body.Velocity().X, 12*(1-math.Pow(0.96, 25)))
	near(t, "the turn in half a second", a.players[1].body.Angle(), 75*geom.Degree)
	near(t, "the first mass", a.players[0].body.Mass(), 20)
	near(t, "the second mass", a.players[1].body.Mass(), 10)
}

func TestHoldingForThreeSecondsWinsThePoint(t *testing.T) {
	for mode, holding := range []float64{countdownFree: 0, countdownBonus: 0.75, countdownPenalty: -150.0 / 5000} {
		a := stage(t, Flag, map[string]float64{"countdown_reward": float64(mode)}, geom.V(-2, 0), far)
		for a.holder == nil {
			a.run(1, forward)
		}
		taken := a.world.Ticks()
		a.run(1000, back)
		if a.world.Ticks() != taken+150 || a.world.Result() != (scenes.Result{Ending: agents.Terminated, Winner: 0}) {
			t.Fatalf("taken on tick %d, and on tick %d: %+v", taken, a.world.Ticks(), a.world.Result())
		}
		near(t, "the winner's reward", a.world.TeamReturn(0), 1-float64(taken-1)/5000+holding*151/150)
		near(t, "the loser's reward", a.world.TeamReturn(1), -1-float64(taken+150)/5000)
		at := a.players[0].body.Position()
		if a.world.Next(); a.players[0].body.Position() != at || a.flag.Position() == (geom.Vec{}) || a.holder != nil || a.world.Points(0) != 1 {
			t.Error("the next point must move the flag, and not the player")
		}
	}
}

func TestOnlyANewContactSteals(t *testing.T) {
	a := stage(t, Flag, nil, geom.V(-0.995, 0), geom.V(3, 0))
	a.run(100, forward, back)
	if a.holder != a.players[1] || !a.players[0].body.Touching(a.flag) || a.captures.Of(0) != 1 || a.countdown.Left() < 1.2 {
		t.Errorf("the holder is %v, with %v s left", a.holder.agent.Team, a.countdown.Left())
	}
}

func TestATieIsDrawnByLot(t *testing.T) {
	wins := 0
	for seed := range 200 {
		a := stage(t, Flag, nil, geom.V(-0.99, 0), geom.V(0.99, 0))
		a.world.Rand = geom.Rand(seed)
		a.run(1)
		wins += a.holder.agent.Team
	}
	if wins < 70 || wins > 130 {
		t.Errorf("the second player got %d of 200", wins)
	}
}

func TestTimeOutIsADraw(t *testing.T) {
	a := stage(t, Flag, nil)
	if a.run(9999); a.world.Ticks() != 5000 || a.world.Result() != (scenes.Result{Ending: agents.TimedOut, Winner: scenes.Nobody}) {
		t.Errorf("tick %d: %+v", a.world.Ticks(), a.world.Result())
	}
	near(t, "the reward", a.world.TeamReturn(0), -1)
	a = stage(t, Flag, map[string]float64{"max_ticks": 70})
	if a.run(9999); a.world.Ticks() != 70 || a.world.Result().Ending != agents.TimedOut {
		t.Errorf("with max_ticks 70, tick %d: %+v", a.world.Ticks(), a.world.Result())
	}
}

func TestFalls(t *testing.T) {
	for name, c := range map[string]struct {
		first, second geom.Vec
		actions       []float32
		winner        int
		careless      float64
	}{
		"alone":    {geom.V(9, 5), far, []float32{forward}, 1, 1},
		"together": {geom.V(9, 5), geom.V(9, -5), []float32{forward, forward}, scenes.Nobody, 1},
		"shoved":   {geom.V(6, 5), geom.V(9.5, 5), []float32{forward}, 0, 0},
	} {
		a := stage(t, Void, nil, c.first, c.second)
		a.run(200, c.actions...)
		if got := a.world.Result(); got != (scenes.Result{Ending: agents.Terminated, Winner: c.winner}) || a.carelessFalls.Of(0) != c.careless {
			t.Errorf("%s: %+v with %v careless falls", name, got, a.carelessFalls.Of(0))
		}
		a.world.Next()
		for team, p := range a.players {
			if (p.body.Position() == p.start) != (team != c.winner) {
				t.Errorf("%s: player %d starts the next point at %v", name, team, p.body.Position())
			}
		}
	}
}

func TestButtonEffects(t *testing.T) {
	press := func(e effect) (*arena, *player, *player) {
		a := stage(t, Button, map[string]float64{"button_effect": float64(e)}, geom.V(-5, -5), geom.V(-9, 5))
		a.button.body.SetPosition(geom.V(-5, -5))
		a.run(1)
		return a, a.players[0], a.players[1]
	}
	a, me, _ := press(boost)
	a.run(1, forward)
	near(t, "the boosted speed", me.body.Velocity().X, 0.96)
	a.run(498)
	near(t, "the mass before 10 s", me.body.Mass(), 100)
	a.run(1)
	near(t, "the mass after 10 s", me.body.Mass(), 10)
	a.run(249)
	near(t, "presses before 15 s", a.button.presses.Of(0), 1)
	a.run(1)
	near(t, "presses after 15 s", a.button.presses.Of(0), 2)

	a, _, rival := press(freeze)
	a.run(250, idle, forward)
	near(t, "the frozen rival's x", rival.body.Position().X, -9)
	a.run(1, idle, forward)
	near(t, "the thawed rival's speed", rival.body.Velocity().X, 0.48)

	if _, _, rival = press(sendHome); rival.body.Position() != rival.start {
		t.Error("the rival was not sent home")
	}
	if a, me, _ = press(nothing); me.body.Mass() != 10 || a.button.active() {
		t.Error("a tile that does nothing must still rest")
	}
}

func TestWallsHideTheFlagAndNeverHoldIt(t *testing.T) {
	w, _ := scenes.NewWorld(Walls)
	a, hidden := w.Scene().(*arena), 0
	for seed := range uint64(1000) {
		w.Reset(seed)
		flag, from := a.flag.Position(), a.players[0].body.Position()
		if len(w.Physics.AppendAt(nil, flag, radius-1e-9, physics.Filter{Mask: wallLayer | playerLayer})) > 0 {
			t.Fatalf("seed %d puts the flag inside something, at %v", seed, flag)
		}
		sight := physics.Ray{From: from, Direction: flag.Sub(from).Unit(), Length: flag.Dist(from), Filter: physics.Filter{Mask: wallLayer}}
		if w.Physics.Cast(sight).Shape != nil {
			hidden++
		}
	}
	if hidden < 500 {
		t.Errorf("only %d of 1000 points start with the flag hidden", hidden)
	}
}

func TestTheChaser(t *testing.T) {
	a := stage(t, Flag, nil, geom.V(-5, 0), far)
	p, memory := a.players[0], make([]float32, agents.ScriptMemory)
	expect := func(want int) {
		t.Helper()
		d := agents.Decision{Memory: memory, Action: []float32{0}}
		if p.chase(d); int(d.Action[0]) != want {
			t.Errorf("it takes %q, want %q", moves[int(d.Action[0])].Name, moves[want].Name)
		}
	}
	for degrees, want := range map[float64]int{9: forward, -9: forward, 11: right, -11: left} {
		p.body.SetAngle(degrees * geom.Degree)
		expect(want)
	}
	p.body.SetAngle(0)
	p.body.SetPosition(geom.V(-0.99, 0))
	a.run(1)
	expect(forward) // it holds the flag
	a.holder = a.players[1]
	expect(back)
	a.run(10, back)
	expect(back)
	expect(forward)
}

func TestPlainArenasShareOneLayout(t *testing.T) {
	layout := func(d *scenes.Definition) *agents.Layout { return seats.Of(stage(t, d, nil).world)[0].Layout }
	for _, d := range []*scenes.Definition{Solo, Void, Walls} {
		if err := layout(Flag).Fits(layout(d)); err != nil {
			t.Errorf("%s: %v", d.Name, err)
		}
	}
}
