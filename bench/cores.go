package main

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gymkhana/gymkhana/internal/parallel"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/scenes/builtin"
	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/config"
)

// coresCommand predicts how a run scales. It times every task of the run on one thread, and then
// plays that schedule on more cores: a round's tasks wait for the round before, and each goes to the first core that is free.
type coresCommand struct {
	Scene string `arg:"" help:"A built-in scene, which is trained with its default preset."`
	Steps int64  `default:"2000000" help:"How much of the run to time."`
}

var simulatedCores = []int{1, 2, 4, 8, 16}

const betweenRounds = "between rounds"

func (c *coresCommand) Run(*lab) error {
	chosen, err := choose("scene", builtin.All, []string{c.Scene}, func(d *scenes.Definition) string { return d.Name })
	if err != nil {
		return err
	}
	barrier := barrierTime()
	parts := map[string][]time.Duration{betweenRounds: make([]time.Duration, len(simulatedCores))}
	parallel.Trace = func(task func(int, int), times []time.Duration) {
		name := path.Base(runtime.FuncForPC(reflect.ValueOf(task).Pointer()).Name())
		if parts[name] == nil {
			parts[name] = make([]time.Duration, len(simulatedCores))
		}
		for i, cores := range simulatedCores {
			tasks := times
			if strings.HasPrefix(name, "evaluate.") { // it has one task for each thread, and they share its episodes
				tasks = slices.Repeat([]time.Duration{times[0] / time.Duration(cores)}, cores)
			}
			parts[name][i] += roundTime(tasks, cores, barrier)
		}
	}
	onOne, err := c.timeRun(chosen[0], 1)
	parallel.Trace = nil
	onTwo, errOnTwo := c.timeRun(chosen[0], 2)
	if err := cmp.Or(err, errOnTwo); err != nil {
		return err
	}
	serial := onOne - sumOfParts(parts, 0)
	parts[betweenRounds] = slices.Repeat([]time.Duration{serial}, len(simulatedCores))

	header("Seconds", "1 core", "2", "4", "8", "16")
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		cells := []any{name}
		for _, spent := range parts[name] {
			cells = append(cells, fmt.Sprintf("%.2f", spent.Seconds()))
		}
		row(cells...)
	}
	cells := []any{"Times as fast"}
	for i := range simulatedCores {
		cells = append(cells, fmt.Sprintf("%.2f", onOne.Seconds()/sumOfParts(parts, i).Seconds()))
	}
	row(cells...)
	fmt.Printf("\nA barrier takes %v. Two real cores are %.2f times as fast as one.\n", barrier, onOne.Seconds()/onTwo.Seconds())
	return nil
}

func sumOfParts(parts map[string][]time.Duration, column int) (sum time.Duration) {
	for _, spent := range parts {
		sum += spent[column]
	}
	return sum
}

// roundTime returns how long some tasks take on so many cores.
func roundTime(tasks []time.Duration, cores int, barrier time.Duration) time.Duration {
	busy := make([]time.Duration, cores)
	for _, task := range tasks {
		busy[slices.Index(busy, slices.Min(busy))] += task
	}
	// Each further core claims its tasks and reports them done through the same cache lines.
	return slices.Max(busy) + barrier*time.Duration(min(cores, len(tasks))-1)
}

// barrierTime is what a round costs on two threads, beyond its tasks.
func barrierTime() time.Duration {
	const rounds, taskTime = 10_000, 10 * time.Microsecond
	pool := parallel.New(2)
	defer pool.Close()
	start := time.Now()
	for range rounds {
		pool.Run(2, func(int, int) {
			for began := time.Now(); time.Since(began) < taskTime; {
			}
		})
	}
	return time.Since(start)/rounds - taskTime
}

func (c *coresCommand) timeRun(scene *scenes.Definition, threads int) (time.Duration, error) {
	preset, err := trainer.Preset(scene, trainer.DefaultPreset)
	if err != nil {
		return 0, err
	}
	settings, err := trainer.LoadConfig(scene, config.Sources{Config: preset})
	if err != nil {
		return 0, err
	}
	t, err := trainer.New(trainer.Options{Scene: scene, Config: settings, Seed: firstUnseenSeed, Threads: threads})
	if err != nil {
		return 0, err
	}
	defer t.Close()
	start := time.Now()
	for err == nil && !t.Done() && t.Steps() < c.Steps {
		err = t.Advance()
	}
	return time.Since(start), err
}
