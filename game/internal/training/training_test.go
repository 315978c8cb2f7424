package training

import (
	"context"
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/scenes/arena"
	"github.com/gymkhana/gymkhana/scenes/builtin"
	"github.com/gymkhana/gymkhana/trainer/evaluate"
)

// reportsUntil trains until a report with a model is the one wanted, and returns it or the last.
func reportsUntil(t testing.TB, job Job, wanted func(Report) bool) (last Report) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	err := Here(builtin.All)(ctx, job, func(r Report) {
		if r.Model == nil {
			return
		}
		last = r
		if wanted(r) {
			stop()
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return last
}

// play scores a report's model on seeds that its run has not used.
func play(t testing.TB, scene *scenes.Definition, r Report, episodes int) *evaluate.Result {
	model, err := agents.DecodeModel(r.Model)
	if err != nil {
		t.Fatal(err)
	}
	job := evaluate.Job{Scene: scene, Player: agents.Player{Model: model}, Episodes: episodes, Seed: 9001}
	if r.Rival != "" {
		job.Rival = agents.Player{Name: r.Rival, Script: r.Rival}
	}
	result, err := job.Play()
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// Its curriculum starts with the flag in the middle, where training episodes flatter the player.
func TestTheCurveIsTheSkillUnderTheRulesOnScreen(t *testing.T) {
	reportsUntil(t, Job{Scene: "flag-solo", Seed: 2}, func(r Report) bool {
		if got := play(t, arena.Solo, r, 60).MeanReward; math.Abs(got-r.Score) > 0.5 {
			t.Errorf("at step %d the curve says %.2f, and the model scores %.2f", r.Steps, r.Score, got)
		}
		return r.Steps > 15_000
	})
}

func TestPongsScaleIsThatOfTheGame(t *testing.T) {
	r := reportsUntil(t, Job{Scene: "pong", Seed: 1}, func(Report) bool { return true })
	if r.Score < -21 || r.Random < -21 || r.Random > -18 || r.Shipped == nil || *r.Shipped < 15 {
		t.Errorf("untrained %g, random %g, shipped %v", r.Score, r.Random, r.Shipped)
	}
}

// BenchmarkLearning runs each demo of learning to its end, with its evaluations, on
// three seeds, and scores the last model afresh. Run it as wasm for a browser's figures.
func BenchmarkLearning(b *testing.B) {
	for _, scene := range builtin.All {
		for _, demo := range scene.Guide.Demos {
			for seed := uint64(11); demo.Learn && seed <= 13; seed++ {
				b.Run(fmt.Sprint(scene.Name, "/", seed), func(b *testing.B) {
					var last Report
					start := time.Now()
					for b.Loop() {
						last = reportsUntil(b, Job{Scene: scene.Name, Seed: seed}, func(Report) bool { return false })
					}
					b.ReportMetric(float64(last.Steps)*float64(b.N)/time.Since(start).Seconds(), "steps/s")
					result := play(b, scene, last, 100)
					if result.Record != nil {
						b.ReportMetric(100*result.WinShare(), "%-of-decided")
					} else {
						b.ReportMetric(result.MeanReward, "mean-reward")
					}
				})
			}
		}
	}
}
