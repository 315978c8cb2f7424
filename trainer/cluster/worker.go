package cluster

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/gymkhana/gymkhana/internal/kernel"
	"github.com/gymkhana/gymkhana/trainer/internal/studies"
	"github.com/gymkhana/gymkhana/trainer/internal/studies/store"
)

const (
	heartbeatEvery = 3 * time.Second
	// openStudies is how many studies a worker remembers having checked.
	openStudies = 32
)

type workerCommand struct {
	Threads      uint16 `placeholder:"N" help:"Threads to use in all (default: all cores)."`
	TrialThreads uint16 `default:"1" help:"Threads for each trial."`
}

// activities does the two steps of a study.
type activities struct {
	*app
	store   store.Store
	threads int

	mutex   sync.Mutex
	runners map[string]*studies.Runner
}

func (c *workerCommand) Run(a *app) error {
	store, err := a.openStore()
	if err != nil {
		return err
	}
	server, err := a.dial()
	if err != nil {
		return err
	}
	defer server.Close()
	threads := cmp.Or(int(c.Threads), runtime.GOMAXPROCS(0))
	do := &activities{app: a, store: store, threads: min(max(int(c.TrialThreads), 1), threads), runners: map[string]*studies.Runner{}}
	fatal := make(chan error, 1)
	w := worker.New(server, a.Queue, worker.Options{
		MaxConcurrentActivityExecutionSize: threads / do.threads,
		MaxHeartbeatThrottleInterval:       heartbeatEvery,
		// A signal reaches the trials at once, and they get time to store a checkpoint.
		BackgroundActivityContext: a.ctx,
		WorkerStopTimeout:         time.Minute,
		// Trials keep every core busy, so the workflow may well wait a second for one.
		DeadlockDetectionTimeout: patience,
		OnFatalError:             func(err error) { fatal <- err },
	})
	w.RegisterWorkflowWithOptions(runStudy, workflow.RegisterOptions{Name: studyWorkflow})
	w.RegisterActivityWithOptions(do.next, activity.RegisterOptions{Name: nextActivity})
	w.RegisterActivityWithOptions(do.work, activity.RegisterOptions{Name: workActivity})
	if err := w.Start(); err != nil {
		return err
	}
	defer w.Stop()
	a.log.SetFlags(log.LstdFlags)
	a.log.Printf("working on the queue %s, %d at a time, with the %s kernels", a.Queue, threads/do.threads, kernel.Family())
	select {
	case <-a.ctx.Done():
		return nil
	case err := <-fatal:
		return err
	}
}

func (a *activities) next(ctx context.Context, o order) (round studies.Round, err error) {
	defer beat(ctx, new(atomic.Pointer[studies.Progress]))()
	runner, err := a.open(ctx, o)
	if err == nil {
		round, err = runner.Next(ctx)
	}
	return round, retry(err)
}

func (a *activities) work(ctx context.Context, t ticket) error {
	var progress atomic.Pointer[studies.Progress]
	defer beat(ctx, &progress)()
	runner, err := a.open(ctx, t.Order)
	if err != nil {
		return retry(err)
	}
	say := func(format string, args ...any) {
		a.log.Printf("%s, round %d: %s", t.Order.ID, t.Round, fmt.Sprintf(format, args...))
	}
	line, err := runner.Work(ctx, studies.Job{Round: t.Round, Task: t.Task, Threads: a.threads, OnProgress: func(p studies.Progress) {
		if progress.Swap(&p) == nil {
			say("%s starts from step %d", p.Trial, p.From)
		}
	}})
	if p := progress.Load(); err == nil {
		say("%s", line)
	} else if p != nil {
		say("%s stopped at step %d", p.Trial, p.Steps)
	}
	return retry(err)
}

// open returns the order's study, or refuses it if this program is not the one that it was submitted with.
func (a *activities) open(ctx context.Context, o order) (*studies.Runner, error) {
	if own := build(); own != "" && o.Build != "" && own != o.Build {
		return nil, fmt.Errorf("this worker is a different build (%s) from the one that submitted %s (%s)", own, o.ID, o.Build)
	}
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if runner := a.runners[o.ID]; runner != nil {
		return runner, nil
	}
	runner, err := studies.Open(ctx, a.store, o.ID, a.scenes)
	if len(a.runners) >= openStudies {
		clear(a.runners)
	}
	if err == nil {
		a.runners[o.ID] = runner
	}
	return runner, err
}

// beat tells the server that this worker lives, and how far it is, until stop is called.
// It goes by the clock, since one update or one evaluation may be long.
func beat(ctx context.Context, progress *atomic.Pointer[studies.Progress]) (stop func()) {
	ctx, stop = context.WithCancel(ctx)
	go func() {
		for ticks := time.Tick(time.Second); ; {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
				activity.RecordHeartbeat(ctx, progress.Load())
			}
		}
	}()
	return stop
}

// retry makes any error a failure of this attempt. Left as it is, the end of a context could cancel the task for good.
func retry(err error) error {
	if err == nil {
		return nil
	}
	return temporal.NewApplicationError(err.Error(), "")
}
