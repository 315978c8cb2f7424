// Package trainer teaches the agents of a scene.
//
// A [Trainer] is the core of a run: each Advance collects experience, updates
// the learners, and sees to self-play, lessons and evaluation. It touches no
// files or signals, so it also runs in a browser. Package run adds a folder
// with checkpoints and metrics, and package cli the command line.
//
// A run is a function of its scene, config and seed, whatever the number of threads.
package trainer

import (
	"fmt"
	"iter"
	"math"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/parallel"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/curriculum"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
	"github.com/gymkhana/gymkhana/trainer/internal/selfplay"
)

// Trainer is one run in progress. One goroutine calls its methods.
type Trainer struct {
	options    Options
	scene      *scenes.Definition // with the run's fixed parameters
	pool       *parallel.Pool
	students   []*student
	collector  *collect.Collector
	league     *selfplay.League // nil without self-play
	curriculum *curriculum.Curriculum
	judge      judge
	contest    bool
	statTags   []string

	// Memory that each Advance reuses.
	wanted        []int
	returns, wins []float64
	changes       []curriculum.Change
}

// student is one behaviour that learns.
type student struct {
	StudentState
	name     string
	settings config.Behavior
	learner  learn.Learner
	brain    *agents.Brain
	rollouts []*collect.Rollout
	held     int // steps in the rollouts
}

func (s *student) done() bool        { return s.brain.Steps >= s.settings.MaxSteps }
func (s *student) progress() float64 { return float64(s.brain.Steps) / float64(s.settings.MaxSteps) }

// Close stops the trainer's threads.
func (t *Trainer) Close() { t.pool.Close() }

// Done reports whether every behaviour has reached its max_steps.
func (t *Trainer) Done() bool {
	for _, s := range t.students {
		if !s.done() {
			return false
		}
	}
	return true
}

// Steps returns how many decisions have been learnt from, in all behaviours.
func (t *Trainer) Steps() (steps int64) {
	for _, s := range t.students {
		steps += s.brain.Steps
	}
	return steps
}

// Advance collects one buffer of experience and learns from it. After an error
// the trainer is of no more use, and its state must not be saved.
func (t *Trainer) Advance() error {
	if t.Done() {
		return nil
	}
	for i, s := range t.students {
		if t.wanted[i] = 0; !s.done() {
			t.wanted[i] = int(min(int64(max(s.learner.Appetite()-s.held, 1)), s.settings.MaxSteps-s.brain.Steps))
		}
	}
	if err := t.collector.Collect(t.wanted); err != nil {
		return err
	}
	for i, s := range t.students {
		t.tally(i, s)
		if err := t.teach(i, s); err != nil {
			return fmt.Errorf("behaviour %s, step %d: %w", s.name, s.brain.Steps, err)
		}
	}
	if t.league != nil {
		t.league.Update()
	}
	if err := t.advanceLessons(); err != nil {
		return err
	}
	evaluated, err := t.evaluateIfDue()
	if err != nil {
		return err
	}
	t.summarize(evaluated)
	return nil
}

// teach counts a student's new steps, and updates it once it has enough.
func (t *Trainer) teach(index int, s *student) error {
	if !s.done() {
		before, progress := s.held, s.progress()
		s.countHeld()
		s.brain.Steps += int64(s.held - before)
		if s.held < s.learner.Appetite() && !s.done() {
			return nil
		}
		if err := s.learner.Update(s.rollouts, progress, s.Stats); err != nil {
			return err
		}
	}
	t.collector.Discard(index)
	s.held = 0
	return nil
}

func (s *student) countHeld() {
	s.held = 0
	for _, r := range s.rollouts {
		s.held += r.Steps
	}
}

func (t *Trainer) advanceLessons() error {
	t.changes = t.curriculum.Advance(t.changes[:0], t.standing)
	reset := false
	for _, change := range t.changes {
		reset = reset || change.Reset
		t.notify("step %d: %s moves on to lesson %d (%s)", t.Steps(), change.Parameter, change.Lesson, change.Name)
	}
	if reset {
		return t.collector.Restart()
	}
	return nil
}

func (t *Trainer) standing(behavior string) curriculum.Standing {
	for i, s := range t.students {
		if s.name == behavior {
			return curriculum.Standing{Progress: s.progress(), Rating: t.rating(i)}
		}
	}
	return curriculum.Standing{}
}

// rating returns a student's Elo rating, or NaN without self-play.
func (t *Trainer) rating(index int) float64 {
	if t.league == nil {
		return math.NaN()
	}
	return t.league.Rating(index)
}

func (t *Trainer) notify(format string, args ...any) {
	if t.options.OnNotice != nil {
		t.options.OnNotice(fmt.Sprintf(format, args...))
	}
}

// Slices trains to the end in many short pieces, and yields after each, so that
// a caller with one thread can draw in between. It yields an error at most once,
// as its last value. When the caller stops, the Advance under way is completed.
// Between pieces, call only Steps, Status and Model.
func (t *Trainer) Slices() iter.Seq[error] {
	return func(yield func(error) bool) {
		wanted := true
		t.pool.AfterTask = func() { wanted = wanted && yield(nil) }
		defer func() { t.pool.AfterTask = nil }()
		for wanted && !t.Done() {
			if err := t.Advance(); err != nil {
				if wanted {
					yield(err)
				}
				return
			}
		}
	}
}
