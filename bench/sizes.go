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
	file, binary := peerFile("sizes.json"), filepath.Join(l.dir, "update.exe")
	var sizes []struct{ Name string }
	data, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(data, &sizes)
	}
	if err == nil {
		_, err = output(exec.Command("go", "build", "-o", binary, "./trainer/internal/learners/timeupdate"))
	}
	if err != nil {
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
		cells, fastestPeer := []any{size.Name}, 0.0
		for column := range columns {
			var rates []float64
			for _, round := range rounds[column] {
				rates = append(rates, round[i])
			}
			if rate := median(rates); column < 2 {
				cells, fastestPeer = append(cells, thousands(rate)), max(fastestPeer, rate)
			} else {
				cells = append(cells, fmt.Sprintf("%s (%.2f)", thousands(rate), rate/fastestPeer))
			}
		}
		row(cells...)
	}
	return nil
}
