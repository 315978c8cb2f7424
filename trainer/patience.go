package trainer

import (
	"math"

	"github.com/gymkhana/gymkhana/internal/stats"
	"github.com/gymkhana/gymkhana/trainer/evaluate"
	"github.com/gymkhana/gymkhana/trainer/internal/plateau"
)

// With run.patience, a run goes on until it has stopped improving, and max_steps is only its limit.

const (
	// scoreShare and ratingShare are the least parts of all gain so far that count
	// as a further one. A rating drifts upward even when play only goes in circles.
	scoreShare, ratingShare = 0.02, 0.15
	ratingMargin            = 30
	// lastShare is the part of max_steps after which a run cools down, improving or not.
	lastShare = 0.8
)

func (t *Trainer) openEnded() bool { return t.options.Config.Run.Patience > 0 }

// cooled reports whether an open-ended run has come to its end.
func (t *Trainer) cooled() bool {
	return t.openEnded() && t.plateau.To > 0 && t.Steps() >= t.plateau.To
}

// scheduleProgress returns how far along its schedules a behaviour is, from 0 to 1.
func (t *Trainer) scheduleProgress(b *trainee) float64 {
	if t.openEnded() {
		return t.plateau.Progress(t.Steps())
	}
	return b.progress()
}

// watchForPlateau takes in an evaluation, and what training has shown since the last.
func (t *Trainer) watchForPlateau(result *evaluate.Result) {
	if !t.openEnded() || t.plateau.To > 0 {
		return
	}
	measures := []plateau.Measure{{Name: "score", Value: result.Score(), Margin: math.Sqrt2 * scoreMargin(result), Share: scoreShare}}
	for i, b := range t.trainees {
		switch {
		case t.selfPlay != nil:
			measures = append(measures, plateau.Measure{Name: "rating " + b.name, Value: t.rating(i), Margin: ratingMargin, Share: ratingShare})
		case b.Returns.Count > 1:
			mean, margin := b.Returns.Mean()
			measures = append(measures, plateau.Measure{Name: "reward " + b.name, Value: mean, Margin: math.Sqrt2 * margin, Share: scoreShare})
		}
		b.Returns = stats.Running{}
	}
	t.plateau.Note(t.Steps(), measures)
	status := t.Status()
	if status.Lesson == status.Lessons && t.plateau.Flat(t.Steps(), t.options.Config.Run.Patience) {
		t.plateau.Cool(t.Steps(), t.maxSteps())
		t.notify("step %d: it has stopped improving, so it settles down and ends at step %d", t.Steps(), t.plateau.To)
	}
}

// coolNearLimit leaves room for the cool-down of a run that is still improving.
func (t *Trainer) coolNearLimit() {
	if t.openEnded() && float64(t.Steps()) >= lastShare*float64(t.maxSteps()) {
		t.plateau.Cool(t.Steps(), t.maxSteps())
	}
}

// scoreMargin returns how far chance may have moved a result's Score, with 95% confidence.
func scoreMargin(r *evaluate.Result) float64 {
	if r.Record == nil {
		return max(r.Interval[1]-r.MeanReward, r.MeanReward-r.Interval[0])
	}
	n := float64(r.Episodes)
	share := (float64(r.Wins) + 1) / (n + 2)
	return 2 * math.Sqrt(share*(1-share)/n)
}
