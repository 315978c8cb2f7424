package cluster

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"

	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/trainer/internal/studies"
)

// listed is how many of the latest studies status shows.
const listed = 20

type statusCommand struct {
	ID string `arg:"" optional:"" help:"One study. With --store, its table so far is shown too."`
}

// standing is what the server knows of a study.
type standing struct {
	ID    string `json:"id"`
	State string `json:"state"`
	// Running describes the tasks under way, and Waiting counts the rest of the round's.
	Running []string `json:"running"`
	Waiting int      `json:"waiting"`
	// Problem is the last error of a task that is being tried again.
	Problem string `json:"problem,omitempty"`
}

func (c *statusCommand) Run(a *app) error {
	server, err := a.dial()
	if err != nil {
		return err
	}
	defer server.Close()
	status := struct {
		Workers []string         `json:"workers"`
		Studies []standing       `json:"studies"`
		Table   *studies.Summary `json:"table,omitempty"`
	}{Workers: []string{}, Studies: []standing{}}
	queue, err := server.DescribeTaskQueue(a.ctx, a.Queue, enums.TASK_QUEUE_TYPE_WORKFLOW)
	if err != nil {
		return err
	}
	for _, poller := range queue.Pollers {
		status.Workers = append(status.Workers, poller.Identity)
	}
	ids := []string{c.ID}
	if c.ID == "" {
		ids, err = latestStudies(a.ctx, server)
	} else if a.Store != "" {
		status.Table, err = a.table(c.ID)
	}
	if err != nil {
		return err
	}
	for _, id := range ids {
		s, err := describe(a.ctx, server, id)
		if err != nil {
			return err
		}
		status.Studies = append(status.Studies, s)
	}
	return a.print(status, func(w io.Writer) {
		fmt.Fprintf(w, "Workers heard from lately: %d. Studies: %d.\n", len(status.Workers), len(status.Studies))
		for _, s := range status.Studies {
			fmt.Fprintf(w, "\n%s\n", strings.Join(append([]string{s.line()}, s.Running...), "\n  "))
		}
		if status.Table != nil {
			fmt.Fprintln(w)
			status.Table.Print(w)
		}
	})
}

func (a *app) table(id string) (*studies.Summary, error) {
	store, err := a.openStore()
	if err != nil {
		return nil, err
	}
	runner, err := studies.Open(a.ctx, store, id, a.scenes)
	if err != nil {
		return nil, err
	}
	return runner.Standings(a.ctx)
}

func latestStudies(ctx context.Context, server client.Client) (ids []string, err error) {
	list, err := server.ListWorkflow(ctx, &workflowservice.ListWorkflowExecutionsRequest{
		PageSize: listed, Query: fmt.Sprintf("WorkflowType = '%s' AND ExecutionStatus != 'ContinuedAsNew'", studyWorkflow),
	})
	for _, info := range list.GetExecutions() {
		if id := info.Execution.WorkflowId; !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids, err
}

func describe(ctx context.Context, server client.Client, id string) (standing, error) {
	described, err := server.DescribeWorkflow(ctx, id, "")
	if errors.As(err, new(*serviceerror.NotFound)) {
		return standing{}, fault.Inputf("the server knows no study %q; cluster status lists them", id)
	} else if err != nil {
		return standing{}, err
	}
	about := described.RawResponse
	s := standing{ID: id, State: strings.ToLower(about.WorkflowExecutionInfo.Status.String()), Running: []string{}}
	for _, task := range about.PendingActivities {
		if task.State != enums.PENDING_ACTIVITY_STATE_STARTED {
			if s.Waiting++; task.LastFailure != nil {
				s.Problem = task.LastFailure.Message
			}
			continue
		}
		var progress *studies.Progress // stays nil before a first heartbeat, and while there is no training
		_ = converter.GetDefaultDataConverter().FromPayloads(task.HeartbeatDetails, &progress)
		what := "a task"
		if progress != nil {
			what = progress.String()
		}
		s.Running = append(s.Running, fmt.Sprintf("%s on %s, attempt %d", what, task.LastWorkerIdentity, task.Attempt))
	}
	if about.PendingWorkflowTask != nil && len(about.PendingActivities) == 0 {
		s.Waiting++
	}
	return s, nil
}

func (s standing) line() string {
	line := s.ID + ": " + s.State
	if len(s.Running)+s.Waiting > 0 {
		line += fmt.Sprintf(", with %d tasks under way and %d waiting for a worker", len(s.Running), s.Waiting)
	}
	if s.Problem != "" {
		line += "; trying again after: " + s.Problem
	}
	return line
}
