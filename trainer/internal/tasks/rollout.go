package tasks

import (
	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/nn"
	"github.com/gymkhana/gymkhana/internal/seats"
	"github.com/gymkhana/gymkhana/sensors"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
)

// Layout returns that of a behaviour which observes one of some states.
func Layout(states int, b *agents.Behavior) *agents.Layout {
	return seats.New(b, 0, sensors.OneHot("state", states, new(int))).Layout
}

// Move is a row of a rollout made by hand: a state, what was done there, and what came of it.
type Move struct {
	State           int
	Action          []float32
	LogProb, Reward float32
	Ending          agents.Ending
	// Forbid lists entries of the state's mask.
	Forbid []int
}

// Rollout returns one rollout of paths through a Layout's states. The last move of each gives only where it got to.
func Rollout(l *agents.Layout, paths ...[]Move) []*collect.Rollout {
	r := &collect.Rollout{Shape: collect.Shape{Observation: l.ObservationSize(), Choices: l.Choices(), Action: l.ActionSize()}}
	for _, path := range paths {
		for i, m := range path {
			row := collect.Row{Next: collect.None}
			if i+1 < len(path) {
				row = collect.Row{Next: int32(len(r.Rows) + 1), Reward: m.Reward, Ending: m.Ending}
				r.Steps++
			}
			observation := make([]float32, r.Shape.Observation)
			observation[m.State] = 1
			logProbs := make([]float32, r.Shape.Action)
			logProbs[0] = m.LogProb
			action := make([]float32, r.Shape.Action)
			copy(action, m.Action)
			mask := make([]bool, r.Shape.Choices)
			for _, choice := range m.Forbid {
				mask[choice] = true
			}
			r.Rows = append(r.Rows, row)
			r.Observations = append(r.Observations, observation...)
			r.Forbidden = append(r.Forbidden, mask...)
			r.Actions = append(r.Actions, action...)
			r.LogProbs = append(r.LogProbs, logProbs...)
		}
	}
	return []*collect.Rollout{r}
}

// Blank returns a brain whose weights are all zero, so that it plays at random.
func Blank(b env.Behavior) brains.Brain {
	brain := brains.New(b.Name, b.Layout)
	net, err := nn.New(nn.Spec{Inputs: brains.Inputs(b.Layout), Activation: nn.Swish, Outputs: brain.Space.PolicySize()})
	if err != nil {
		panic(err)
	}
	brain.Actor = net.Bind(make([]float32, net.Size()))
	return brain
}
