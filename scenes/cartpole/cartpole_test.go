package cartpole

import (
	"encoding/json"
	"math"
	"os"
	"testing"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/seats"
	"github.com/gymkhana/gymkhana/scenes"
)

// Each step starts from the recorded state, because a last-bit difference grows without bound.
func TestMatchesGymnasiumTraces(t *testing.T) {
	data, err := os.ReadFile("testdata/cartpole_v1.json")
	if err != nil {
		t.Fatal(err)
	}
	var traces struct {
		Episodes []struct {
			Initial    [4]float64 `json:"initial_state"`
			Actions    []float32
			States     [][4]float64
			Terminated []bool
			Truncated  bool
			Return     float64
		}
	}
	if err := json.Unmarshal(data, &traces); err != nil || len(traces.Episodes) != 12 {
		t.Fatal(err, len(traces.Episodes))
	}
	w, _ := scenes.NewWorld(Definition)
	c := w.Scene().(*cartPole)
	for e, trace := range traces.Episodes {
		w.Reset(0)
		from := trace.Initial
		for i, action := range trace.Actions {
			c.state = state{from[0], from[1], from[2], from[3]}
			seats.Of(w)[0].Act([]float32{action})
			if err := w.Tick(); err != nil {
				t.Fatal(err)
			}
			from = trace.States[i]
			for j, got := range []float64{c.x, c.speed, c.angle, c.spin} {
				if math.Abs(got-from[j]) > 1e-12 {
					t.Fatalf("episode %d, step %d, value %d: got %v, want %v", e, i, j, got, from[j])
				}
			}
			if (w.Result().Ending == agents.Terminated) != trace.Terminated[i] {
				t.Fatalf("episode %d, step %d: ending %v", e, i, w.Result().Ending)
			}
		}
		if (w.Result().Ending == agents.TimedOut) != trace.Truncated || w.TeamReturn(0) != trace.Return {
			t.Errorf("episode %d: ending %v and return %v, want %v", e, w.Result().Ending, w.TeamReturn(0), trace.Return)
		}
	}
}
