package cluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"
	"golang.org/x/sync/semaphore"

	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/internal/studies"
	"github.com/gymkhana/gymkhana/trainer/internal/studies/stall"
	"github.com/gymkhana/gymkhana/trainer/internal/studies/store"
)

const (
	// A task with all but one of maxStrikes gets a worker to itself, so that it
	// is not blamed for the trial beside it. With all of them it is set aside.
	maxStrikes = 3
	// maxRefusals gives a larger worker the time of --silence to appear.
	maxRefusals = beatsPerSilence + 1
	// maxDoublings bounds the time that a task may go without progress, which doubles with each stall.
	maxDoublings = 5
	// openStudies is how many studies a worker remembers having checked.
	openStudies = 32
)

// activities does the two steps of a study.
type activities struct {
	*app
	server  client.Client
	store   store.Store
	threads int
	allowed allowed
	memory  *studies.Memory
	// slots is how many tasks the worker runs side by side.
	slots int64
	free  *semaphore.Weighted

	mutex   sync.Mutex
	runners map[string]*studies.Runner
}

// attempt is one try at an activity.
type attempt struct {
	*activities
	*heartbeat
	study submission
}

// guard runs a step on the study, and gives it up if it stalls.
func guard[T any](ctx context.Context, a attempt, step func(context.Context, *studies.Runner) (T, error)) (T, error) {
	limit := a.study.Silence << min(a.update(func(*report) {}).Stalls, maxDoublings)
	result, err := stall.Guard(ctx, limit, func(ctx context.Context) (none T, err error) {
		runner, err := a.open(ctx, a.study)
		if err != nil {
			return none, err
		}
		return step(ctx, runner)
	})
	switch {
	case errors.Is(err, store.ErrStalled):
		a.update(func(r *report) { r.Stalls++ })
	case errors.Is(err, stall.ErrStalled):
		a.update(func(r *report) {
			r.Stalls++
			r.Strikes++
		})
		err = fmt.Errorf("%w for %v; if its scene is in an endless loop, that holds a core until the worker is restarted", err, limit)
	}
	return result, err
}

func (a *activities) next(ctx context.Context, s submission) (studies.Round, error) {
	ctx, h := startHeartbeat(ctx, a.server, s.Silence, lastReport(ctx))
	round, err := guard(ctx, attempt{a, h, s}, func(ctx context.Context, runner *studies.Runner) (studies.Round, error) {
		return runner.Next(ctx)
	})
	h.end(err != nil)
	return round, forTemporal(err, s)
}

func (a *activities) work(ctx context.Context, t task) error {
	last := lastReport(ctx)
	slots := int64(1)
	if last.Strikes == maxStrikes-1 {
		slots = a.slots
	}
	if !a.free.TryAcquire(slots) {
		return forTemporal(errNotAlone, t.Study)
	}
	defer a.free.Release(slots)
	studies.RemoveAbandoned(os.TempDir())

	ctx, h := startHeartbeat(ctx, a.server, t.Study.Silence, last)
	this := attempt{a, h, t.Study}
	var err error
	if last.Strikes >= maxStrikes {
		err = this.setAside(ctx, t, fmt.Sprintf("%d workers in a row died or hung in it", maxStrikes))
	} else {
		err = this.train(ctx, t)
	}
	if tooLarge, ok := errors.AsType[*trainer.MemoryError](err); ok {
		err = this.refuse(ctx, t, tooLarge)
	}
	h.end(err != nil)
	return forTemporal(err, t.Study)
}

var errNotAlone = errors.New("a task that workers died in needs a worker to itself")

func (a attempt) say(t task, format string, args ...any) {
	a.log.Printf("%s, round %d: %s", t.Study.ID, t.Round, fmt.Sprintf(format, args...))
}

func (a attempt) train(ctx context.Context, t task) error {
	job := studies.Job{Round: t.Round, Task: t.Index, Threads: a.threads, Memory: a.memory}
	job.OnNotice = func(line string) { a.say(t, "%s", line) }
	job.OnCheckpoint = func() { a.update(func(r *report) { r.Strikes = 0 }) }
	job.OnProgress = func(p studies.Progress) {
		a.update(func(r *report) {
			if r.Progress == nil {
				a.say(t, "%s starts from step %d", p.Trial, p.From)
			}
			r.Progress = &p
		})
	}
	line, err := guard(ctx, a, func(ctx context.Context, runner *studies.Runner) (string, error) { return runner.Work(ctx, job) })
	progress := a.update(func(*report) {}).Progress
	if err == nil {
		a.say(t, "%s", line)
	} else if progress != nil {
		a.say(t, "%s stopped at step %d", progress.Trial, progress.Steps)
	}
	return err
}

// refuse hands back a task that this worker lacks the memory for, unless no other has it either.
func (a attempt) refuse(ctx context.Context, t task, tooLarge *trainer.MemoryError) error {
	workers, err := workersOf(ctx, a.activities.server, a.Queue)
	if err != nil {
		return tooLarge
	}
	most := a.memory.Limit()
	for _, identity := range workers {
		_, memory := splitIdentity(identity)
		most = max(most, memory)
	}
	refusals := a.update(func(r *report) {
		r.Refusals++
		if most >= tooLarge.Needed {
			r.Refusals = 0
		}
	}).Refusals
	if refusals < maxRefusals {
		return tooLarge
	}
	return a.setAside(ctx, t, fmt.Sprintf("it needs about %s of memory, and the largest worker has %s", humanize.Bytes(tooLarge.Needed), humanize.Bytes(most)))
}

func (a attempt) setAside(ctx context.Context, t task, reason string) error {
	line, err := guard(ctx, a, func(ctx context.Context, runner *studies.Runner) (string, error) {
		return runner.SetAside(ctx, t.Round, t.Index, reason)
	})
	if err == nil {
		a.say(t, "%s", line)
	}
	return err
}

// open returns a study, or refuses it if this program is not the one that it was submitted with.
func (a *activities) open(ctx context.Context, s submission) (*studies.Runner, error) {
	own := build()
	if own != "" && s.Build != "" && own != s.Build {
		return nil, fmt.Errorf("this worker is a different build (%s) from the one that submitted %s (%s)", own, s.ID, s.Build)
	}
	a.mutex.Lock()
	runner := a.runners[s.ID]
	a.mutex.Unlock()
	if runner != nil {
		return runner, nil
	}
	runner, err := studies.Open(ctx, a.store, s.ID, a.allowed.guard(a.finder)) // outside the lock, as it may hang
	if err != nil {
		return nil, err
	}
	for _, scene := range runner.Scenes() {
		if scene.Connect == nil {
			continue
		}
		if err := a.allowed.check(scene.Name, nil); err != nil { // now, so that its tasks are left to other workers
			return nil, err
		}
	}
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if len(a.runners) >= openStudies {
		clear(a.runners)
	}
	a.runners[s.ID] = runner
	return runner, nil
}

// forTemporal says whether and when a task is tried again. Left as it is, the end of a context could cancel it for good.
func forTemporal(err error, s submission) error {
	if err == nil {
		return nil
	}
	options := temporal.ApplicationErrorOptions{NonRetryable: errors.Is(err, studies.ErrCannotGoOn)}
	if errors.Is(err, errNotAlone) || errors.As(err, new(*trainer.MemoryError)) {
		// Nothing is wrong, so the server need not count it, and a worker's log need not show it.
		options.Category = temporal.ApplicationErrorCategoryBenign
		options.NextRetryDelay = max(s.Silence/beatsPerSilence, time.Second)
	}
	return temporal.NewApplicationErrorWithOptions(err.Error(), "", options)
}
