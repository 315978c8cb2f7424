package cluster

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"

	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/trainer/internal/studies"
)

const (
	// lookEvery is how often a waiting submit asks how the study is going.
	lookEvery = 5 * time.Second
	// minSilence leaves a heartbeat two seconds to arrive.
	minSilence = 6 * time.Second
)

type submitCommand struct {
	Study string `arg:"" help:"The study's file, or a scene, for a search of its settings."`
	studies.Overrides
	Wait       bool          `help:"Wait for the end, and fetch the results."`
	ResultsDir string        `placeholder:"DIR" help:"Where --wait puts the results (default: results)."`
	Silence    time.Duration `default:"30s" help:"How long a task may go unheard, or without progress, before it goes to another worker."`
}

func (c *submitCommand) Run(a *app) error {
	if c.Silence < minSilence || c.Silence > 24*time.Hour {
		return fault.Inputf("--silence must be from %v to 24h", minSilence)
	}
	s, err := studies.Load(c.Study, a.finder, c.Overrides)
	if err != nil {
		return err
	}
	store, err := a.openStore()
	if err != nil {
		return err
	}
	server, err := a.dial()
	if err != nil {
		return err
	}
	defer server.Close()
	if err := s.Submit(a.ctx, store); err != nil {
		return fmt.Errorf("cannot write to the store %s: %w", a.Store, err)
	}
	runner, err := studies.Open(a.ctx, store, s.ID(), a.finder)
	if err != nil {
		return err
	}
	round, err := runner.Resume(a.ctx, func(line string) { a.log.Println(line) })
	if err == nil && len(round.Open) > 0 { // the results of one that is over need no worker
		err = c.run(a, server, submission{s.ID(), build(), c.Silence})
	}
	if err == nil && !c.Wait || errors.Is(err, errDetached) {
		return a.print(map[string]string{"id": s.ID()}, func(w io.Writer) {
			fmt.Fprintf(w, "%s is on the cluster. See cluster status; the same command with --wait fetches its results.\n", s.ID())
		})
	}
	if err != nil {
		return err
	}
	dir, err := s.Dir(c.ResultsDir)
	if err != nil {
		return err
	}
	summary, err := runner.Conclude(a.ctx, dir)
	if err != nil {
		return err
	}
	return a.print(summary, summary.Print)
}

var errDetached = errors.New("stopped waiting")

// busyTries is how often a call is made to a server that does not answer in time. The SDK gives each ten seconds.
const busyTries = 6

func whileBusy[T any](ctx context.Context, call func() (T, error)) (result T, err error) {
	for range busyTries {
		result, err = call()
		late := errors.Is(err, context.DeadlineExceeded) || errors.As(err, new(*serviceerror.DeadlineExceeded))
		if !late || ctx.Err() != nil {
			break
		}
	}
	return result, err
}

// start starts the study's workflow, or finds it running on the same queue.
func (a *app) start(server client.Client, s submission) (client.WorkflowRun, error) {
	options := client.StartWorkflowOptions{ID: s.ID, TaskQueue: a.Queue, WorkflowIDConflictPolicy: enums.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING}
	running, err := whileBusy(a.ctx, func() (client.WorkflowRun, error) {
		return server.ExecuteWorkflow(a.ctx, options, studyWorkflow, s)
	})
	if err != nil {
		return nil, fmt.Errorf("the Temporal server did not take the study: %w", err)
	}
	status, err := whileBusy(a.ctx, func() (studyStatus, error) { return describe(a.ctx, server, s.ID) })
	if err != nil {
		return nil, fmt.Errorf("the Temporal server took the study, but did not say on which queue it runs: %w", err)
	}
	if status.Queue != a.Queue {
		return nil, fault.Inputf("%s is already running on the queue %s, not %s. Add --queue %[2]s, or stop it first: temporal workflow terminate -w %[1]s",
			s.ID, status.Queue, a.Queue)
	}
	return running, nil
}

// run starts the study, and waits for its end if asked to.
func (c *submitCommand) run(a *app, server client.Client, s submission) error {
	running, err := a.start(server, s)
	if err != nil || !c.Wait {
		return err
	}
	a.log.Printf("waiting for %s, which goes on if this command is stopped", s.ID)
	ctx, stop := context.WithCancel(a.ctx)
	defer stop()
	go watch(ctx, a, server, s.ID)
	for {
		if running != nil {
			err = running.Get(ctx, nil)
		}
		if cause, ok := errors.AsType[*temporal.ApplicationError](err); ok {
			return errors.New(cause.Message())
		}
		if ended, ok := errors.AsType[*temporal.WorkflowExecutionError](err); ok {
			return fmt.Errorf("%s was ended on the server (%w); submit it again to go on", s.ID, ended.Unwrap())
		}
		if err == nil || running == nil && fault.IsInput(err) {
			return err
		}
		if ctx.Err() != nil {
			return errDetached
		}
		// A server that comes back without its database has forgotten the study, but the store has not.
		a.log.Printf("lost the server (%v); trying again", err)
		time.Sleep(time.Second)
		running, err = a.start(server, s)
	}
}

// watch prints how a study is going, whenever that changes.
func watch(ctx context.Context, a *app, server client.Client, id string) {
	ticker := time.NewTicker(lookEvery)
	defer ticker.Stop()
	last := ""
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		status, err := describe(ctx, server, id)
		if err == nil && status.line() != last {
			last = status.line()
			a.log.Println(last)
		}
	}
}
