package match_test

import (
	"slices"
	"testing"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/game/internal/input"
	"github.com/gymkhana/gymkhana/game/internal/match"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/sensors"
)

// jumper notes the ticks on which it jumps.
type jumper struct {
	agent *agents.Agent
	x     float64
	jumps []int
}

func (j *jumper) Reset(*scenes.World) { j.x, j.jumps = 0, nil }

func (j *jumper) Tick(w *scenes.World) {
	j.x += j.agent.Axis(0)
	if j.agent.Decided() && j.agent.Action() == 1 {
		j.jumps = append(j.jumps, w.Ticks())
		j.agent.AddReward(float64(w.Ticks()))
	}
}

func jumping(responsive bool) *scenes.Definition {
	b := &agents.Behavior{
		Name: "Jumper", DecisionPeriod: 5, Responsive: responsive,
		Branches: []agents.Branch{{{Name: "nothing"}, {Name: "jump", Key: "Space"}}}, Axes: []agents.Axis{{Name: "run", Less: "A", More: "D"}},
	}
	return &scenes.Definition{Name: "jumping", MaxTicks: 200, New: func(w *scenes.World) scenes.Scene {
		j := &jumper{}
		j.agent = w.AddAgent(b, 0, sensors.Stack(2, sensors.Values("x", &j.x)))
		return j
	}}
}

func TestAResponsivePersonActsOnTheNextTickAndReplays(t *testing.T) {
	for responsive, want := range map[bool][]int{false: {6, 16, 141}, true: {3, 12, 141}} {
		scene := jumping(responsive)
		m := must(match.New(must(match.Cast(match.Own, scene, nil, nil))))
		for tick := 1; !m.Over(); tick++ {
			var f input.Frame
			if tick == 3 || tick == 12 || tick == 141 {
				f.Pressed = []string{"Space"}
			}
			if tick%7 < 2 {
				f.Held = []string{"D"}
			}
			m.Seats[0].Controller.Read(&f, nil)
			m.Step()
		}
		if got := m.World.Scene().(*jumper).jumps; !slices.Equal(got, want) || m.Seats[0].Decisions() != 40 {
			t.Errorf("responsive %t: jumps on %v in %d decisions, want %v in 40", responsive, got, m.Seats[0].Decisions(), want)
		}
		again := must(match.Replay([]*scenes.Definition{scene}, must(scenes.DecodeRecording(m.Record().Encode()))))
		for again.Step() {
		}
		if again.Err != nil || again.Summary() != m.Summary() {
			t.Errorf("played %s, replayed %s (%v)", m.Summary(), again.Summary(), again.Err)
		}
	}
}
