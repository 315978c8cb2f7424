package main

import (
	"fmt"
	"path/filepath"
	"time"

	"github.com/gymkhana/gymkhana/trainer/report"
)

type soakCommand struct {
	Minutes int `default:"60"`
	Every   int `default:"5" help:"Minutes between rows."`
}

// Run reports speed by the CPU second too, which other work on the machine disturbs far less.
func (c *soakCommand) Run(l *lab) error {
	cmd := l.command("flag", "--max-steps", "1e11", "--results-dir", l.dir, "--run-id", "soak", "--force")
	if err := cmd.Start(); err != nil {
		return err
	}
	defer func() { _ = cmd.Process.Kill() }()
	header("Minute", "Steps", "Steps/s", "Steps per CPU second", "Resident MB")
	var stepsBefore, cpuBefore float64
	for minute := c.Every; minute <= c.Minutes; minute += c.Every {
		span := time.Duration(c.Every) * time.Minute
		time.Sleep(span)
		resident, cpu, err := usage(cmd.Process.Pid)
		if err != nil {
			return err
		}
		points, err := report.Metric(filepath.Join(l.dir, "soak"), "Policy/Entropy")
		if err != nil {
			return err
		}
		steps := float64(points[len(points)-1].Step)
		made := steps - stepsBefore
		row(minute, thousands(steps), thousands(made/span.Seconds()), thousands(made/(cpu-cpuBefore)), fmt.Sprintf("%.1f", float64(resident)/1e6))
		stepsBefore, cpuBefore = steps, cpu
	}
	return nil
}
