package run_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/sensors"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/run"
)

// board pays for naming the marked row of a 3 × 3 grid.
type board struct {
	agent *agents.Agent
	row   int
}

func (b *board) Spec() sensors.Spec {
	return sensors.Spec{Name: "board", Shape: []int{1, 3, 3}, Kind: sensors.Image, Frames: 1}
}

func (b *board) Observe(dst []float32) { dst[3*b.row] = 1 }
func (b *board) Reset(w *scenes.World) { b.row = w.Rand.Int(3) }

func (b *board) Tick(w *scenes.World) {
	b.agent.AddReward(float64(sensors.Bit(b.agent.Action() == b.row)))
	w.End()
}

var boardScene = &scenes.Definition{Name: "board", New: func(w *scenes.World) scenes.Scene {
	b := &board{}
	b.agent = w.AddAgent(&agents.Behavior{Name: "Board", Branches: []agents.Branch{make(agents.Branch, 3)}}, 0, b)
	return b
}}

const boardConfig = `default_settings:
  hyperparameters: {batch_size: 20, buffer_size: 40}
  network_settings: {hidden_units: 4, num_layers: 1}
  reward_signals: {extrinsic: {}, rnd: {network_settings: {hidden_units: 4, num_layers: 1}}}
run: {copies: 2, evaluation: {episodes: 2}}`

// testdata/small-grid is a run of boardScene by the first release (737fa4f), which read such a grid as a vector.
func TestAReleasedRunKeepsItsFlatGrid(t *testing.T) {
	results := t.TempDir()
	must(t, os.CopyFS(filepath.Join(results, "old"), os.DirFS("testdata/small-grid")))
	for _, c := range []struct {
		id, from, steps string
		resume, flat    bool
	}{
		{id: "child", from: filepath.Join(results, "old"), steps: "100", flat: true},
		{id: "child", resume: true, steps: "200", flat: true},
		{id: "old", resume: true, steps: "200", flat: true},
		{id: "old", resume: true, steps: "300", flat: true},
		{id: "new", steps: "100"},
		{id: "new", resume: true, steps: "200"},
	} {
		outcome := train(t, run.Request{
			Scene:      boardScene,
			Sources:    config.Sources{Config: config.File{Name: "board.yaml", Data: []byte(boardConfig)}, Sets: []string{"max_steps=" + c.steps}},
			ResultsDir: results, RunID: c.id, Resume: c.resume, InitializeFrom: c.from, Threads: 1,
			OnNotice: func(line string) {
				if strings.Contains(line, "flatten") || strings.Contains(line, "edited") {
					t.Errorf("%+v: %s", c, line)
				}
			},
		})
		model, err := agents.LoadModel(outcome.LastModel)
		must(t, err)
		if brains.Open(model.Brains[0]).FlattensGrids() != c.flat {
			t.Errorf("%+v: the network is not as it should be", c)
		}
	}
}
