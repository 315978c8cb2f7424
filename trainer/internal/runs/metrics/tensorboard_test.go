//go:build e2e

package metrics_test

import (
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gymkhana/gymkhana/trainer/internal/runs/metrics"
)

// Most rows of metrics lie between two checkpoints, so a kill leaves some to drop.
const selfPlay = `default_settings:
  hyperparameters: {batch_size: 256, buffer_size: 1024}
  network_settings: {hidden_units: 32}
  self_play: {save_steps: 5000}
  checkpoint_interval: 40000
  summary_freq: 1
  max_steps: 200000
run: {evaluation: {episodes: 2}}
environment_parameters:
  flag_max_position:
    curriculum:
      - {name: near, value: 2, completion_criteria: {behavior: FlagCapture, measure: progress, threshold: 0.3}}
      - {name: far, value: 9}
`

type histogram struct {
	Step int64
	// Buckets are each one's two edges and its count.
	Buckets [][3]float64
}

func (h histogram) hasMean(mean metrics.Point) bool {
	var low, high, count float64
	for _, bucket := range h.Buckets {
		low += bucket[0] * bucket[2]
		high += bucket[1] * bucket[2]
		count += bucket[2]
	}
	return h.Step == mean.Step && low/count-1e-4 <= mean.Value && mean.Value <= high/count+1e-4
}

func lastStep(dir string) int64 {
	series, _ := metrics.Read(dir) // there is no table at first
	if points := series["Policy/Entropy"]; len(points) > 0 {
		return points[len(points)-1].Step
	}
	return 0
}

// killPast starts a run, and kills it once its metrics are past a step.
func killPast(t *testing.T, train *exec.Cmd, dir string, step int64) {
	t.Helper()
	must(t, train.Start())
	for deadline := time.Now().Add(time.Minute); lastStep(dir) < step && time.Now().Before(deadline); {
		time.Sleep(2 * time.Millisecond)
	}
	must(t, train.Process.Kill())
	if err := train.Wait(); err == nil || lastStep(dir) < step {
		t.Fatalf("the run was not killed past step %d: %v", step, err)
	}
}

func TestTensorBoardReadsAKilledAndResumedRun(t *testing.T) {
	home := t.TempDir()
	binary, dir := filepath.Join(home, "train"), filepath.Join(home, "results", "flag", "FlagCapture")
	if out, err := exec.Command("go", "build", "-o", binary, "../../../../cmd/train").CombinedOutput(); err != nil {
		t.Fatal(err, string(out))
	}
	must(t, os.WriteFile(filepath.Join(home, "config.yaml"), []byte(selfPlay), 0o666))
	train := func(argument string) *exec.Cmd {
		command := exec.Command(binary, "flag", argument, "--threads", "1")
		command.Dir = home
		return command
	}
	killPast(t, train("config.yaml"), dir, 10_000) // back to step 0
	killPast(t, train("--resume"), dir, 55_000)
	killPast(t, train("--resume"), dir, 100_000)
	must(t, train("--resume").Run())

	python := exec.Command(os.Getenv("GYMKHANA_PYTHON"), "-B", "testdata/board.py", dir)
	python.Stderr = os.Stderr
	output, err := python.Output()
	must(t, err)
	var boards map[string]struct {
		Scalars    map[string][]metrics.Point
		Texts      []string
		Histograms map[string][]histogram
	}
	must(t, json.Unmarshal(output, &boards))
	table, err := metrics.Read(dir)
	must(t, err)
	for _, mode := range []string{"purging", "raw"} {
		board := boards[mode]
		if len(board.Texts) != 1 || !strings.Contains(board.Texts[0], "buffer_size: 1024") {
			t.Errorf("%s: Hyperparameters has %d texts: %.80q", mode, len(board.Texts), board.Texts)
		}
		const rewards = "Environment/Cumulative Reward"
		if !slices.EqualFunc(board.Histograms[rewards+"_hist"], table[rewards], histogram.hasMean) {
			t.Errorf("%s: the %d histograms do not fit the %d mean rewards", mode, len(board.Histograms[rewards+"_hist"]), len(table[rewards]))
		}
		for tag, want := range table {
			if !slices.EqualFunc(board.Scalars[tag], want, func(a, b metrics.Point) bool {
				return a.Step == b.Step && math.Abs(a.Value-b.Value) <= 1e-6*math.Abs(b.Value)
			}) {
				t.Errorf("%s: the %d points of %s differ from the table's %d", mode, len(board.Scalars[tag]), tag, len(want))
			}
		}
	}
	for tag, points := range table {
		for i := 1; i < len(points); i++ {
			if gap := points[i].Step - points[i-1].Step; gap <= 0 || tag == "Policy/Entropy" && gap > 3000 {
				t.Errorf("%s goes from step %d to %d", tag, points[i-1].Step, points[i].Step)
			}
		}
	}
	for _, tag := range []string{
		"Environment/Cumulative Reward", "Environment/Episode Length", "Environment/Lesson Number/flag_max_position",
		"Policy/Entropy", "Policy/Learning Rate", "Policy/Epsilon", "Policy/Beta", "Policy/Extrinsic Reward",
		"Policy/Extrinsic Value Estimate", "Losses/Policy Loss", "Losses/Value Loss", "Self-play/ELO",
		"Policy/KL", "Policy/Clip Fraction", "Policy/Explained Variance", "Run/Steps per Second",
	} {
		if len(table[tag]) == 0 {
			t.Errorf("%s is missing", tag)
		}
	}
}
