package cluster

import (
	"cmp"
	"fmt"
	"log"
	"math"
	"os"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"
	"golang.org/x/sync/semaphore"

	"github.com/gymkhana/gymkhana/internal/kernel"
	"github.com/gymkhana/gymkhana/trainer/internal/studies"
)

type workerCommand struct {
	Threads      uint16        `placeholder:"N" help:"Threads to use in all (default: all cores)."`
	TrialThreads uint16        `default:"1" help:"Threads for each trial."`
	Memory       studies.Bytes `placeholder:"8GB" help:"Memory for all trials together (default: the machine's)."`
	Allow        []string      `placeholder:"MODULE" help:"A Python module that studies may import, with those inside it. May be repeated."`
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
	trialThreads := min(max(int(c.TrialThreads), 1), threads)
	a.python.Hosts = threads
	slots := threads / trialThreads
	do := &activities{
		app: a, server: server, store: store, runners: map[string]*studies.Runner{},
		threads: trialThreads, allowed: c.Allow, memory: studies.NewMemory(uint64(c.Memory)),
		slots: int64(slots), free: semaphore.NewWeighted(int64(slots)),
	}
	studies.RemoveAbandoned(os.TempDir())
	fatal := make(chan error, 1)
	w := worker.New(server, a.Queue, worker.Options{
		Identity:                           identity(do.memory.Limit()),
		MaxConcurrentActivityExecutionSize: slots,
		// A signal reaches the trials at once, and they get time to store a checkpoint.
		BackgroundActivityContext: a.ctx,
		WorkerStopTimeout:         time.Minute,
		// Trials keep every core busy, so the workflow may well wait a second for one.
		DeadlockDetectionTimeout: serverTimeout,
		OnFatalError:             func(err error) { fatal <- err },
	})
	w.RegisterWorkflowWithOptions(runStudy, workflow.RegisterOptions{Name: studyWorkflow})
	w.RegisterActivityWithOptions(do.next, activity.RegisterOptions{Name: nextActivity})
	w.RegisterActivityWithOptions(do.work, activity.RegisterOptions{Name: workActivity})
	a.log.SetFlags(log.LstdFlags)
	if err := w.Start(); err != nil {
		return err
	}
	defer w.Stop()
	a.log.Printf("working on the queue %s, %d at a time within %s, with the %s kernels", a.Queue, slots, humanize.Bytes(do.memory.Limit()), kernel.Family())
	select {
	case <-a.ctx.Done():
		return nil
	case err := <-fatal:
		return err
	}
}

// The server lists the identities of a queue's workers, so each tells the others its memory there.
const memoryMark = " memory="

func identity(memory uint64) string {
	host, _ := os.Hostname() // it only helps the user to tell workers apart
	return fmt.Sprintf("%d@%s%s%d", os.Getpid(), host, memoryMark, memory)
}

// splitIdentity undoes identity. A worker that does not tell its memory may have any.
func splitIdentity(identity string) (name string, memory uint64) {
	name, number, _ := strings.Cut(identity, memoryMark)
	memory, err := strconv.ParseUint(number, 10, 64)
	if err != nil {
		return name, math.MaxUint64
	}
	return name, memory
}
