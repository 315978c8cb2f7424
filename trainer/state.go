package trainer

import (
	"fmt"

	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
	"github.com/gymkhana/gymkhana/trainer/internal/saved"
)

func init() {
	saved.Of = func(t any) saved.State { return t.(*Trainer).state() }
	saved.Restore = func(t any, state saved.State) error { return t.(*Trainer).restore(state) }
}

func (t *Trainer) state() saved.State {
	state := saved.State{Groups: t.collector.State(), Curriculum: t.curriculum.State, Judge: t.evaluations, Plateau: t.plateau}
	for _, b := range t.trainees {
		state.Behaviors = append(state.Behaviors, saved.Behavior{
			Name: b.name, Layout: *b.brain.Layout, Steps: b.brain.Steps, Learner: b.learner.State(), Student: b.Progress,
		})
	}
	if t.selfPlay != nil {
		state.League = new(t.selfPlay.State())
	}
	return state
}

// restore takes over a state. If the rounds in play cannot be brought back, the
// learners go on in fresh ones, with a notice.
func (t *Trainer) restore(state saved.State) error {
	if len(state.Behaviors) != len(t.trainees) || (state.League == nil) != (t.selfPlay == nil) {
		return fmt.Errorf("the saved run has other behaviours or teams than %s has now", t.scene.Name)
	}
	for i, b := range t.trainees {
		if err := b.restore(state.Behaviors[i]); err != nil {
			return fmt.Errorf("the saved behaviour %s no longer fits %s: %w", state.Behaviors[i].Name, t.scene.Name, err)
		}
	}
	t.configText = "" // it names what each behaviour started from
	t.evaluations = state.Judge
	t.plateau = state.Plateau
	t.curriculum.Restore(state.Curriculum)
	if t.selfPlay != nil {
		if err := t.selfPlay.Restore(*state.League); err != nil {
			return err
		}
	}
	inexact, err := t.collector.Restore(state.Groups)
	if inexact != nil {
		t.notify("all that was learnt is kept, and the rounds start afresh: %v", inexact)
	}
	for _, b := range t.trainees {
		b.countHeld()
	}
	return err
}

func (b *trainee) restore(state saved.Behavior) error {
	if state.Name != b.name {
		return fmt.Errorf("the scene's behaviour is %s", b.name)
	}
	if err := state.Layout.Fits(b.brain.Layout); err != nil {
		return err
	}
	b.Progress = state.Student
	b.brain.Steps = state.Steps
	if b.Stats == nil {
		b.Stats = learn.Stats{}
	}
	return b.learner.Restore(state.Learner)
}
