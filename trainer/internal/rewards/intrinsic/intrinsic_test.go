package intrinsic

import (
	"math"
	"testing"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/sensors"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn/learntest"
)

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	layout := &agents.Layout{Sensors: []sensors.Spec{{Shape: []int{2}}}, Branches: [][]string{{"a", "b", "c"}}, Axes: []string{"x"}}
	rollouts := []*collect.Rollout{{
		Shape:        collect.Shape{Observation: 2, Choices: 3, Action: 2},
		Rows:         []collect.Row{{Next: 1}, {Next: 2}, {Next: collect.None}},
		Observations: []float32{0.5, -1, 2, 0.3, -0.7, 1},
		Actions:      []float32{2, 0.4, 0, -1, 0, 0},
	}}
	samples := []learn.Sample{{Length: 2}, {Step: learn.Step{Row: 1}, Length: 1}} // the second is padded
	settings, setup := &config.Signal{Strength: 1}, learntest.Setup(layout, 2)
	d := learn.NewBase(setup, learn.NewSharding(4, 2))
	curiosity, err := newCuriosity(d, settings, setup.Network)
	if err != nil {
		t.Fatal(err)
	}
	rnd, _ := newRND(d, settings, setup.Network)
	loss := func() float64 {
		stats := learn.Stats{}
		d.Descent.Gradients(rollouts, samples)
		curiosity.Report(stats)
		rnd.Report(stats)
		means := stats.Take()
		return 10*(0.2*means["Losses/Curiosity Forward Loss"]+0.8*means["Losses/Curiosity Inverse Loss"]) + means["Losses/RND Loss"]
	}
	for which, n := range []*learn.Network{curiosity.encoder, curiosity.inverse, curiosity.forward, rnd.predictor} {
		for i := 0; i < len(n.Params); i += 1 + len(n.Params)/40 {
			param := n.Params[i]
			at := func(offset float32) float64 {
				n.Params[i] = param + offset
				n.Refresh()
				return loss()
			}
			want := (at(0.01) - at(-0.01)) / 0.02
			if at(0); math.Abs(float64(n.Gradient(0)[i])-want) > 1e-3+0.01*math.Abs(want) {
				t.Errorf("network %d, parameter %d: the gradient is %v, want %v", which, i, n.Gradient(0)[i], want)
			}
		}
	}
}
