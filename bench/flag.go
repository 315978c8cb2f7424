package main

import (
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/evaluate"
)

// solved is the mean reward by which the flag study calls a task learnt.
const solved = 0.9

type ladderCommand struct {
	Seed int `default:"1"`
}

func (c *ladderCommand) Run(l *lab) error {
	header("Model", "Against", "Steps", "Steps to 0.9", "The study's", "Mean reward", "Win share (won-lost-drawn)")
	rival := ""
	for _, rung := range []struct{ name, scene, study string }{
		{"v0", "flag-solo", "400,000"}, {"v1", "flag", "1,200,000"}, {"v2", "flag", "2,000,000"}, {"selfplay", "flag", "win share 40%"},
	} {
		args, players := []string{rung.scene, "--preset", rung.name, "--seed", strconv.Itoa(c.Seed)}, []string{}
		if rival != "" {
			players = []string{filepath.Join(l.dir, rival)}
		}
		if rung.name == "v1" || rung.name == "v2" {
			args = append(args, "--opponent", players[0], "--set", "run.evaluation.opponent="+players[0])
		}
		if rung.name == "v2" {
			args = append(args, "--initialize-from", players[0])
		}
		t, err := l.train(rung.name, args...)
		if err != nil {
			return err
		}
		points, err := curve(t.Dir, trainer.EvaluatedRewardTag)
		if err != nil {
			return err
		}
		result, err := l.eval(append([]string{rung.scene, t.Dir}, players...)...)
		if err != nil {
			return err
		}
		reached := thousands(firstAt(points, solved))
		if rung.name == "selfplay" { // which is evaluated against the chaser while it trains
			reached = ""
		}
		row(rung.name, rival, thousands(float64(t.Steps)), reached, rung.study, fmt.Sprintf("%.3f", result.MeanReward), record(result.Record))
		rival = rung.name
	}
	return nil
}

func record(r *evaluate.Record) string {
	if r == nil {
		return ""
	}
	return fmt.Sprintf("%.1f%% (%d-%d-%d)", 100*r.WinShare(), r.Wins, r.Losses, r.Draws)
}

// ablation is some variants of one run, each as its name and the arguments that it adds.
type ablation struct {
	name, base string
	// tag and threshold say when a run counts as having learnt.
	tag       string
	threshold float64
	variants  [][2]string
}

var ablations = []ablation{
	{"solo", "flag-solo", trainer.EvaluatedRewardTag, solved, [][2]string{
		{"as shipped", ""},
		{"+0.25 a second in the countdown", "--set countdown_reward=bonus"},
		{"step penalty in the countdown", "--set countdown_reward=penalty"},
		{"1 copy", "--copies 1"},
		{"9 copies", "--copies 9"},
		{"no distance curriculum", "--set flag_max_position=9.5"},
	}},
	{"v1", "flag --preset v1", trainer.EvaluatedRewardTag, solved, [][2]string{
		{"as shipped", ""},
		{"no distance curriculum", "--set flag_max_position=9.5"},
	}},
	{"v2", "flag --preset v2", trainer.EvaluatedRewardTag, 0.75, [][2]string{
		{"as shipped", ""},
		{"no mass curriculum", "--set agent_mass=10"},
		{"no distance curriculum", "--set flag_max_position=9.5"},
		{"from scratch", "--set init_path=null"},
	}},
	{"void", "flag-void --max-steps 1.5e6 --set run.evaluation.interval=1e5 --set run.evaluation.episodes=200", trainer.ScoreTag, 0.8, [][2]string{
		{"afresh", ""},
		{"from flag/best", "--initialize-from flag/best"},
	}},
	{"walls", "flag-walls --max-steps 2e6 --set run.evaluation.opponent=random --set run.evaluation.interval=25e4 --set run.evaluation.episodes=100", trainer.ScoreTag, 0.8, [][2]string{
		{"as shipped", ""},
		{"curiosity", "--set reward_signals.curiosity.strength=0.02 --set reward_signals.curiosity.network_settings.hidden_units=256"},
		{"memory", "--set network_settings.memory.memory_size=128 --set network_settings.memory.sequence_length=16"},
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
				t, err := l.train(fmt.Sprintf("%s-%d-seed-%d", a.name, i, seed), strings.Fields(fmt.Sprint(a.base, " ", variant[1], " --seed ", seed))...)
				if err != nil {
					return err
				}
				points, err := curve(t.Dir, a.tag)
				if err != nil {
					return err
				}
				steps, cpu = append(steps, firstAt(points, a.threshold)), append(cpu, t.cpu.Seconds())
				reached, finals = append(reached, thousands(steps[seed-1])), append(finals, fmt.Sprintf("%.2f", points[len(points)-1].Value))
				if t.Rival != "" {
					result, err := l.eval(strings.Fields(a.base)[0], t.LastModel, "chaser", "--episodes", "500")
					if err != nil {
						return err
					}
					shares = append(shares, fmt.Sprintf("%.0f%%", 100*result.WinShare()))
				}
			}
			row(a.name, variant[0], fmt.Sprint(strings.ToLower(filepath.Base(a.tag)), " ", a.threshold),
				strings.Join(reached, "; "), thousands(median(steps)), strings.Join(finals, "; "), strings.Join(shares, "; "), math.Round(median(cpu)))
		}
	}
	return nil
}
