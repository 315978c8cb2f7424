package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gymkhana/gymkhana/internal/rundir"
	"github.com/gymkhana/gymkhana/trainer/run"
	"github.com/gymkhana/gymkhana/trainer/study"
)

// sweep runs one setting on several seeds as a study, which fills the cores and
// resumes after a kill. args are a scene, --method NAME and any --set. Each run
// is given an equal share of the study's CPU time.
func (l *lab) sweep(name string, args []string, seeds int) ([]trained, error) {
	fmt.Fprintln(os.Stderr, "train", strings.Join(args, " "))
	method := slices.Index(args, "--method")
	file := filepath.Join(l.dir, name+".yaml")
	text := fmt.Sprintf("scene: %s\npreset: %s\nseeds: %d\nscore: {episodes: 2}\n", args[0], args[method+1], seeds)
	if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
		return nil, err
	}
	var summary study.Summary
	cmd := l.command(slices.Concat([]string{"sweep", file, "--results-dir", l.dir}, args[1:method], args[method+2:])...)
	if err := decode(cmd, &summary); err != nil {
		return nil, err
	}
	var runs []trained
	for _, trial := range summary.Rows[0].Trials {
		if trial.Failure != "" {
			return nil, fmt.Errorf("%s, seed %d: %s", name, trial.Seed, trial.Failure)
		}
		dir := filepath.Join(summary.Dir, "runs", trial.Name)
		runs = append(runs, trained{
			Outcome: run.Outcome{Dir: dir, Steps: trial.Steps, Model: rundir.ModelPath(dir), LastModel: filepath.Join(dir, rundir.LastModel)},
			cpu:     cpuTime(cmd) / time.Duration(seeds),
		})
	}
	return runs, nil
}
