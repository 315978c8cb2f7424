// Package run trains in a folder: it keeps checkpoints, models and metrics
// there, and resumes from them exactly.
//
//	outcome, err := run.Train(context.Background(), run.Request{Scene: cartpole.Definition})
//	if err != nil {
//		log.Fatal(err)
//	}
//	fmt.Println(outcome.Model, outcome.MeanReward)
//
// docs/reference/runs.md describes the folder.
package run

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"time"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/internal/kernel"
	"github.com/gymkhana/gymkhana/internal/rundir"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/evaluate"
	"github.com/gymkhana/gymkhana/trainer/internal/runs/folder"
)

// Request describes a run. Only Scene is needed; the rest mirrors the flags of train.
type Request struct {
	Scene *scenes.Definition
	// EvaluationLevel, unless empty, is the text to use in place of the file at run.evaluation.level.
	EvaluationLevel string
	// Scenes are those whose shipped models a player's name may refer to.
	Scenes []*scenes.Definition
	// Players gives names a meaning that comes before any other.
	Players map[string]agents.Player
	// Demos holds, by demo_path, demonstration files to use in place of those paths.
	Demos map[string][]byte
	// Opponents are those of [trainer.Options]. They are not saved: give them again with Resume.
	Opponents []agents.Player
	// Sources without a Config means the scene's preset or, with Resume, the run's own config.
	Sources config.Sources
	// Seed is the config's if nil, and otherwise 1.
	Seed    *uint64
	Threads int
	// MemoryLimit refuses a run that would need more bytes. It is the machine's if zero.
	MemoryLimit uint64

	// RunID is a new one after the scene's name if empty or, with Resume, the scene's
	// latest run that the rest of the request describes.
	RunID string
	// ResultsDir is "results" if empty.
	ResultsDir     string
	InitializeFrom string
	Resume, Force  bool

	// MaxTime and Target stop the run early, unless zero or nil.
	MaxTime time.Duration
	Target  *float64

	// OnNotice gets lines for the user, and OnProgress a call at the start and after each update.
	OnNotice   func(line string)
	OnProgress func(trainer.Status)
	// OnCheckpoint is called after each save of new steps, while the folder is at rest. An error ends the run.
	OnCheckpoint func(steps int64) error
	// OnBusy is that of [trainer.Options].
	OnBusy func()
}

// Outcome is what a run came to.
type Outcome struct {
	// Dir is where the run's folder is at the end, even if it was moved on the way.
	Dir string `json:"dir"`
	// Stopped is one of the reasons below.
	Stopped     string  `json:"stopped"`
	Steps       int64   `json:"steps"`
	Updates     int64   `json:"updates"`
	ResumedFrom int64   `json:"resumed_from"`
	Seconds     float64 `json:"seconds"`
	StepsPerS   float64 `json:"steps_per_s"`
	// MeanReward is that of Evaluation or, without one, of the recent training episodes.
	MeanReward      float64 `json:"mean_reward"`
	ObservationSize int     `json:"observation_size"`
	Kernel          string  `json:"kernel"`
	// Model is the path of the best model evaluated, or else the last; ModelSteps is its age.
	Model      string `json:"model"`
	ModelSteps int64  `json:"model_steps"`
	LastModel  string `json:"last_model"`
	// Evaluation scores Model against Rival on fresh seeds. It is nil after an interruption, before an episode has ended,
	// and if it would have gone far past MaxTime.
	Evaluation *evaluate.Result `json:"evaluation,omitempty"`
	Rival      string           `json:"rival,omitempty"`
	// Diagnosis has a line for each thing that went wrong in learning, with the likeliest cause and what to try.
	Diagnosis []string `json:"diagnosis,omitempty"`
}

// The reasons for which a run stops.
const (
	Finished    = "finished"
	OnTarget    = "target"
	OutOfTime   = "max-time"
	Interrupted = "interrupted"
)

// leastOvertime is how far the last evaluation may go past MaxTime, or a twentieth of that if it is more.
const leastOvertime = 2 * time.Second

// IsBadInput reports whether an error is a mistake in what was asked for, as against a failure on the way.
func IsBadInput(err error) bool { return fault.IsInput(err) }

// run is one call of Train.
type run struct {
	Request
	trainer *trainer.Trainer
	folder  *folder.Folder
	info    rundir.Info
	saver   saver
	metrics map[string]*behaviorMetrics
}

// Train runs until max_steps, the target, the time limit or the end of ctx,
// whichever comes first, and saves. Each of them waits for the update under way.
func Train(ctx context.Context, request Request) (*Outcome, error) {
	start := time.Now()
	r := &run{Request: request, metrics: map[string]*behaviorMetrics{}}
	defer r.close()
	if err := r.open(); err != nil {
		return nil, err
	}
	outcome := &Outcome{ResumedFrom: r.trainer.Steps(), ObservationSize: r.trainer.ObservationSize(), Kernel: kernel.Family()}
	stopped, err := r.loop(ctx, start)
	if err == nil {
		outcome.Stopped = stopped
		err = r.conclude(ctx, outcome, time.Since(start))
	}
	if err != nil {
		return nil, r.withWhatIsKept(err)
	}
	outcome.Seconds = time.Since(start).Seconds()
	outcome.StepsPerS = float64(outcome.Steps-outcome.ResumedFrom) / outcome.Seconds
	return outcome, nil
}

func (r *run) withWhatIsKept(err error) error {
	path, found := r.folder.Locate()
	if !found && errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%w\n%s was removed, or moved to another disk, while the run was in it", err, path)
	}
	return fmt.Errorf("%w\nThe run is kept as it was at step %d, in %s", err, r.saver.steps, path)
}

func (r *run) close() {
	for _, m := range r.metrics {
		m.Close()
	}
	if r.trainer != nil {
		r.trainer.Close()
	}
	if r.folder != nil {
		r.folder.Close()
	}
}

func (r *run) notice(format string, args ...any) {
	if r.OnNotice != nil {
		r.OnNotice(fmt.Sprintf(format, args...))
	}
}

// loop trains and saves until there is a reason to stop, which it returns.
func (r *run) loop(ctx context.Context, start time.Time) (stopped string, err error) {
	var lastUpdate time.Duration
	for {
		status := r.trainer.Status()
		if r.OnProgress != nil {
			r.OnProgress(status)
		}
		stopped = r.reasonToStop(ctx, status, time.Since(start))
		r.offerModel(stopped != "")
		if stopped != "" {
			return stopped, r.saveAtEnd()
		}
		if r.saveIsDue(status, lastUpdate) {
			if err := r.saveOnTheWay(); err != nil {
				return "", err
			}
		}
		before := time.Now()
		if err := r.trainer.Advance(); err != nil {
			if r.trainer.Intact() {
				err = errors.Join(err, r.saveAtEnd())
			}
			return "", err
		}
		lastUpdate = time.Since(before)
	}
}

func (r *run) reasonToStop(ctx context.Context, status trainer.Status, elapsed time.Duration) string {
	switch {
	case r.Target != nil && status.BestScore >= *r.Target:
		return OnTarget
	case r.trainer.Done():
		return Finished
	case ctx.Err() != nil:
		return Interrupted
	case r.MaxTime > 0 && elapsed >= r.MaxTime:
		return OutOfTime
	}
	return ""
}

// conclude scores the run's model once more, as the score that chose it is likely a lucky one.
func (r *run) conclude(ctx context.Context, o *Outcome, elapsed time.Duration) error {
	status := r.trainer.Status()
	o.Dir = r.folder.Path()
	o.Steps, o.Updates = status.Steps, status.Updates
	o.LastModel = filepath.Join(o.Dir, rundir.LastModel)
	o.Model, o.ModelSteps = o.LastModel, status.Steps
	if r.trainer.BestModel() != nil {
		o.Model, o.ModelSteps = filepath.Join(o.Dir, rundir.BestModel), status.BestAt
	}
	tooEarly := o.Stopped != Interrupted && r.trainer.TooEarlyToEvaluate()
	if tooEarly {
		r.notice("training finished no episode, so the model was not evaluated; train eval scores it")
	}
	if !math.IsNaN(status.Reward) {
		o.MeanReward = status.Reward
	}
	if o.Stopped == Interrupted || tooEarly {
		return nil
	}
	file := r.trainer.BestModel()
	if file == nil {
		file = r.trainer.Model().Encode()
	}
	model, err := agents.DecodeModel(file)
	if err != nil {
		return err
	}
	if r.MaxTime > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, max(r.MaxTime-elapsed, r.MaxTime/20, leastOvertime))
		defer cancel()
	}
	o.Evaluation, err = r.trainer.Job(model).PlayContext(ctx)
	if err != nil && ctx.Err() != nil {
		r.notice("the run is saved, but was stopped before its model had its last evaluation; train eval scores it")
		return nil
	}
	if err != nil {
		return err
	}
	o.MeanReward = o.Evaluation.MeanReward
	if o.Evaluation.Record != nil {
		o.Rival = r.trainer.Rival().Name
	}
	if o.Stopped == OnTarget {
		return nil
	}
	o.Diagnosis, err = r.trainer.Diagnose(ctx, o.Evaluation)
	if ctx.Err() != nil {
		return nil
	}
	return err
}
