package trainer_test

import (
	"slices"
	"testing"

	"github.com/gymkhana/gymkhana/internal/nn"
	"github.com/gymkhana/gymkhana/internal/settings"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/learners"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// tally is a whole learner: it adds each step's reward to the logit of the action that earned it.
type tally struct {
	*learn.Base
	step    float64
	updates int64
}

func (l *tally) Table() []settings.Setting {
	return []settings.Setting{settings.Fixed(settings.Number("step", &l.step, 0, 1))}
}

func (l *tally) Needs() learn.Needs { return learn.Needs{RolloutSteps: 64} }

func (l *tally) New(setup learn.Setup) (learn.Learner, error) {
	l.Base = learn.NewBase(setup, learn.NewSharding(1, 1))
	table, err := l.Networks.AddFrozen(nn.Spec{Inputs: setup.Network.Body.Inputs, Outputs: setup.Layout.Choices()}, 1, learn.Gain(0))
	if err != nil {
		return nil, err
	}
	l.Brain().Actor = table.Weights
	return l, nil
}

func (l *tally) Update(rollouts []*collect.Rollout, _ float64, _ learn.Stats) error {
	for _, r := range rollouts {
		for row := range int32(len(r.Rows)) {
			if r.Rows[row].Next != collect.None {
				state := slices.Index(r.AppendObservation(nil, row), 1)
				l.Brain().Actor.Params[state*r.Shape.Choices+int(r.Action(row)[0])] += float32(l.step) * r.Rows[row].Reward
			}
		}
	}
	l.Brain().Actor.Refresh()
	l.updates++
	return nil
}

func (l *tally) Updates() int64 { return l.updates }

func TestALearnerIsOneTypeAndOneLine(t *testing.T) {
	defer func(before []learn.Method) { learners.All = before }(learners.All)
	learners.All = append(learners.All, learn.Method{Name: "tally", Defaults: func() learn.Hyperparameters { return &tally{step: 0.5} }})

	const yaml = "default_settings: {trainer_type: tally, max_steps: 600}"
	o := options(t, cueTask(3), yaml, "hyperparameters.step=0.25")
	if got := finish(t, start(t, o)).Status().Score; got < 0.99 {
		t.Errorf("it scores %v", got)
	}
	checkExact(t, o)
	changes := config.Diff(o.Config, options(t, cueTask(3), yaml).Config)
	if want := (config.Change{Key: "Task.hyperparameters.step", Old: "0.25", New: "0.5", Fixed: true}); len(changes) != 1 || changes[0] != want {
		t.Errorf("the changes are %+v", changes)
	}
}
