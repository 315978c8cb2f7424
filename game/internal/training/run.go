package training

import (
	"cmp"
	"context"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
)

const (
	// leastSeconds is how long a run is stretched to. Some would be over before anyone saw them.
	leastSeconds = 30
	// leastGain is the share of the way from random play to the shipped model below which a run has failed.
	leastGain = 0.25
)

// Run is the screen's side of a job. Its Report is the latest, but with the file of the last model evaluated.
type Run struct {
	Report
	// Learner is the model whose score is the curve's last point.
	Learner *agents.Model
	// Curve has steps as X and the score as Y.
	Curve []geom.Vec

	reports chan Report
	err     error // set before reports is closed
	seconds float64
}

// Start starts a job, and waits for its untrained model. The job ends early when ctx is done.
func Start(ctx context.Context, train Trainer, job Job) (*Run, error) {
	r := &Run{reports: make(chan Report, 1)}
	go func() {
		defer close(r.reports)
		r.err = train(ctx, job, func(report Report) {
			select {
			case r.reports <- report:
			case <-ctx.Done():
			}
		})
	}()
	first, ok := <-r.reports
	if !ok {
		return nil, cmp.Or(r.err, ctx.Err())
	}
	return r, r.take(first)
}

// Advance lets some seconds of the game pass, and reports whether there is a new Learner.
// It never waits. Unless it is called, the trainer soon does.
func (r *Run) Advance(seconds float64) (changed bool, err error) {
	r.seconds += seconds
	if r.Done || float64(r.Steps) > float64(r.MaxSteps)*r.seconds/leastSeconds {
		return false, nil
	}
	select {
	case report, ok := <-r.reports:
		if !ok {
			r.Done = true
			return false, r.err
		}
		return report.Model != nil, r.take(report)
	default:
		return false, nil
	}
}

func (r *Run) take(report Report) error {
	if report.Model == nil {
		report.Model = r.Model
		r.Report = report
		return nil
	}
	model, err := agents.DecodeModel(report.Model)
	if err != nil {
		return err
	}
	r.Report, r.Learner = report, model
	r.Curve = append(r.Curve, geom.V(float64(report.Steps), report.Score))
	return nil
}

// TimeLeft returns about how many seconds the run has to go, at normal speed.
func (r *Run) TimeLeft() float64 {
	return max(r.SecondsLeft, leastSeconds*(1-float64(r.Steps)/float64(r.MaxSteps)))
}

// Failed reports whether the run has ended with a player who is hardly better than chance.
func (r *Run) Failed() bool {
	needed := r.Random
	if r.Shipped != nil {
		needed += leastGain * (*r.Shipped - r.Random)
	}
	return r.Done && r.Score <= needed
}
