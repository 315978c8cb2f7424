package trainer

import (
	"fmt"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/trainer/internal/curriculum"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
	"github.com/gymkhana/gymkhana/trainer/internal/selfplay"
)

// State is all that a Trainer with the same Options needs to go on exactly.
// Checkpoints store it by its field names, so fields may be added but not renamed.
type State struct {
	Behaviors  []BehaviorState
	Groups     []collect.GroupState
	League     *selfplay.State
	Curriculum curriculum.State
	Judge      judge
}

// BehaviorState is one behaviour's part of a State.
type BehaviorState struct {
	Name    string
	Layout  agents.Layout
	Steps   int64
	Learner learn.State
	Student StudentState
}

// StudentState is what the trainer keeps about a behaviour.
type StudentState struct {
	// Stats are the metrics since step SummarizedAt.
	Stats        learn.Stats
	SummarizedAt int64
	Recent       learn.Mean // reward
	Grouped      bool       // whether it has had a group reward
	// Latest holds the rewards of the last 100 episodes.
	Latest []float64
	// Origin describes the model that it started from, if any.
	Origin string
}

// State describes the run. It shares memory with the trainer until the next Advance.
func (t *Trainer) State() State {
	state := State{Groups: t.collector.State(), Curriculum: t.curriculum.State, Judge: t.judge}
	for _, s := range t.students {
		state.Behaviors = append(state.Behaviors, BehaviorState{s.name, *s.brain.Layout, s.brain.Steps, s.learner.State(), s.StudentState})
	}
	if t.league != nil {
		league := t.league.State()
		state.League = &league
	}
	return state
}

// Restore takes over a State, which must not be shared with another trainer. If
// the scene's rules have changed since, the learners go on in fresh rounds, with a notice.
func (t *Trainer) Restore(state State) error {
	if len(state.Behaviors) != len(t.students) || (state.League == nil) != (t.league == nil) {
		return fmt.Errorf("the saved run has other behaviours or teams than %s has now", t.scene.Name)
	}
	for i, s := range t.students {
		if err := s.restore(state.Behaviors[i]); err != nil {
			return fmt.Errorf("the saved behaviour %s no longer fits %s: %w", state.Behaviors[i].Name, t.scene.Name, err)
		}
	}
	t.judge = state.Judge
	t.curriculum.Restore(state.Curriculum)
	if t.league != nil {
		if err := t.league.Restore(*state.League); err != nil {
			return err
		}
	}
	exact, err := t.collector.Restore(state.Groups)
	if !exact {
		t.notify("%s has changed since the checkpoint: all that was learnt is kept, and the rounds start afresh", t.scene.Name)
	}
	for _, s := range t.students {
		s.countHeld()
	}
	return err
}

func (s *student) restore(saved BehaviorState) error {
	if saved.Name != s.name {
		return fmt.Errorf("the scene's behaviour is %s", s.name)
	}
	if err := saved.Layout.Fits(s.brain.Layout); err != nil {
		return err
	}
	s.StudentState, s.brain.Steps = saved.Student, saved.Steps
	if s.Stats == nil {
		s.Stats = learn.Stats{}
	}
	return s.learner.Restore(saved.Learner)
}
