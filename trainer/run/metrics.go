package run

import (
	"errors"
	"time"

	"github.com/gymkhana/gymkhana/trainer/internal/runs/metrics"
)

// behaviorMetrics writes one behaviour's metrics.
type behaviorMetrics struct {
	*metrics.Writer
	// The step and the time of the last row.
	step int64
	time time.Time
}

func (r *run) openMetrics() error {
	for behavior, steps := range r.trainer.SummarizedAt() {
		w, err := metrics.Open(r.folder.Root, behavior, steps)
		if err != nil {
			return err
		}
		r.metrics[behavior] = &behaviorMetrics{w, steps, time.Now()}
		if r.trainer.Steps() == 0 {
			w.Text("Hyperparameters", string(r.saver.fixed.Config))
		}
	}
	return nil
}

func (r *run) writeMetrics(behavior string, step int64, values map[string]float64) {
	m, now := r.metrics[behavior], time.Now()
	seconds := now.Sub(m.time).Seconds()
	if seconds > 0 {
		values["Run/Steps per Second"] = float64(step-m.step) / seconds
	}
	m.step, m.time = step, now
	m.Write(step, values)
}

func (r *run) writeHistogram(behavior string, step int64, tag string, values []float64) {
	r.metrics[behavior].Histogram(step, tag, values)
}

func (r *run) syncMetrics() (err error) {
	for _, m := range r.metrics {
		err = errors.Join(err, m.Sync())
	}
	return err
}
