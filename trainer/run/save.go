package run

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"runtime/debug"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gymkhana/gymkhana/internal/rundir"
	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/internal/runs/keep"
	"github.com/gymkhana/gymkhana/trainer/internal/saved"
)

const (
	// saveEvery is the longest that a run goes without a checkpoint, if an update and a save are much shorter.
	saveEvery = 55 * time.Second
	// maxUnwritten is how many bytes of models may wait for the next checkpoint.
	// They wait because most of a run's early ones are soon displaced.
	maxUnwritten = 32 << 20
)

// saver is what a run knows of its saving.
type saver struct {
	fixed       checkpoint // the fields that do not change during a run
	checkpoints *checkpoints
	interval    int64 // the shortest checkpoint_interval
	few         int   // how many checkpoints stay

	// The step and the time of the last checkpoint.
	steps   int64
	time    time.Time
	scoreAt int64 // the step of the last evaluation that it holds
	budget  keep.Budget

	models    *keep.Models
	unwritten map[int64][]byte // model files, by step
	bestAt    int64            // the step of the best model in the folder
	// unsaved is why the last save left out a model or metrics. Unlike a checkpoint, those can wait for the next.
	unsaved  error
	toldSlow bool
}

// startSaving readies the saver of a trainer that is new or restored, whose folder keeps the given models.
func (r *run) startSaving(kept []keep.Model) {
	s := &r.saver
	s.interval = math.MaxInt64
	s.few = 2 // so that there is one to fall back on
	schedules := map[string]keep.Schedule{}
	for name := range r.trainer.StepsOf() {
		b := r.trainer.Config().Behaviors[name]
		schedules[name] = keep.Schedule{Interval: b.CheckpointInterval, Keep: b.KeepCheckpoints}
		s.interval = min(s.interval, b.CheckpointInterval)
		s.few = max(s.few, b.KeepCheckpoints)
	}
	s.models = keep.NewModels(kept, schedules, r.trainer.StepsOf())
	s.unwritten = map[int64][]byte{}
}

// offerModel takes a copy of the model as it is now, if the run is to keep that.
func (r *run) offerModel(stopping bool) {
	s := &r.saver
	steps := r.trainer.Steps()
	if !stopping && !s.models.MayWant(steps) {
		return
	}
	// The last evaluation may have changed the final model since it was first offered.
	final := stopping && r.trainer.Done()
	if !s.models.Offer(r.trainer.StepsOf(), stopping) && !final {
		return
	}
	file := r.trainer.Model().Encode()
	s.unwritten[steps] = file
	maps.DeleteFunc(s.unwritten, func(steps int64, _ []byte) bool { return !s.models.Has(steps) })
	if len(s.unwritten)*len(file) > maxUnwritten && s.budget.Allows(time.Now()) {
		start := time.Now()
		_ = r.writeKeptModels() // the next save tries again, and reports
		s.budget.Spend(start, time.Now())
	}
}

// hasNews reports whether the trainer has steps or an evaluation that the last checkpoint lacks.
func (s *saver) hasNews(status trainer.Status) bool {
	return status.Steps > s.steps || status.ScoreAt > s.scoreAt
}

func (r *run) saveIsDue(status trainer.Status, lastUpdate time.Duration) bool {
	s := &r.saver
	// Looking one update ahead means that a kill never costs more than the interval.
	bySteps := status.Steps+status.NextSteps-s.steps > s.interval
	if status.Evaluating { // which is soon over, or else the time counts
		bySteps = false
	}
	byTime := time.Since(s.time)+lastUpdate > saveEvery
	if !s.hasNews(status) || !bySteps && !byTime {
		return false
	}
	if s.budget.Allows(time.Now()) {
		return true
	}
	cost, apart := s.budget.Pace()
	if apart > saveEvery && !s.toldSlow {
		s.toldSlow = true
		r.notice("a save takes %v, so to leave time for training there is one every %v", cost.Round(time.Second), apart.Round(time.Second))
	}
	return false
}

func (r *run) saveOnTheWay() error {
	start := time.Now()
	wasWhole := r.saver.unsaved == nil
	if err := r.saveNewSteps(); err != nil {
		return err
	}
	r.saver.budget.Spend(start, time.Now())
	if r.saver.unsaved != nil && wasWhole {
		r.notice("%v\nThe checkpoint is saved and training goes on; each save tries again", r.saver.unsaved)
	}
	return nil
}

func (r *run) saveAtEnd() (err error) {
	if r.saver.hasNews(r.trainer.Status()) {
		err = r.saveNewSteps()
	} else if r.saver.unsaved != nil || len(r.saver.unwritten) > 0 {
		err = r.save()
	}
	if err == nil && r.saver.unsaved != nil {
		return fmt.Errorf("%w\n--resume writes the models again from the checkpoint", r.saver.unsaved)
	}
	return err
}

func (r *run) saveNewSteps() error {
	if err := r.save(); err != nil || r.OnCheckpoint == nil {
		return err
	}
	return r.OnCheckpoint(r.saver.steps)
}

// saveWithDescription is the first save of a new or resumed run. It adds the files that say what the run is.
func (r *run) saveWithDescription(store *checkpoints) error {
	start := time.Now()
	r.saver.checkpoints = store
	if err := r.save(); err != nil {
		return err
	}
	r.saver.budget.Spend(start, time.Now())
	return r.writeDescription(store.Folder)
}

// save writes what a checkpoint counts on, then the checkpoint, and then what a resume can write again from it.
// So a kill at any moment leaves a folder that is whole.
func (r *run) save() error {
	// Saving is nearly all that a run allocates. Handing that back at once keeps its memory low and level.
	defer debug.FreeOSMemory()
	s := &r.saver
	before := errors.Join(r.syncMetrics(), r.writeKeptModels())
	whole := s.fixed
	whole.State = saved.Of(r.trainer)
	whole.Models = s.models.Kept
	if err := s.checkpoints.save(&whole, r.trainer.Steps(), s.few); err != nil {
		return err
	}
	s.steps, s.time = r.trainer.Steps(), time.Now()
	s.scoreAt = whole.State.Judge.LastAt
	s.unsaved = errors.Join(before, r.writeBest(), s.checkpoints.Write(rundir.LastModel, r.trainer.Model().Encode()))
	for _, model := range rundir.Models(s.checkpoints.FS()) {
		if model.Steps < s.steps && !s.models.Has(model.Steps) {
			s.checkpoints.Discard(model.Name)
		}
	}
	return nil
}

// writeKeptModels writes its files side by side, so that a disk can sync them together.
func (r *run) writeKeptModels() error {
	s := &r.saver
	var group errgroup.Group
	group.SetLimit(16)
	for steps, file := range s.unwritten {
		group.Go(func() error { return s.checkpoints.Write(rundir.ModelName(steps), file) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	clear(s.unwritten)
	return nil
}

func (r *run) writeBest() error {
	best, at := r.trainer.BestModel(), r.trainer.Status().BestAt
	if best == nil || at == r.saver.bestAt {
		return nil
	}
	if err := r.saver.checkpoints.Write(rundir.BestModel, best); err != nil {
		return err
	}
	r.saver.bestAt = at
	return nil
}
