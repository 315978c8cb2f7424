// Package training trains a player beside the screen, so that people can watch it learn.
// A [Trainer] does the work, in a goroutine or a Web Worker, and a [Run] is what the screen knows of it.
package training

import (
	"context"
	"runtime"
	"slices"
	"time"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/evaluate"
	"github.com/gymkhana/gymkhana/trainer/matchup"
)

const (
	// evaluations is how many a run has at least. They come more often at its start.
	evaluations = 24
	// An evaluation plays a decision for every few steps that were trained since the last, within these bounds.
	stepsPerDecision = 3
	leastDecisions   = 4000
	leastEpisodes    = 4
	mostEpisodes     = 200
	// leastPoints is for contests, where an episode says no more than won or lost.
	leastPoints = 16
	// reportEvery is the longest wait for news between evaluations.
	reportEvery = time.Second
)

// Job says what to train. It can be sent as JSON.
type Job struct {
	Scene string
	// Sets are parameters of the scene, each KEY=VALUE.
	Sets []string
	Seed uint64
}

// Report is where a run stands.
type Report struct {
	Steps, MaxSteps int64
	// Lesson and Lessons are the curriculum's, from 1, or 0 without one.
	Lesson, Lessons int
	// SecondsLeft is an estimate from the speed so far, or 0 before there is one.
	SecondsLeft float64
	Done        bool

	// Model is the file of the player who has just been evaluated, or nil. Score is how it did.
	Model []byte `json:"-"`
	Score float64
	// Rival names who a contest is scored against, as the share of points won. Other scenes are scored by mean reward.
	Rival string
	// Random and Shipped are the scores of random play, and of the scene's best model if it has one.
	Random  float64
	Shipped *float64
}

// Trainer carries out a job and reports on it, first with the untrained model.
// It goes on only when report returns, and stops when ctx is done.
type Trainer func(ctx context.Context, job Job, report func(Report)) error

// Here returns the Trainer that works in the calling goroutine.
func Here(all []*scenes.Definition) Trainer {
	return func(ctx context.Context, job Job, report func(Report)) (err error) {
		defer func() {
			if r := recover(); r != nil {
				err = fault.Panicked(r)
			}
		}()
		s, err := newSession(all, job)
		if err != nil {
			return err
		}
		defer s.trainer.Close()
		return s.run(ctx, report)
	}
}

// session is one job in progress.
type session struct {
	trainer *trainer.Trainer
	seed    uint64
	report  Report
	busy    time.Duration // spent on training and its evaluations
}

func newSession(all []*scenes.Definition, job Job) (*session, error) {
	scene, err := scenes.Find(all, job.Scene)
	if err != nil {
		return nil, err
	}
	scene, err = matchup.Arrange(scene, nil, job.Sets)
	if err != nil {
		return nil, err
	}
	preset, err := trainer.Preset(scene, trainer.DefaultPreset)
	if err != nil {
		return nil, err
	}
	// The session evaluates for itself, and more often than a preset asks.
	sets := slices.Concat([]string{"run.evaluation.interval=1e12", "run.evaluation.episodes=1"}, scene.Guide.Learning, job.Sets)
	settings, err := trainer.LoadConfig(scene, config.Sources{Config: preset, Sets: sets})
	if err != nil {
		return nil, err
	}
	threads := max(runtime.GOMAXPROCS(0)-1, 1) // one core is the screen's
	t, err := trainer.New(trainer.Options{Scene: scene, Config: settings, Seed: job.Seed, Threads: threads})
	return &session{trainer: t, seed: job.Seed}, err
}

func (s *session) run(ctx context.Context, report func(Report)) error {
	if err := s.measureScale(); err != nil {
		return err
	}
	var evaluatedAt, dueAt int64
	for ctx.Err() == nil && !s.report.Done {
		start := time.Now()
		for s.trainer.Steps() < dueAt && !s.trainer.Done() && time.Since(start) < reportEvery {
			if err := s.trainer.Advance(); err != nil {
				return err
			}
		}
		status, r := s.trainer.Status(), &s.report
		r.Steps, r.MaxSteps, r.Done = status.Steps, status.MaxSteps, s.trainer.Done()
		r.Lesson, r.Lessons = status.Lesson, status.Lessons
		r.Model = nil
		if r.Steps >= dueAt || r.Done {
			if err := s.evaluateLearner((r.Steps - evaluatedAt) / stepsPerDecision); err != nil {
				return err
			}
			evaluatedAt = r.Steps
			dueAt = r.Steps + max(min(r.MaxSteps/evaluations, max(r.Steps/3, 20_000)), 1)
		}
		if r.Steps > 0 {
			s.busy += time.Since(start)
			r.SecondsLeft = s.busy.Seconds() * float64(max(r.MaxSteps-r.Steps, 0)) / float64(r.Steps)
		}
		report(*r)
	}
	return nil
}

// measureScale scores the players that the learner's curve runs between.
func (s *session) measureScale() (err error) {
	s.report.Random, err = s.score(agents.Player{Name: "random"}, 2*leastDecisions)
	if err != nil || !slices.Contains(s.trainer.Scene().Models(), "best") {
		return err
	}
	model, err := s.trainer.Scene().Model("best")
	if err != nil {
		return err
	}
	// With other fixed parameters the shipped model may not fit, and then the scale is open at the top.
	if score, err := s.score(agents.Player{Name: "best", Model: model}, 3*leastDecisions); err == nil {
		s.report.Shipped = &score
	}
	return nil
}

func (s *session) evaluateLearner(decisions int64) (err error) {
	model := s.trainer.Model()
	s.report.Model = model.Encode()
	s.report.Score, err = s.score(agents.Player{Name: "the learner", Model: model}, max(decisions, leastDecisions))
	return err
}

// score plays whole episodes for about so many decisions, under the rules that are played on screen.
func (s *session) score(player agents.Player, decisions int64) (float64, error) {
	job := evaluate.Job{Scene: s.trainer.Scene(), Player: player, Rival: s.trainer.Rival(), Episodes: leastEpisodes}
	var sum float64
	var episodes, played int64
	for job.Episodes > 0 && episodes < mostEpisodes {
		job.Seed = geom.Mix(s.seed, uint64(episodes))
		result, err := job.Play()
		if err != nil {
			return 0, err
		}
		sum += result.Score() * float64(job.Episodes)
		episodes += int64(job.Episodes)
		played += max(result.Decisions, 1)
		// A few short episodes say little about the length of the next, so the batches grow by steps.
		job.Episodes = int(min((decisions-played)*episodes/played, 6*episodes, mostEpisodes-episodes))
		if result.Record != nil {
			s.report.Rival = job.Rival.Name
			job.Episodes = max(job.Episodes, leastPoints-int(episodes))
		}
	}
	return sum / float64(episodes), nil
}
