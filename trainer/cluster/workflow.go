package cluster

import (
	"cmp"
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

// submission is a study to run. With a task's numbers, it is all that a workflow's history holds.
type submission struct {
	ID string
	// Build is the version of the program that submitted it, if that has one.
	Build string
	// Silence is how long a task may go unheard, or without progress, before it is given to another worker.
	Silence time.Duration
}

// task is one of a round of a submission.
type task struct {
	Study submission `json:"Order"`
	Round int
	Index int `json:"Task"`
}

// build returns the version that go build stamps on the main module. go run stamps none.
func build() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return ""
}

// runStudy is the workflow. It keeps no state of its own, so it can start afresh after any round.
func runStudy(ctx workflow.Context, s submission) error {
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: 365 * 24 * time.Hour,
		HeartbeatTimeout:    s.Silence,
		// A trial's own failure is a result. So an error is one of a worker or the store, and only a worker ends the retries.
		RetryPolicy: &temporal.RetryPolicy{BackoffCoefficient: 1.5, MaximumInterval: 15 * time.Second},
	})
	for !workflow.GetInfo(ctx).GetContinueAsNewSuggested() {
		var round studies.Round
		err := workflow.ExecuteActivity(ctx, nextActivity, s).Get(ctx, &round)
		if err != nil || len(round.Open) == 0 {
			return err
		}
		var running []workflow.Future
		for _, index := range round.Open {
			running = append(running, workflow.ExecuteActivity(ctx, workActivity, task{s, round.Number, index}))
		}
		// The others finish even if one cannot, so that their work is kept.
		var first error
		for _, future := range running {
			first = cmp.Or(first, future.Get(ctx, nil))
		}
		if first != nil {
			return first
		}
	}
	return workflow.NewContinueAsNewError(ctx, studyWorkflow, s)
}
