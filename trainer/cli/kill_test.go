//go:build e2e && unix

package cli_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gymkhana/gymkhana/trainer/internal/runs/metrics"
)

const (
	interval = 3000
)

// Saves come every other update, so that many kills land in one.
const killed = `default_settings:
  trainer_type: ppo
  hyperparameters: {batch_size: 256, buffer_size: 1024, learning_rate: 2.0e-3}
  network_settings: {hidden_units: 64, normalize: true}
  self_play: {save_steps: 5000, swap_steps: 3000, window: 4}
  checkpoint_interval: 3000
  summary_freq: 1
  max_steps: 500000
run: {evaluation: {interval: 100000, episodes: 4}}
environment_parameters:
  agent_mass: {sampler_type: uniform, sampler_parameters: {min_value: 5, max_value: 20}}
  flag_max_position:
    curriculum:
      - {name: a, value: 2, completion_criteria: {behavior: FlagCapture, measure: win_rate, threshold: 0.2, min_lesson_length: 20}}
      - {name: b, value: 5, completion_criteria: {behavior: FlagCapture, measure: progress, threshold: 0.2, require_reset: true}}
      - {name: c, value: 9}
`

func buildTrain(t *testing.T) string {
	t.Helper()
	binary := filepath.Join(t.TempDir(), "train")
	if out, err := exec.Command("go", "build", "-o", binary, "../../cmd/train").CombinedOutput(); err != nil {
		t.Fatal(err, string(out))
	}
	t.Chdir(t.TempDir())
	write(t, "config.yaml", killed)
	return binary
}

type outcome struct {
	Steps       int64
	ResumedFrom int64 `json:"resumed_from"`
	Stopped     string
}

func complete(t *testing.T, binary, line string) {
	t.Helper()
	if out, err := exec.Command(binary, strings.Fields(line)...).CombinedOutput(); err != nil {
		t.Fatalf("train %s: %v %s", line, err, out)
	}
}

// trainedTo returns the last step in the cut run's metrics, which get a row at every update.
func trainedTo() int64 {
	series, err := metrics.Read("results/cut/FlagCapture")
	if points := series["Policy/Entropy"]; err == nil && len(points) > 0 {
		return points[len(points)-1].Step
	}
	return 0
}

// caughtUp reports whether the last checkpoint has all that the metrics have.
// They lack the last update's row if its evaluation was still under way.
func caughtUp(reached, saved int64) bool { return reached <= saved && saved-reached < interval/2 }

func scratchFiles() []string {
	found, _ := filepath.Glob("results/cut/checkpoints/.saving-*")
	return found
}

func savedAt() int64 {
	saved, _ := filepath.Glob("results/cut/checkpoints/*.checkpoint")
	step, _ := strconv.ParseInt(strings.TrimSuffix(filepath.Base(saved[len(saved)-1]), ".checkpoint"), 10, 64)
	return step
}

func TestKilledRunsEndWithTheSameModel(t *testing.T) {
	binary := buildTrain(t)
	complete(t, binary, "flag config.yaml --run-id whole --threads 2")
	complete(t, binary, "flag config.yaml --run-id cut --max-time 1ns")

	random := rand.New(rand.NewPCG(1, 2))
	kills, inSave := 0, 0
	for round := 0; kills < 60; round++ {
		signal := []syscall.Signal{syscall.SIGKILL, syscall.SIGKILL, syscall.SIGINT, syscall.SIGKILL, syscall.SIGKILL, syscall.SIGTERM}[round%6]
		from := savedAt()
		var stdout, stderr bytes.Buffer
		cmd := exec.Command(binary, "flag", "--resume", "--run-id", "cut", "--json", "--threads", strconv.Itoa(1+random.IntN(3)))
		cmd.Stdout, cmd.Stderr = &stdout, &stderr
		for _, left := range scratchFiles() {
			os.Remove(left)
		}
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		// Some kills come while it starts; the rest once it is training, and half of those when a save has begun.
		waitFor := func(done func() bool) {
			for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(100 * time.Microsecond) {
				if time.Now().After(deadline) {
					t.Fatal("the run makes no progress\n", stderr.String())
				}
			}
		}
		saving := func() bool { return len(scratchFiles()) > 0 }
		if round%6 != 0 {
			waitFor(func() bool { return savedAt() > from })
		}
		time.Sleep(time.Duration(random.IntN(25_000)) * time.Microsecond)
		if round%3 == 1 {
			waitFor(saving)
		}
		if err := cmd.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		err := cmd.Wait()
		reached, saved := trainedTo(), savedAt()
		if strings.Contains(stderr.String(), "damaged") || strings.Contains(stderr.String(), "changed") {
			t.Fatal(stderr.String())
		}
		if signal != syscall.SIGKILL {
			var o outcome
			if err != nil || json.Unmarshal(stdout.Bytes(), &o) != nil || o.Stopped != "interrupted" || o.ResumedFrom != from || o.Steps != saved || !caughtUp(reached, saved) {
				t.Fatalf("%v: %v, %+v; it began at %d, reached %d and saved %d", signal, err, o, from, reached, saved)
			}
			continue
		}
		if kills++; saving() {
			inSave++
		}
		if err == nil || reached-saved > interval {
			t.Fatalf("kill %d: %v; it reached %d and saved %d", kills, err, reached, saved)
		}
	}
	if t.Logf("%d kills, %d of them inside a save, by step %d", kills, inSave, savedAt()); inSave == 0 {
		t.Error("no kill came inside a save")
	}
	complete(t, binary, "flag --resume --run-id cut --threads 1")
	for _, file := range []string{"last.safetensors", "best.safetensors"} {
		if !bytes.Equal(read(t, "results/whole/"+file), read(t, "results/cut/"+file)) {
			t.Errorf("%s differs", file)
		}
	}
	whole, _ := metrics.Read("results/whole/FlagCapture")
	cut, _ := metrics.Read("results/cut/FlagCapture")
	for _, tag := range []string{"Self-play/ELO", "Environment/Cumulative Reward", "Environment/Lesson Number/flag_max_position"} {
		if len(whole[tag]) == 0 || !slices.Equal(whole[tag], cut[tag]) {
			t.Errorf("%s differs", tag)
		}
	}
}

// A limit on file size fails a write halfway, as a full disk does.
func TestAFailedSaveLeavesTheLastGoodState(t *testing.T) {
	binary := buildTrain(t)
	complete(t, binary, "flag config.yaml --run-id whole --max-steps 20000")
	complete(t, binary, "flag config.yaml --run-id full --max-steps 20000 --max-time 1ns")
	blocks := len(read(t, "results/full/checkpoints/000000000000000.checkpoint"))/512 + 20 // later ones are larger
	cmd := exec.Command("sh", "-c", `ulimit -f "$1"; exec "$0" flag --resume --run-id full`, binary, strconv.Itoa(blocks))
	out, _ := cmd.CombinedOutput()
	if text := string(out); cmd.ProcessState.ExitCode() != 1 || !strings.Contains(text, "cannot write results/full/checkpoints/") || !strings.Contains(text, "kept as it was at step 0") {
		t.Fatal(cmd.ProcessState, text)
	}
	complete(t, binary, "flag --resume --run-id full")
	if !bytes.Equal(read(t, "results/whole/last.safetensors"), read(t, "results/full/last.safetensors")) {
		t.Error("the resumed run differs")
	}
}

// As in train 2>&1 | tee log, where Ctrl-C ends tee first.
func TestAClosedPipeStopsNeitherTrainingNorSaving(t *testing.T) {
	binary := buildTrain(t)
	complete(t, binary, "flag config.yaml --run-id cut --max-time 1ns")
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGHUP} {
		reader, writer, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		reader.Close()
		from := savedAt()
		cmd := exec.Command(binary, "flag", "--resume", "--run-id", "cut") // which begins with a notice
		cmd.Stdout, cmd.Stderr = writer, writer
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		writer.Close()
		for deadline := time.Now().Add(time.Minute); savedAt() == from && time.Now().Before(deadline); {
			time.Sleep(time.Millisecond)
		}
		if err := errors.Join(cmd.Process.Signal(signal), cmd.Wait()); err != nil || !caughtUp(trainedTo(), savedAt()) {
			t.Errorf("%v: %v; it reached %d and saved %d", signal, err, trainedTo(), savedAt())
		}
	}
}

func TestARunThatUlimitCannotHoldIsRefused(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux holds a heap to ulimit")
	}
	binary := buildTrain(t)
	for _, limit := range []string{"-v 3000000", "-d 1000000"} {
		for buffer, status := range map[string]int{"1024": 0, "30000000": 2} {
			script := "ulimit " + limit + `; exec "$0" cartpole --max-steps 1e9 --max-time 10ms --threads 1 --set hyperparameters.buffer_size=` + buffer
			cmd := exec.Command("sh", "-c", script, binary)
			out, _ := cmd.CombinedOutput()
			if cmd.ProcessState.ExitCode() != status || strings.Contains(string(out), "goroutine") {
				t.Errorf("%s: %v\n%.500s", script, cmd.ProcessState, out)
			}
		}
	}
}
