package pqn

import (
	"slices"
	"testing"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
)

func TestLambdaReturnsMatchAWorkedExample(t *testing.T) {
	// Two agents take turns in the rows. The first terminates, and the second times out.
	rows := []collect.Row{
		{Next: 2, Reward: 1},
		{Next: 3, GroupReward: 2},
		{Next: 4, Reward: 3, Ending: agents.Terminated},
		{Next: 5, Ending: agents.TimedOut},
		{Next: collect.None},
		{Next: collect.None},
	}
	values := []float32{99, 99, 10, 4, 99, 8}
	got := slices.Clone(values)
	lambdaReturns(got, values, rows, 2, 0.5, 0.25)
	want := []float32{2 + 0.5*(0.75*10+0.25*6), 4 + 0.5*(0.75*4+0.25*4), 6, 0.5 * 8}
	if !slices.Equal(got[:4], want) {
		t.Errorf("got %v, want %v", got[:4], want)
	}
}
