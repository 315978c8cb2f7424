package learn

import (
	"slices"
	"testing"
)

func TestSchedules(t *testing.T) {
	got := []float64{Linear.At(3, 1, 0), Linear.At(3, 1, 0.25), Linear.At(3, 1, 2), Constant.At(3, 1, 0.5)}
	if !slices.Equal(got, []float64{3, 2.5, 1, 3}) {
		t.Errorf("the values are %v", got)
	}
}
