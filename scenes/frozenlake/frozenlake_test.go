package frozenlake

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/seats"
	"github.com/gymkhana/gymkhana/scenes"
)

func newLake(t *testing.T, d *scenes.Definition) (*scenes.World, *lake) {
	t.Helper()
	w, err := scenes.NewWorld(d)
	if err != nil {
		t.Fatal(err)
	}
	w.Reset(1)
	return w, w.Scene().(*lake)
}

type outcome struct {
	cell, reward float64
	ended        bool
}

func TestMatchesGymnasiumTransitions(t *testing.T) {
	data, err := os.ReadFile("testdata/frozenlake.json")
	if err != nil {
		t.Fatal(err)
	}
	var recorded struct {
		Variants []struct {
			Name        string
			Slippery    bool
			Map         []string
			TimeLimit   int `json:"time_limit"`
			Transitions [][][][4]any
		}
	}
	if err := json.Unmarshal(data, &recorded); err != nil || len(recorded.Variants) != 4 {
		t.Fatal(err, len(recorded.Variants))
	}
	for _, v := range recorded.Variants {
		d := map[int]*scenes.Definition{4: Small, 8: Large}[len(v.Map)]
		if !v.Slippery {
			d = d.With(map[string]float64{"slippery": 0})
		}
		w, l := newLake(t, d)
		if !slices.Equal(l.grid, v.Map) || d.MaxTicks != v.TimeLimit {
			t.Fatalf("%s: the map or the time limit differs", v.Name)
		}
		for cell, actions := range v.Transitions {
			for action, rows := range actions {
				if l.ends(cell) {
					continue
				}
				misses := map[outcome]float64{}
				for _, row := range rows {
					misses[outcome{row[1].(float64), row[2].(float64), row[3].(bool)}] += row[0].(float64)
				}
				const trials = 1000
				for trial := range trials {
					w.Reset(geom.Mix(uint64(cell), uint64(action), uint64(trial)))
					l.cell = cell
					seats.Of(w)[0].Act([]float32{float32(action)})
					if err := w.Advance(); err != nil {
						t.Fatal(err)
					}
					got := outcome{float64(l.cell), w.TeamReturn(0), w.Ended()}
					if _, possible := misses[got]; !possible {
						t.Fatalf("%s: action %d in cell %d gave %+v", v.Name, action, cell, got)
					}
					misses[got] -= 1.0 / trials
				}
				for o, miss := range misses {
					if math.Abs(miss) > 0.065 {
						t.Errorf("%s: after action %d in cell %d, the chance of %+v is off by %.3f", v.Name, action, cell, o, miss)
					}
				}
			}
		}
	}
}

func TestPickMovesTowardTheClick(t *testing.T) {
	_, l := newLake(t, Small)
	l.cell = 9
	for want, cell := range []int{8, 13, 11, 1} {
		if _, got, ok := l.Pick(l.agent, l.center(cell)); !ok || got != want {
			t.Errorf("a click on cell %d gives action %d, want %d", cell, got, want)
		}
	}
	if _, _, ok := l.Pick(l.agent, l.center(9)); ok {
		t.Error("a click on the penguin moves it")
	}
}

func TestALentBrainIsDrawnAndChangesNothing(t *testing.T) {
	w, l := newLake(t, Small)
	shapes := func() int {
		var c canvas.Canvas
		c.Begin(400, 300)
		l.Draw(&c, 1)
		return len(c.Shapes())
	}
	plain, hash := shapes(), w.Hash()
	l.Borrow(nil, shipped(t, w))
	// Gymnasium's recorded optimum starts with "left" and is worth 0.542.
	if start := l.overlay.cells[0]; start.chances[0] != 1 || math.Abs(start.value-0.542) > 0.03 {
		t.Errorf("the shipped model thinks %+v of the start", start)
	}
	if shapes() <= plain || w.Hash() != hash {
		t.Error("the brain is not drawn, or it changed the world")
	}
	l.Borrow(nil, nil)
	if shapes() != plain {
		t.Error("the brain is still drawn after it has left")
	}
}

func shipped(t *testing.T, w *scenes.World) *agents.Brain {
	t.Helper()
	model, err := w.Definition().Model("best")
	if err != nil {
		t.Fatal(err)
	}
	return model.Brains[0]
}
