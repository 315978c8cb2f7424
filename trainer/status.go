package trainer

import (
	"math"

	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer/config"
)

// Status is where a run stands. Figures that it does not have yet are NaN.
type Status struct {
	Steps, MaxSteps, Updates int64
	// OpenEnded says that the run goes on while it improves, so that MaxSteps is only its limit.
	OpenEnded bool
	// NextSteps is about how many steps the next update takes.
	NextSteps int64
	// Reward is the mean of the first behaviour's recent training episodes, and Rating its Elo rating.
	Reward, Rating float64
	// Lesson and Lessons, both from 1, are those of the parameter that has most to go; 0 without a curriculum.
	Lesson, Lessons int
	// Score is that of the last evaluation, at step ScoreAt; BestScore and BestAt are the best's.
	Score, BestScore float64
	ScoreAt, BestAt  int64
	// Evaluating says that the next Advance goes on with an evaluation.
	Evaluating bool
	// Roles has each behaviour's own figures in a contest whose teams have different roles, and is otherwise nil.
	Roles []Role
}

// Role is where one behaviour of a contest stands.
type Role struct {
	Behavior string
	// Score is the share of its episodes that it won in the last evaluation.
	Reward, Rating, Score float64
}

// Status returns where the run stands.
func (t *Trainer) Status() Status {
	e := &t.evaluations
	status := Status{
		Steps: t.Steps(), MaxSteps: t.maxSteps(), Reward: t.trainees[0].recentReward(), Rating: t.rating(0),
		Score: e.Last, ScoreAt: e.LastAt, BestScore: e.Best, BestAt: e.BestAt, Evaluating: e.Pending,
	}
	status.OpenEnded = t.openEnded() && t.plateau.To == 0
	if t.openEnded() && t.plateau.To > 0 {
		status.MaxSteps = t.plateau.To
	}
	if e.BestModel == nil {
		status.Score, status.BestScore = math.NaN(), math.NaN()
	}
	for i, b := range t.trainees {
		status.Updates += b.learner.Updates()
		status.NextSteps += int64(b.plan.RolloutSteps + t.options.Config.Run.Copies)
		if t.asymmetric {
			status.Roles = append(status.Roles, t.role(i))
		}
	}
	for _, p := range t.options.Config.Parameters {
		lesson := t.curriculum.Lessons[p.Name] + 1
		if len(p.Lessons) > 1 && len(p.Lessons)-lesson >= status.Lessons-status.Lesson {
			status.Lesson, status.Lessons = lesson, len(p.Lessons)
		}
	}
	return status
}

func (t *Trainer) role(index int) Role {
	b := t.trainees[index]
	role := Role{Behavior: b.name, Reward: b.recentReward(), Rating: t.rating(index), Score: math.NaN()}
	if t.evaluations.BestModel != nil {
		role.Score, _ = t.lastScore(b)
	}
	return role
}

func (b *trainee) recentReward() float64 { return b.Recent.Sum / b.Recent.Count }

func (t *Trainer) maxSteps() (steps int64) {
	for _, b := range t.trainees {
		steps += b.settings.MaxSteps
	}
	return steps
}

// StepsOf returns how many decisions each behaviour that learns has learnt from.
func (t *Trainer) StepsOf() map[string]int64 {
	steps := map[string]int64{}
	for _, b := range t.trainees {
		steps[b.name] = b.brain.Steps
	}
	return steps
}

// ObservationSize returns that of the first behaviour that learns.
func (t *Trainer) ObservationSize() int { return t.trainees[0].brain.Layout.ObservationSize() }

// Config returns the run's settings, with the number of copies settled.
func (t *Trainer) Config() *config.Config { return t.options.Config }

// Scene returns the scene with the run's fixed parameters.
func (t *Trainer) Scene() *scenes.Definition { return t.scene }
