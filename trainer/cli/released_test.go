package cli_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
)

// These tests hold every stored format to what the first release did with it; see testdata/v1/README.md.
// They use the command line alone, and every expected value comes from that release.

// inReleasedFiles runs a test in a copy of testdata/v1, on the portable kernels. As those are
// chosen at start-up, it runs the test in a process of its own if they are not in use.
func inReleasedFiles(t *testing.T, test func()) {
	t.Helper()
	if os.Getenv("GYMKHANA_KERNEL") != "portable" {
		command := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		command.Env = append(os.Environ(), "GYMKHANA_KERNEL=portable")
		if output, err := command.CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, output)
		}
		return
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/v1")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	test()
}

// roundsAsReleased is false where the compiler may fuse a multiplication and an addition in a learner.
const roundsAsReleased = runtime.GOARCH == "amd64"

// tensorHash identifies a model file's numbers, whatever its header says of their origin.
func tensorHash(t *testing.T, path string) string {
	t.Helper()
	data := read(t, path)
	sum := sha256.Sum256(data[8+binary.LittleEndian.Uint64(data):])
	return fmt.Sprintf("%x", sum[:8])
}

func TestReleasedModelsScoreTheSame(t *testing.T) {
	inReleasedFiles(t, func() {
		for _, c := range []struct {
			line           string
			reward, length float64
		}{
			{"cartpole models/discrete.safetensors --episodes 10", 87.8, 87.8},
			{"cartpole-rigid models/continuous.safetensors --episodes 10", 21.6, 21.6},
			{"cartpole models/lstm.safetensors --episodes 10", 19.9, 19.9},
			{"pong-pixels models/pixels.safetensors --episodes 1", -21, 911},
			{"frozenlake models/table.safetensors --episodes 10 --set slippery=false", 1, 6},
			{"flag models/level.safetensors --episodes 10", -0.47066, 71.1},
			{"flag chaser random --level level.yaml --episodes 10", 0.5772, 49.7},
		} {
			result := trainJSON(t, "eval "+c.line, "mean_reward", "mean_length")
			reward, length := result["mean_reward"].(float64), result["mean_length"].(float64)
			if math.Abs(reward-c.reward) > 1e-5 || math.Abs(length-c.length) > 1e-5 {
				t.Errorf("train eval %s: reward %v and length %v, want %v and %v", c.line, reward, length, c.reward, c.length)
			}
		}
	})
}

func TestReleasedCheckpointsResumeToTheSameModel(t *testing.T) {
	inReleasedFiles(t, func() {
		for _, c := range []struct {
			id, scene string
			from      int
			tensors   string
		}{
			{"a2c", "cartpole", 773, "0f2242bb8eb75bcb"},
			{"cem", "cartpole", 888, "e253c3768d713199"},
			{"curiosity", "cartpole", 772, "96e4b3879d9865ce"},
			{"double_q", "frozenlake", 2993, "db898e0f314ccbbb"},
			{"dqn", "cartpole", 888, "5d2cdcfb0d9dbfb8"},
			{"imitation", "cartpole", 768, "f73191325077030d"},
			{"lstm", "cartpole", 768, "9ab80da9a06e5fb1"},
			{"monte_carlo", "frozenlake", 2996, "db1e8c7fdec5c02f"},
			{"opponent", "pong-versus", 768, "ead22a3bfa685f77"},
			{"poca", "kaz", 768, "144c5aef50c3514b"},
			{"q_learning", "frozenlake", 2994, "ac715f1198e3f184"},
			{"reinforce", "cartpole", 888, "4c1b578f5417b713"},
			{"sac", "cartpole-rigid", 880, ""}, // it draws its axes by another method now
			{"sac-discrete", "cartpole", 881, "1c3aff41e819a948"},
			{"sarsa", "frozenlake", 2992, "17a9cfbf284464b8"},
			{"selfplay", "flag", 768, "93e1355ebc251357"},
		} {
			said := train(t, 0, c.scene+" --resume --threads 1 --run-id "+c.id, fmt.Sprintf("from step %d\n", c.from), "Finished")
			if strings.Contains(said, "changed") {
				t.Errorf("%s does not go on as it was:\n%s", c.id, said)
			}
			if got := tensorHash(t, "results/"+c.id+"/last.safetensors"); roundsAsReleased && c.tensors != "" && got != c.tensors {
				t.Errorf("%s ends with the tensors %s, want %s", c.id, got, c.tensors)
			}
		}
	})
}

func TestAReleasedRunPlaysPlotsAndTrainsOn(t *testing.T) {
	inReleasedFiles(t, func() {
		train(t, 0, "eval cartpole results/finished --episodes 2")
		train(t, 0, "export results/finished", "CartPole.onnx")
		train(t, 0, "report results/finished", "report.html")
		train(t, 0, "cartpole results/finished/configuration.yaml --run-id again", "Finished at step 1,500")
		rows := read(t, "results/finished/CartPole/metrics.csv")
		train(t, 0, "cartpole --resume --run-id finished --max-steps 2500", "from step 1500\n", "Finished at step 2,50")
		before, after := bytes.Count(rows, []byte("\n")), bytes.Count(read(t, "results/finished/CartPole/metrics.csv"), []byte("\n"))
		if after <= before {
			t.Errorf("the metrics had %d rows, and have %d", before, after)
		}
	})
}

func TestReleasedReplaysAndDemonstrationsShowTheSame(t *testing.T) {
	inReleasedFiles(t, func() {
		// A replay is played against its state hashes on the way to a demonstration.
		train(t, 0, "demo flag.replay -o flag.demo", "188 decisions in 5 episodes")
		train(t, 0, "demo cartpole.replay -o replayed.demo", "500 decisions in 1 episode")
		train(t, 0, "demo cartpole.demo -o copied.demo", "500 decisions in 1 episode")
		if !bytes.Equal(read(t, "replayed.demo"), read(t, "copied.demo")) {
			t.Error("the replay and the demonstration that was made from it differ")
		}
	})
}

func TestAReleasedStudyGoesOnWhereItStopped(t *testing.T) {
	inReleasedFiles(t, func() {
		said := train(t, 0, "sweep study.yaml --threads 1", "results/study;", "2 of 3: 002-seed-1", "3 of 3: 003-seed-1")
		if strings.Contains(said, "1 of 3: 001-seed-1") || strings.Contains(said, "study-2") {
			t.Errorf("finished work was done again:\n%s", said)
		}
		if !roundsAsReleased {
			return
		}
		for path, want := range map[string]string{
			"results/study/best.safetensors":                 "0630e8e8ac89129f",
			"results/study/runs/002-seed-1/last.safetensors": tensorHash(t, "models/discrete.safetensors"),
		} {
			if got := tensorHash(t, path); got != want {
				t.Errorf("%s has the tensors %s, want %s", path, got, want)
			}
		}
	})
}
