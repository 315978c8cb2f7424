package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

type sizesCommand struct{ racing }

// Run prints samples per second for each size, and how that compares with the faster peer.
func (c *sizesCommand) Run(l *lab) error {
	file := peerFile("sizes.json")
	binary := filepath.Join(l.dir, "update.exe")
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	var sizes []struct{ Name string }
	if err := json.Unmarshal(data, &sizes); err != nil {
		return err
	}
	if _, err := output(exec.Command("go", "build", "-o", binary, "./trainer/internal/learners/timeupdate")); err != nil {
		return err
	}
	columns := append([]string{"JAX", "PyTorch", "Gymkhana"}, c.Kernels...)
	rounds := make([][][]float64, len(columns)) // by column, round and size
	for range max(c.Rounds, 1) {
		commands := []*exec.Cmd{c.python("sizes.py", "jax", file), c.python("sizes.py", "torch", file), l.program(binary, file)}
		for _, family := range c.Kernels {
			commands = append(commands, l.onKernel(family).program(binary, file))
		}
		for i, cmd := range commands {
			var rates []float64
			if err := decode(cmd, &rates); err != nil {
				return err
			}
			rounds[i] = append(rounds[i], rates)
		}
	}
	titles := []any{"Samples a second"}
	for _, column := range columns {
		titles = append(titles, column)
	}
	header(titles...)
	for i, size := range sizes {
		cells := []any{size.Name}
		var fastestPeer float64
		for column := range columns {
			var rates []float64
			for _, round := range rounds[column] {
				rates = append(rates, round[i])
			}
			rate := median(rates)
			if column < 2 {
				cells = append(cells, thousands(rate))
				fastestPeer = max(fastestPeer, rate)
			} else {
				cells = append(cells, fmt.Sprintf("%s (%.2f)", thousands(rate), rate/fastestPeer))
			}
		}
		row(cells...)
	}
	return nil
}
