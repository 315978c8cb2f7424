package cluster

import (
	"runtime/debug"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/gymkhana/gymkhana/trainer/internal/studies"
)

// The names by which Temporal knows the workflow and its activities.
const (
	studyWorkflow = "GymkhanaStudy"
	nextActivity  = "Next"
	workActivity  = "Work"
)

// order is a study to run. With a ticket's numbers, it is all that a workflow's history holds.
type order struct {
	ID string
	// Build is the version of the program that submitted it, if that has one.
	Build string
	// Silence is how long a worker may go unheard before its task is given to another.
	Silence time.Duration
}

// ticket is one task of an order.
type ticket struct {
	Order       order
	Round, Task int
}

// build returns the version that go build stamps on the main module. go run stamps none.
func build() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return ""
}

// runStudy is the workflow. It keeps no state of its own, so it can start afresh after any round.
func runStudy(ctx workflow.Context, o order) error {
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: 365 * 24 * time.Hour,
		HeartbeatTimeout:    o.Silence,
		// A trial's own failure is a result. So an error is one of a worker or the store, and is retried without end.
		RetryPolicy: &temporal.RetryPolicy{BackoffCoefficient: 1.5, MaximumInterval: 15 * time.Second},
	})
	for !workflow.GetInfo(ctx).GetContinueAsNewSuggested() {
		var round studies.Round
		if err := workflow.ExecuteActivity(ctx, nextActivity, o).Get(ctx, &round); err != nil || len(round.Open) == 0 {
			return err
		}
		var tasks []workflow.Future
		for _, task := range round.Open {
			tasks = append(tasks, workflow.ExecuteActivity(ctx, workActivity, ticket{o, round.Number, task}))
		}
		for _, task := range tasks {
			if err := task.Get(ctx, nil); err != nil {
				return err
			}
		}
	}
	return workflow.NewContinueAsNewError(ctx, studyWorkflow, o)
}
