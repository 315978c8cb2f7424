package cluster

import (
	"cmp"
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

// studyStatus is what the server knows of a study.
type studyStatus struct {
	ID    string `json:"id"`
	State string `json:"state"`
	Queue string `json:"queue"`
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
		Studies []studyStatus    `json:"studies"`
		Table   *studies.Summary `json:"table,omitempty"`
	}{Workers: []string{}, Studies: []studyStatus{}}
	workers, err := workersOf(a.ctx, server, a.Queue)
	if err != nil {
		return err
	}
	for _, identity := range workers {
		name, _ := splitIdentity(identity)
		status.Workers = append(status.Workers, name)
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
		s, err := whileBusy(a.ctx, func() (studyStatus, error) { return describe(a.ctx, server, id) })
		if err != nil {
			return err
		}
		status.Studies = append(status.Studies, s)
	}
	return a.print(status, func(w io.Writer) {
		fmt.Fprintf(w, "Workers heard from lately on the queue %s: %d. Studies: %d.\n", a.Queue, len(status.Workers), len(status.Studies))
		for _, s := range status.Studies {
			fmt.Fprintf(w, "\n%s\n", strings.Join(append([]string{s.line()}, s.Running...), "\n  "))
		}
		if status.Table != nil {
			fmt.Fprintln(w)
			status.Table.Print(w)
		}
	})
}

// workersOf returns the identities of the workers that have polled a queue in the last five minutes.
func workersOf(ctx context.Context, server client.Client, queue string) (identities []string, err error) {
	// A worker with no slot free asks only for workflow tasks.
	for _, kind := range []enums.TaskQueueType{enums.TASK_QUEUE_TYPE_WORKFLOW, enums.TASK_QUEUE_TYPE_ACTIVITY} {
		described, err := whileBusy(ctx, func() (*workflowservice.DescribeTaskQueueResponse, error) {
			return server.DescribeTaskQueue(ctx, queue, kind)
		})
		if err != nil {
			return nil, err
		}
		for _, poller := range described.Pollers {
			identities = append(identities, poller.Identity)
		}
	}
	slices.Sort(identities)
	return slices.Compact(identities), nil
}

func (a *app) table(id string) (*studies.Summary, error) {
	store, err := a.openStore()
	if err != nil {
		return nil, err
	}
	runner, err := studies.Open(a.ctx, store, id, allowed(nil).guard(a.finder))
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
		id := info.Execution.WorkflowId
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids, err
}

func describe(ctx context.Context, server client.Client, id string) (studyStatus, error) {
	described, err := server.DescribeWorkflow(ctx, id, "")
	if errors.As(err, new(*serviceerror.NotFound)) {
		return studyStatus{}, fault.Inputf("the server knows no study %q; cluster status lists them", id)
	} else if err != nil {
		return studyStatus{}, err
	}
	about := described.RawResponse
	info := about.WorkflowExecutionInfo
	s := studyStatus{ID: id, State: strings.ToLower(info.Status.String()), Queue: info.TaskQueue, Running: []string{}}
	for _, pending := range about.PendingActivities {
		if pending.State != enums.PENDING_ACTIVITY_STATE_STARTED {
			s.Waiting++
			s.Problem = cmp.Or(pending.LastFailure.GetMessage(), s.Problem)
			continue
		}
		var last report // stays empty before a first heartbeat
		_ = converter.GetDefaultDataConverter().FromPayloads(pending.HeartbeatDetails, &last)
		what := "a task"
		if last.Progress != nil {
			what = last.Progress.String()
		}
		worker, _ := splitIdentity(pending.LastWorkerIdentity)
		s.Running = append(s.Running, fmt.Sprintf("%s on %s, attempt %d", what, worker, pending.Attempt))
	}
	if about.PendingWorkflowTask != nil && len(about.PendingActivities) == 0 {
		s.Waiting++
	}
	return s, nil
}

func (s studyStatus) line() string {
	line := fmt.Sprintf("%s: %s on the queue %s", s.ID, s.State, s.Queue)
	if len(s.Running)+s.Waiting > 0 {
		line += fmt.Sprintf(", with %d tasks under way and %d waiting for a worker", len(s.Running), s.Waiting)
	}
	if s.Problem != "" {
		line += "; trying again after: " + s.Problem
	}
	return line
}
