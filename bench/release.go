package main

import (
	"fmt"
	"strings"
)

// releaseCommand races the default presets to a good policy, against those of an earlier build.
type releaseCommand struct {
	Program string   `arg:"" type:"existingfile" help:"The train program of the earlier build."`
	Scenes  []string `arg:"" optional:"" help:"flag, kaz or pong (default: all)."`
	Seeds   uint     `default:"5"`
}

// goal is a score, and the evaluations by which both builds look for it.
type goal struct {
	scene, score       string
	interval, episodes int
}

var goals = []goal{{"flag", "0.9", 250_000, 150}, {"kaz", "40", 250_000, 40}, {"pong", "19", 250_000, 20}}

func (c *releaseCommand) Run(l *lab) error {
	chosen, err := choose("scene", goals, c.Scenes, func(g goal) string { return g.scene })
	if err != nil {
		return err
	}
	earlier := *l
	earlier.other = c.Program
	header("Scene", "Target", "Seconds", "By seed", "The earlier build", "By seed", "Share of its time")
	for _, g := range chosen {
		var seconds [2][]float64
		for i := range max(c.Seeds, 1) {
			for k, build := range []*lab{l, &earlier} {
				spent, err := g.timeOn(build, firstUnseenSeed+i)
				if err != nil {
					return err
				}
				seconds[k] = append(seconds[k], spent)
			}
		}
		now, before := median(seconds[0]), median(seconds[1])
		row(g.scene, g.score, numbers(now), numbers(seconds[0]...), numbers(before), numbers(seconds[1]...), fmt.Sprintf("%.2f", now/before))
	}
	return nil
}

func (g goal) timeOn(l *lab, seed uint) (seconds float64, err error) {
	line := fmt.Sprintf("%s --target %s --seed %d --set run.evaluation.interval=%d --set run.evaluation.episodes=%d",
		g.scene, g.score, seed, g.interval, g.episodes)
	t, err := l.train("race", strings.Fields(line)...)
	if err == nil && t.Stopped != "target" {
		err = fmt.Errorf("train %s did not reach its target", line)
	}
	return t.Seconds, err
}
