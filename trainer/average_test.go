package trainer_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/trainer/internal/tasks"
)

func TestAverageWeightsGivesTheRunningMeanAndLeavesTrainingAlone(t *testing.T) {
	const share = 0.5
	plain := start(t, options(t, tasks.Echo, small, "max_steps=5000"))
	var want []float32
	for !plain.Done() {
		before := plain.Steps()
		if err := plain.Advance(); err != nil {
			t.Fatal(err)
		}
		weights := brains.Open(plain.Model().Brains[0]).Actor.Params
		if want == nil {
			want = slices.Clone(weights)
		}
		weight := min(float32(plain.Steps()-before)/(share*float32(plain.Steps())), 1)
		for i := range want {
			want[i] += weight * (weights[i] - want[i])
		}
	}
	averaged := finish(t, start(t, options(t, tasks.Echo, small, "max_steps=5000", "average_weights=0.5")))
	got := brains.Open(averaged.Model().Brains[0]).Actor.Params
	near := func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-5 }
	if !slices.EqualFunc(got, want, near) || slices.EqualFunc(got, brains.Open(plain.Model().Brains[0]).Actor.Params, near) {
		t.Error("the model's weights are not the running mean of the plain run's")
	}
}
