package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/report"
)

// trial is a run whose curve of tag shows how well it learns.
type trial struct{ name, args, tag string }

// trials has each kind of layer and of learner that rounds.
var trials = []trial{
	{name: "self-play", args: "flag --max-steps 3e6 --set run.evaluation.interval=2.5e5", tag: trainer.ScoreTag},
	{name: "ppo", args: "pong --max-steps 2e6", tag: trainer.LatestRewardTag},
	{name: "attention", args: "kaz --max-steps 6e5", tag: trainer.LatestRewardTag},
	{name: "lstm", args: "flag-solo " + withMemory, tag: trainer.LatestRewardTag},
	{name: "convolutions", args: "pong-pixels --max-steps 1e5 --set summary_freq=1e4 --set run.evaluation.episodes=1", tag: "Scene/returns"},
	{name: "rainbow", args: "pong --method rainbow --max-steps 8e5", tag: trainer.LatestRewardTag},
	{name: "sac", args: "cartpole-rigid --preset sac", tag: trainer.LatestRewardTag},
}

type precisionCommand struct {
	Trials   []string `arg:"" optional:"" help:"The rows to run (default: all)."`
	Families []string `default:"avx512,avx512-bf16" help:"The two kernel families."`
	Seeds    int      `default:"5"`
}

// Run prints each family's mean of the curve over each half of a run, and the chance of such a gap between like families.
func (c *precisionCommand) Run(l *lab) error {
	chosen, err := choose("row", trials, c.Trials, func(t trial) string { return t.name })
	if err != nil {
		return err
	}
	if len(c.Families) != 2 || c.Seeds < 2 {
		return fmt.Errorf("a comparison takes two families and at least two seeds, not %d and %d", len(c.Families), c.Seeds)
	}
	a, b := c.Families[0], c.Families[1]
	header("Run", "First half, "+a, b, "p", "Second half, "+a, b, "p")
	for _, t := range chosen {
		var means [2][2][]float64 // by half, family and seed
		for f, family := range c.Families {
			for seed := 1; seed <= c.Seeds; seed++ {
				args := append(strings.Fields(t.args), "--seed", strconv.Itoa(seed))
				run, err := l.onKernel(family).train(fmt.Sprint(t.name, "-", family, "-", seed), args...)
				if err != nil {
					return err
				}
				points, err := report.Metric(run.Dir, t.tag)
				if err != nil {
					return err
				}
				half := len(points) / 2
				means[0][f] = append(means[0][f], meanValue(points[:half]))
				means[1][f] = append(means[1][f], meanValue(points[half:]))
			}
		}
		cells := []any{t.name}
		for _, m := range means {
			cells = append(cells, interval(m[0]), interval(m[1]), fmt.Sprintf("%.2f", welch(m[0], m[1])))
		}
		row(cells...)
	}
	return nil
}

func meanValue(points []report.Point) (mean float64) {
	for _, p := range points {
		mean += p.Value / float64(len(points))
	}
	return mean
}

// welch returns the two-sided p of Welch's t-test, for two samples of one size.
func welch(a, b []float64) float64 {
	meanA, varianceA := stat.MeanVariance(a, nil)
	meanB, varianceB := stat.MeanVariance(b, nil)
	n := float64(len(a))
	variance := varianceA + varianceB
	freedom := (n - 1) * variance * variance / (varianceA*varianceA + varianceB*varianceB)
	t := math.Abs(meanA-meanB) / math.Sqrt(variance/n)
	return 2 * distuv.StudentsT{Sigma: 1, Nu: freedom}.Survival(t)
}
