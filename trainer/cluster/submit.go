package cluster

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"

	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/trainer/internal/studies"
)

// lookEvery is how often a waiting submit asks how the study is going.
const lookEvery = 5 * time.Second

type submitCommand struct {
	Study string `arg:"" help:"The study's file."`
	studies.Overrides
	Wait       bool          `help:"Wait for the end, and fetch the results."`
	ResultsDir string        `placeholder:"DIR" help:"Where --wait puts the results (default: results)."`
	Silence    time.Duration `default:"30s" help:"How long a worker may go unheard before its task goes to another."`
}

func (c *submitCommand) Run(a *app) error {
	if c.Silence < 2*heartbeatEvery {
		return fault.Inputf("--silence must be at least %v, the time of two heartbeats", 2*heartbeatEvery)
	}
	s, err := studies.Load(c.Study, a.scenes, c.Overrides)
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
	runner, err := studies.Open(a.ctx, store, s.ID(), a.scenes)
	if err != nil {
		return err
	}
	round, err := runner.Next(a.ctx)
	if err == nil && len(round.Open) > 0 { // the results of one that is over need no worker
		err = c.start(a, server, order{s.ID(), build(), c.Silence})
	}
	if !c.Wait && err == nil || a.ctx.Err() != nil && errors.Is(err, errDetached) {
		return a.print(map[string]string{"id": s.ID()}, func(w io.Writer) {
			fmt.Fprintf(w, "%s is on the cluster. See cluster status; the same command with --wait fetches its results.\n", s.ID())
		})
	} else if err != nil {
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

// start starts the study's workflow, or finds it running, and waits if asked to.
func (c *submitCommand) start(a *app, server client.Client, o order) error {
	execute := func(ctx context.Context) (client.WorkflowRun, error) {
		return server.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
			ID: o.ID, TaskQueue: a.Queue, WorkflowIDConflictPolicy: enums.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING,
		}, studyWorkflow, o)
	}
	running, err := execute(a.ctx)
	if err != nil {
		return fmt.Errorf("the Temporal server did not take the study: %w", err)
	} else if !c.Wait {
		return nil
	}
	a.log.Printf("waiting for %s, which goes on if this command is stopped", o.ID)
	ctx, stop := context.WithCancel(a.ctx)
	defer stop()
	go watch(ctx, a, server, o.ID)
	for {
		if err == nil {
			err = running.Get(ctx, nil)
		}
		if ended := (*temporal.WorkflowExecutionError)(nil); errors.As(err, &ended) {
			return fmt.Errorf("%s was ended on the server (%w); submit it again to go on", o.ID, ended.Unwrap())
		} else if err == nil {
			return nil
		} else if ctx.Err() != nil {
			return errDetached
		}
		// A server that comes back without its database has forgotten the study, but the store has not.
		a.log.Printf("lost the server (%v); trying again", err)
		time.Sleep(time.Second)
		running, err = execute(ctx)
	}
}

// watch prints how a study is going, whenever that changes.
func watch(ctx context.Context, a *app, server client.Client, id string) {
	for last, ticks := "", time.Tick(lookEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		if s, err := describe(ctx, server, id); err == nil && s.line() != last {
			last = s.line()
			a.log.Println(last)
		}
	}
}
