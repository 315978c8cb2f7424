package imitate

import (
	"slices"
	"testing"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/seats"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/sensors"
)

type still struct{}

func (still) Reset(*scenes.World) {}
func (still) Tick(*scenes.World)  {}

func TestADemonstrationKeepsThePeriodAndMissesNoPress(t *testing.T) {
	b := &agents.Behavior{
		Name: "Jumper", DecisionPeriod: 4, Responsive: true,
		Branches: []agents.Branch{{{Name: "nothing"}, {Name: "jump", Key: "Space"}}}, Axes: []agents.Axis{{Name: "run"}},
	}
	scene := &scenes.Definition{Name: "still", New: func(w *scenes.World) scenes.Scene {
		w.AddAgent(b, 0, sensors.Values("x", new(float64)))
		return still{}
	}}
	w, err := scenes.NewWorld(scene)
	if err != nil {
		t.Fatal(err)
	}
	w.Reset(1)
	seat := seats.Of(w)[0]
	for _, action := range [][]float32{
		{0, 0}, {1, 0}, {0, 0}, {0, 1}, // a short press, and a run for a quarter of the period
		{0, 1}, {0, 1}, {0, -1}, {1, -1}, // a press that lasts into the next period
		{1, 0}, {0, 0}, {0, 0}, {0, 0},
	} {
		if seat.Deciding() {
			if err := seat.Observe(make([]float32, 1)); err != nil {
				t.Fatal(err)
			}
			seat.Act(action)
		} else {
			seat.Steer(action)
		}
		if err := w.Tick(); err != nil {
			t.Fatal(err)
		}
	}
	d, err := FromReplay([]*scenes.Definition{scene}, w.Recording([]string{"keyboard"}))
	if err != nil {
		t.Fatal(err)
	}
	if want := []float32{1, 0.25, 0, 0, 1, 0}; !slices.Equal(d[0].Actions, want) {
		t.Errorf("the actions are %v, want %v", d[0].Actions, want)
	}
}
