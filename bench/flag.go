package main

import (
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/evaluate"
	"github.com/gymkhana/gymkhana/trainer/report"
	"github.com/gymkhana/gymkhana/trainer/study"
)

// solved is the mean reward by which the flag study calls a task learnt.
const solved = 0.9

type ladderCommand struct {
	Seed int `default:"1"`
}

func (c *ladderCommand) Run(l *lab) error {
	var ladder study.Summary
	if err := decode(l.command("sweep", "examples/studies/ladder.yaml", "--seed", strconv.Itoa(c.Seed), "--results-dir", l.dir), &ladder); err != nil {
		return err
	}
	header("Model", "Against", "Steps", "Steps to 0.9", "The study's", "Mean reward", "Win share (won-lost-drawn)")
	// Each rung has its scene, and what the flag study gives for it.
	rungs := []struct{ scene, study string }{
		{scene: "flag-solo", study: "400,000"},
		{scene: "flag", study: "1,200,000"},
		{scene: "flag", study: "2,000,000"},
		{scene: "flag", study: "win share 40%"},
	}
	var rival string
	var rivalDir []string // empty for the first rung, which plays alone
	for i, rung := range rungs {
		name := ladder.Rows[i].Name
		t := ladder.Rows[i].Trials[0]
		if t.Failure != "" {
			return fmt.Errorf("%s: %s", name, t.Failure)
		}
		dir := filepath.Join(ladder.Dir, "runs", t.Name)
		points, err := report.Metric(dir, trainer.EvaluatedRewardTag)
		if err != nil {
			return err
		}
		result, err := l.eval(append([]string{rung.scene, dir}, rivalDir...)...)
		if err != nil {
			return err
		}
		reached := thousands(firstAt(points, solved))
		if name == "selfplay" { // which is evaluated against the chaser while it trains
			reached = ""
		}
		row(name, rival, thousands(float64(t.Steps)), reached, rung.study, fmt.Sprintf("%.3f", result.MeanReward), record(result.Record))
		rival = name
		rivalDir = []string{dir}
	}
	return nil
}

func record(r *evaluate.Record) string {
	if r == nil {
		return ""
	}
	return fmt.Sprintf("%.1f%% (%d-%d-%d)", 100*r.WinShare(), r.Wins, r.Losses, r.Draws)
}

const withMemory = "--set network_settings.memory.memory_size=128 --set network_settings.memory.sequence_length=16"

// ablation is some variants of one run.
type ablation struct {
	name, base string
	// tag and threshold say when a run counts as having learnt.
	tag       string
	threshold float64
	variants  []variant
}

var ablations = []ablation{
	{name: "solo", base: "flag-solo", tag: trainer.EvaluatedRewardTag, threshold: solved, variants: []variant{
		{"as shipped", ""},
		{"+0.25 a second in the countdown", "--set countdown_reward=bonus"},
		{"step penalty in the countdown", "--set countdown_reward=penalty"},
		{"1 copy", "--copies 1"},
		{"9 copies", "--copies 9"},
		{"no distance curriculum", "--set flag_max_position=9.5"},
	}},
	{name: "v1", base: "flag --preset v1", tag: trainer.EvaluatedRewardTag, threshold: solved, variants: []variant{
		{"as shipped", ""},
		{"no distance curriculum", "--set flag_max_position=9.5"},
	}},
	{name: "v2", base: "flag --preset v2", tag: trainer.EvaluatedRewardTag, threshold: 0.75, variants: []variant{
		{"as shipped", ""},
		{"no mass curriculum", "--set agent_mass=10"},
		{"no distance curriculum", "--set flag_max_position=9.5"},
		{"from scratch", "--set init_path=null"},
	}},
	{name: "void", base: "flag-void --max-steps 1.5e6 --set run.evaluation.interval=1e5 --set run.evaluation.episodes=200", tag: trainer.ScoreTag, threshold: 0.8, variants: []variant{
		{"afresh", ""},
		{"from flag/best", "--initialize-from flag/best"},
	}},
	{name: "walls", base: "flag-walls --max-steps 2e6 --set run.evaluation.opponent=random --set run.evaluation.interval=25e4 --set run.evaluation.episodes=100", tag: trainer.ScoreTag, threshold: 0.8, variants: []variant{
		{"as shipped", ""},
		{"curiosity", "--set reward_signals.curiosity.strength=0.02 --set reward_signals.curiosity.network_settings.hidden_units=256"},
		{"memory", withMemory},
		{"distance observed", "--set observe_distance=true"},
	}},
}

type ablationsCommand struct {
	Groups []string `arg:"" optional:"" help:"Of solo, v1, v2, void and walls (default: all)."`
	Seeds  int      `default:"3"`
}

func (c *ablationsCommand) Run(l *lab) error {
	chosen, err := choose("group", ablations, c.Groups, func(a ablation) string { return a.name })
	if err != nil {
		return err
	}
	header("Run", "Variant", "Threshold", "Steps to it, by seed", "Median", "Last evaluation, by seed", "Win share against the chaser", "CPU seconds a run")
	for _, a := range chosen {
		for i, variant := range a.variants {
			var steps, cpu []float64
			var reached, finals, shares []string
			for seed := 1; seed <= c.Seeds; seed++ {
				args := strings.Fields(fmt.Sprint(a.base, " ", variant.args, " --seed ", seed))
				t, err := l.train(fmt.Sprintf("%s-%d-seed-%d", a.name, i, seed), args...)
				if err != nil {
					return err
				}
				points, err := report.Metric(t.Dir, a.tag)
				if err != nil {
					return err
				}
				steps = append(steps, firstAt(points, a.threshold))
				cpu = append(cpu, t.cpu.Seconds())
				reached = append(reached, thousands(steps[seed-1]))
				finals = append(finals, fmt.Sprintf("%.2f", points[len(points)-1].Value))
				if t.Rival != "" {
					result, err := l.eval(strings.Fields(a.base)[0], t.LastModel, "chaser", "--episodes", "500")
					if err != nil {
						return err
					}
					shares = append(shares, fmt.Sprintf("%.0f%%", 100*result.WinShare()))
				}
			}
			row(a.name, variant.name, fmt.Sprint(strings.ToLower(filepath.Base(a.tag)), " ", a.threshold),
				strings.Join(reached, "; "), thousands(median(steps)), strings.Join(finals, "; "), strings.Join(shares, "; "), math.Round(median(cpu)))
		}
	}
	return nil
}
