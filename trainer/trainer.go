// Package trainer teaches the agents of a scene, with no files at all:
//
//	t, err := trainer.New(trainer.Options{Scene: cartpole.Definition, Seed: 1})
//	if err != nil {
//		log.Fatal(err)
//	}
//	defer t.Close()
//	for !t.Done() {
//		if err := t.Advance(); err != nil {
//			log.Fatal(err)
//		}
//	}
//	model := t.Model()
//
// A [Trainer] is the core of a run: each Advance collects experience, updates
// the learners, and sees to self-play, lessons and evaluation. It writes no
// files and takes no signals, so it also runs in a browser. Package run adds a
// folder with checkpoints and metrics, and package cli the command line.
//
// A run is a function of its scene, config and seed, whatever the number of threads.
package trainer

import (
	"fmt"
	"iter"
	"math"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/parallel"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/curriculum"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/plan"
	"github.com/gymkhana/gymkhana/trainer/internal/plateau"
	"github.com/gymkhana/gymkhana/trainer/internal/rewards/imitate"
	"github.com/gymkhana/gymkhana/trainer/internal/saved"
	"github.com/gymkhana/gymkhana/trainer/internal/selfplay"
)

// leastIdle is how many decisions others make before a behaviour that is never asked for one is given up on.
const leastIdle = 1_000_000

// Trainer is one run in progress. One goroutine calls its methods.
type Trainer struct {
	options    Options
	scene      *scenes.Definition // with the run's fixed parameters
	game       *env.Env
	pool       *parallel.Pool
	demos      imitate.Library
	trainees   []*trainee
	collector  *collect.Collector
	selfPlay   *selfplay.Opponents // nil without self-play
	curriculum *curriculum.Curriculum
	teams      []int  // that learn, in turn, or just collect.Everyone
	asymmetric bool   // whether the teams have different roles
	configText string // as a model holds it, once one was made
	statTags   []string
	intact     bool

	evaluationScene *scenes.Definition
	plateau         plateau.Watch
	evaluations     saved.Evaluations
	evaluation      *evaluation // the one under way, or nil

	// Memory that each Advance reuses.
	wanted        []int
	returns, wins []float64
	changes       []curriculum.Change
}

// trainee is one behaviour that learns.
type trainee struct {
	saved.Progress
	name     string
	layout   *agents.Layout
	settings config.Behavior
	plan     *plan.Plan
	learner  learn.Learner
	brain    brains.Brain
	rollouts []*collect.Rollout
	held     int // steps in the rollouts
}

func (b *trainee) done() bool        { return b.brain.Steps >= b.settings.MaxSteps }
func (b *trainee) progress() float64 { return float64(b.brain.Steps) / float64(b.settings.MaxSteps) }

// Close frees the trainer's threads and copies.
func (t *Trainer) Close() {
	if t.evaluation != nil {
		t.evaluation.session.Close()
	}
	if t.collector != nil {
		t.collector.Close()
	}
	t.pool.Close()
}

// Done reports whether every behaviour has reached its max_steps or the run has stopped improving, and the model has had its last evaluation.
func (t *Trainer) Done() bool { return t.trained() && !t.evaluations.Pending }

func (t *Trainer) trained() bool {
	if t.cooled() {
		return true
	}
	for _, b := range t.trainees {
		if !b.done() && !t.neverAsked(b) {
			return false
		}
	}
	return true
}

// neverAsked reports whether a behaviour has gone without a step for as long as all have trained.
func (t *Trainer) neverAsked(b *trainee) bool { return b.Idle >= max(t.Steps(), leastIdle) }

// Steps returns how many decisions have been learnt from, in all behaviours.
func (t *Trainer) Steps() (steps int64) {
	for _, b := range t.trainees {
		steps += b.brain.Steps
	}
	return steps
}

// Advance collects one buffer of experience and learns from it or, if an
// evaluation is due, plays a moment of that. After an error the trainer is of no more use.
func (t *Trainer) Advance() error {
	switch {
	case t.evaluations.Pending:
		err := t.advanceEvaluation()
		t.intact = err != nil && t.game.Remote
		return err
	case t.trained():
		return nil
	}
	if err := t.collect(); err != nil {
		return err
	}
	for i, b := range t.trainees {
		t.tally(i, b)
		if err := t.update(i, b); err != nil {
			return fmt.Errorf("behaviour %s, step %d: %w", b.name, b.brain.Steps, err)
		}
	}
	if t.selfPlay != nil {
		t.selfPlay.Update()
	}
	if err := t.advanceLessons(); err != nil {
		return err
	}
	t.coolNearLimit()
	if t.trained() {
		t.reportNeverAsked()
	}
	t.evaluations.Pending = t.evaluationDue()
	if !t.evaluations.Pending {
		t.summarize(false)
	}
	return nil
}

func (t *Trainer) collect() error {
	for i, b := range t.trainees {
		t.wanted[i] = 0
		if !b.done() {
			missing := max(b.plan.RolloutSteps-b.held, 1)
			t.wanted[i] = int(min(int64(missing), b.settings.MaxSteps-b.brain.Steps))
		}
	}
	err := t.collector.Collect(t.wanted)
	if err != nil && t.game.Remote {
		// Another process has failed. What was learnt is sound, and a resume goes on in new episodes.
		t.intact = t.collector.Restart() == nil
		for i := range t.trainees {
			t.collector.Discard(i)
		}
	}
	return err
}

// Intact reports whether the error of an Advance was another process's, so that the run can still be saved.
func (t *Trainer) Intact() bool { return t.intact }

// update counts a behaviour's new steps, and learns from them once there are enough.
func (t *Trainer) update(index int, b *trainee) error {
	if !b.done() {
		before, progress := b.held, t.scheduleProgress(b)
		b.countHeld()
		b.brain.Steps += int64(b.held - before)
		for _, g := range t.collector.Groups {
			b.Idle += int64(g.Decisions)
		}
		if b.held > before {
			b.Idle = 0
		}
		if b.held < b.plan.RolloutSteps && !b.done() {
			return nil
		}
		if err := b.learner.Update(b.rollouts, progress, b.Stats); err != nil {
			return err
		}
		b.average(b.held)
	}
	t.collector.Discard(index)
	b.held = 0
	return nil
}

func (b *trainee) countHeld() {
	b.held = 0
	for _, r := range b.rollouts {
		b.held += r.Steps
	}
}

func (t *Trainer) reportNeverAsked() {
	for _, b := range t.trainees {
		if !b.done() && t.neverAsked(b) {
			t.notify("behaviour %s stays at step %d, since it was not asked to decide while others decided %d times; with OnDemand, call RequestDecision",
				b.name, b.brain.Steps, b.Idle)
		}
	}
}

func (t *Trainer) advanceLessons() error {
	t.changes = t.curriculum.Advance(t.changes[:0], t.standing)
	reset := false
	for _, change := range t.changes {
		reset = reset || change.Reset
		t.plateau.Forget(t.Steps())
		t.notify("step %d: %s moves on to lesson %d (%s)", t.Steps(), change.Parameter, change.Lesson, change.Name)
	}
	if reset {
		return t.collector.Restart()
	}
	return nil
}

func (t *Trainer) standing(behavior string) curriculum.Standing {
	for i, b := range t.trainees {
		if b.name == behavior {
			return curriculum.Standing{Progress: b.progress(), Rating: t.rating(i)}
		}
	}
	return curriculum.Standing{}
}

// rating returns a behaviour's Elo rating, or NaN without self-play.
func (t *Trainer) rating(index int) float64 {
	if t.selfPlay == nil {
		return math.NaN()
	}
	return t.selfPlay.Rating(index)
}

func (t *Trainer) notify(format string, args ...any) {
	if t.options.OnNotice != nil {
		t.options.OnNotice(fmt.Sprintf(format, args...))
	}
}

// Slices trains to the end in many short pieces, and yields after each, so that
// a caller with one thread can draw in between. No other thread works meanwhile,
// and the weights are those of a whole step. It yields an error at most once, as
// its last value. When the caller stops, the Advance under way is completed.
// Between pieces, call only Steps, Status and Model.
func (t *Trainer) Slices() iter.Seq[error] {
	return func(yield func(error) bool) {
		wanted := true
		pause := func() { wanted = wanted && yield(nil) }
		t.pool.AfterRun = pause
		defer func() { t.pool.AfterRun = t.options.OnBusy }()
		for wanted && !t.Done() {
			if err := t.Advance(); err != nil {
				if wanted {
					yield(err)
				}
				return
			}
			pause()
		}
	}
}
