// Package run trains in a folder: it keeps checkpoints, models and metrics
// there, and resumes from them exactly. docs/reference/runs.md describes the folder.
package run

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"runtime/debug"
	"time"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/internal/kernel"
	"github.com/gymkhana/gymkhana/internal/rundir"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/evaluate"
	"github.com/gymkhana/gymkhana/trainer/internal/runs/metrics"
)

// saveEvery is the longest that a run goes without a checkpoint, if one update is shorter than that.
const saveEvery = 55 * time.Second

// Request describes a run. Only Scene is needed; the rest mirrors the flags of train.
type Request struct {
	Scene *scenes.Definition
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

	// RunID is a new one after the scene's name if empty or, with Resume, the scene's latest run.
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
}

// Outcome is what a run came to.
type Outcome struct {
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
	// Evaluation scores Model against Rival on fresh seeds. It is nil after an interruption, and before an episode has ended.
	Evaluation *evaluate.Result `json:"evaluation,omitempty"`
	Rival      string           `json:"rival,omitempty"`
}

// The reasons for which a run stops.
const (
	Finished    = "finished"
	OnTarget    = "target"
	OutOfTime   = "max-time"
	Interrupted = "interrupted"
)

// InputError is a mistake in what the user asked for, as against a failure on the way. Its field Err is the cause.
type InputError = fault.InputError

// run is one call of Train.
type run struct {
	Request
	folder  *folder
	trainer *trainer.Trainer
	saved   checkpoint // all but the state

	writers     map[string]*metrics.Writer
	writeErr    error
	lastRow     map[string]mark // of each behaviour's metrics
	lastSave    mark
	savedBestAt int64
}

// mark is a moment of the run.
type mark struct {
	steps int64
	time  time.Time
}

// Train runs until max_steps, the target, the time limit or the end of ctx,
// whichever comes first, and saves. Each of them waits for the update under way.
func Train(ctx context.Context, request Request) (*Outcome, error) {
	start := time.Now()
	r := &run{Request: request, writers: map[string]*metrics.Writer{}, lastRow: map[string]mark{}}
	defer r.close()
	if err := r.open(); err != nil {
		return nil, err
	}
	outcome := &Outcome{Dir: r.folder.path, ResumedFrom: r.trainer.Steps(), ObservationSize: r.trainer.ObservationSize(), Kernel: kernel.Family()}
	var err error
	if outcome.Stopped, err = r.loop(ctx, start); err != nil {
		return nil, fmt.Errorf("%w\nThe run is kept as it was at step %d, in %s", err, r.lastSave.steps, r.folder.path)
	}
	if err := r.conclude(outcome); err != nil {
		return nil, err
	}
	outcome.Seconds = time.Since(start).Seconds()
	outcome.StepsPerS = float64(outcome.Steps-outcome.ResumedFrom) / outcome.Seconds
	return outcome, nil
}

func (r *run) close() {
	for _, w := range r.writers {
		_ = w.Close() // all that counts was synced with the last checkpoint
	}
	if r.trainer != nil {
		r.trainer.Close()
	}
	if r.folder != nil {
		r.folder.unlock()
	}
}

func (r *run) notice(format string, args ...any) {
	if r.OnNotice != nil {
		r.OnNotice(fmt.Sprintf(format, args...))
	}
}

func (r *run) loop(ctx context.Context, start time.Time) (stopped string, err error) {
	interval, took := r.checkpointInterval(), time.Duration(0)
	for {
		status := r.trainer.Status()
		if r.OnProgress != nil {
			r.OnProgress(status)
		}
		switch {
		case r.Target != nil && status.BestScore >= *r.Target:
			stopped = OnTarget
		case r.trainer.Done():
			stopped = Finished
		case ctx.Err() != nil:
			stopped = Interrupted
		case r.MaxTime > 0 && time.Since(start) >= r.MaxTime:
			stopped = OutOfTime
		}
		// Looking one update ahead means that a kill never costs more than the interval.
		due := status.Steps+status.Appetite-r.lastSave.steps > interval || time.Since(r.lastSave.time)+took > saveEvery
		if status.Steps > r.lastSave.steps && (due || stopped != "") {
			if err = r.save(); err == nil && r.OnCheckpoint != nil {
				err = r.OnCheckpoint(status.Steps)
			}
		}
		if err != nil || stopped != "" {
			return stopped, err
		}
		before := time.Now()
		if err := errors.Join(r.trainer.Advance(), r.writeErr); err != nil {
			return "", err
		}
		took = time.Since(before)
	}
}

func (r *run) checkpointInterval() int64 {
	interval := int64(math.MaxInt64)
	for _, b := range r.trainer.Config().Behaviors {
		interval = min(interval, b.CheckpointInterval)
	}
	return interval
}

// save writes the metrics, the checkpoint and the models, in that order: a resume
// cuts the first back to the checkpoint, and writes the last again from it.
func (r *run) save() error {
	// Saving is nearly all that a run allocates. Handing that back at once keeps its memory low and level.
	defer debug.FreeOSMemory()
	for _, w := range r.writers {
		if err := w.Sync(); err != nil {
			return err
		}
	}
	keep := 2 // so that there is one to fall back on
	for _, b := range r.trainer.Config().Behaviors {
		keep = max(keep, b.KeepCheckpoints)
	}
	whole := r.saved
	whole.State = r.trainer.State()
	if err := r.folder.saveCheckpoint(&whole, r.trainer.Steps(), keep); err != nil {
		return err
	}
	r.lastSave = mark{r.trainer.Steps(), time.Now()}
	return r.saveModels()
}

func (r *run) saveModels() error {
	if best, at := r.trainer.BestModel(), r.trainer.Status().BestAt; best != nil && at != r.savedBestAt {
		if err := r.folder.write(rundir.BestModel, best); err != nil {
			return err
		}
		r.savedBestAt = at
	}
	return r.folder.write(rundir.LastModel, r.trainer.Model().Encode())
}

func (r *run) openMetrics() error {
	for behavior, steps := range r.trainer.StepsOf() {
		w, err := metrics.Open(filepath.Join(r.folder.path, behavior), steps)
		if err != nil {
			return err
		}
		r.writers[behavior], r.lastRow[behavior] = w, mark{steps, time.Now()}
		if steps == 0 {
			if err := w.Text("Hyperparameters", string(r.saved.Config)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *run) writeMetrics(behavior string, step int64, values map[string]float64) {
	last, now := r.lastRow[behavior], time.Now()
	if seconds := now.Sub(last.time).Seconds(); seconds > 0 {
		values["Run/Steps per Second"] = float64(step-last.steps) / seconds
	}
	r.lastRow[behavior] = mark{step, now}
	r.writeErr = errors.Join(r.writeErr, r.writers[behavior].Write(step, values))
}

// conclude scores the run's model once more, as the score that chose it is likely a lucky one.
func (r *run) conclude(o *Outcome) error {
	status := r.trainer.Status()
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
	if o.Stopped == Interrupted || tooEarly {
		if !math.IsNaN(status.Reward) {
			o.MeanReward = status.Reward
		}
		return nil
	}
	model, err := agents.LoadModel(o.Model)
	if err != nil {
		return err
	}
	if o.Evaluation, err = r.trainer.Evaluate(model); err != nil {
		return err
	}
	if o.MeanReward = o.Evaluation.MeanReward; o.Evaluation.Record != nil {
		o.Rival = r.trainer.Rival().Name
	}
	return nil
}
