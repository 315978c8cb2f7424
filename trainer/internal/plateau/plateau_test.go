package plateau

import (
	"testing"

	"github.com/gymkhana/gymkhana/geom"
)

// flatAt returns the step at which a noisy curve is taken to be flat.
func flatAt(curve func(step float64) float64, seed uint64) int64 {
	var w Watch
	random := geom.Rand(seed)
	for step := int64(10); step < 100_000; step += 10 {
		w.Note(step, []Measure{{Value: curve(float64(step)) + random.Normal()/100, Margin: 0.03, Share: 0.02}})
		if w.Flat(step, 100) {
			return step
		}
	}
	return -1
}

func TestARunStopsOnlyOnceItsCurveIsFlat(t *testing.T) {
	for seed := range uint64(50) {
		if at := flatAt(func(step float64) float64 { return min(step/1000, 1) }, seed); at < 1800 || at > 4400 {
			t.Errorf("a curve that rises until 1000 is flat at %d", at)
		}
		if at := flatAt(func(step float64) float64 { return step / 1000 }, seed); at != -1 {
			t.Errorf("a curve that keeps rising is flat at %d", at)
		}
		if at := flatAt(func(step float64) float64 { return min(max(step-500, 0)/100, 1) }, seed); at < 1000 && at > 500 {
			t.Errorf("a curve that starts late is flat at %d", at)
		}
	}
}

func TestTheCoolDownRunsFromZeroToOne(t *testing.T) {
	var w Watch
	before := w.Progress(50)
	w.Cool(396, 1000)
	w.Cool(400, 1000)
	if before != 0 || w.Progress(446) != 0.5 || w.Progress(999) != 1 {
		t.Errorf("%+v", w)
	}
}
