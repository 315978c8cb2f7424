package cli_test

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gofrs/flock"

	"github.com/gymkhana/gymkhana/scenes/builtin"
	"github.com/gymkhana/gymkhana/trainer/cli"
)

// train runs a command line and checks its status. It returns stdout and stderr together.
func train(t *testing.T, status int, line string, wanted ...string) string {
	t.Helper()
	var out bytes.Buffer
	if got := cli.Run(context.Background(), strings.Fields(line), &out, &out, builtin.All...); got != status {
		t.Fatalf("train %s: status %d, want %d\n%s", line, got, status, out.String())
	}
	for _, want := range wanted {
		if !strings.Contains(filepath.ToSlash(out.String()), want) {
			t.Errorf("train %s does not say %q:\n%s", line, want, out.String())
		}
	}
	return out.String()
}

func trainJSON(t *testing.T, line string, keys ...string) map[string]any {
	t.Helper()
	var stdout, stderr bytes.Buffer
	var result map[string]any
	cli.Run(context.Background(), strings.Fields(line+" --json"), &stdout, &stderr, builtin.All...)
	if err := json.Unmarshal(stdout.Bytes(), &result); err != nil {
		t.Fatalf("train %s: %v\n%s%s", line, err, stdout.String(), stderr.String())
	}
	for _, key := range keys {
		if result[key] == nil {
			t.Errorf("train %s gives no %s", line, key)
		}
	}
	return result
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

const short = "cartpole --max-steps 6000 --set checkpoint_interval=2000 --set run.evaluation.episodes=4"

func TestBadUsageGetsStatus2AndTheChoices(t *testing.T) {
	t.Chdir(t.TempDir())
	for line, want := range map[string]string{
		"":                                     "Scenes: flag, flag-solo",
		"flg":                                  `did you mean "flag"?`,
		"flag --sed 1":                         "--seed, --threads",
		"flag --set mass=1":                    "agent_mass",
		"flag --set flag_max_position=99":      "9.5",
		"flag --max-steps 1.5":                 "max_steps",
		"flag --preset v9":                     "selfplay",
		"flag --opponent hunter":               "random, chaser",
		"flag --initialize-from chaser":        "not a model",
		"flag --initialize-from cartpole/best": "its sensor 0 is state [4], but the scene's is state [7]",
		"flag missing.yaml":                    "missing.yaml",
		"flag --run-id ../up":                  "plain folder name",
		"flag --resume":                        "no run of flag",
		"flag --resume --force":                "choose one",
		"cartpole --level " + os.DevNull:       "cartpole has no levels",
		"eval flag nobody":                     "random, chaser",
		"eval flag cartpole/best":              "does not fit the scene",
		"eval flag random --set wind=1":        "flag_max_position, agent_mass",
		"eval flag random --episodes 0":        "--episodes",
		"eval cartpole random random":          "takes one player",
		"tournament flag random":               "2 to 64 players",
		"tournament cartpole random best":      "no contest",
		"export flag/bset":                     "flag/best",
		"bench pnog":                           "unknown scene",
		"flag --set network_settings.hidden_units=60000 --set network_settings.num_layers=30": "hidden",
	} {
		train(t, 2, line, want)
	}
	if runs, _ := filepath.Glob("results/[a-z]*"); runs != nil {
		t.Errorf("bad usage left %v behind", runs)
	}
}

func TestASecondRunLeavesTheFirstAlone(t *testing.T) {
	t.Chdir(t.TempDir())
	first := trainJSON(t, short, "steps", "updates", "resumed_from", "seconds", "steps_per_s", "mean_reward", "observation_size", "kernel", "model", "last_model")
	model := read(t, first["model"].(string))
	train(t, 0, short+" --seed 2", "play cartpole results/cartpole-2")
	train(t, 2, short+" --run-id cartpole", "--resume", "--force")
	write(t, "force.yaml", "default_settings: {max_steps: 100}\ncheckpoint_settings: {run_id: cartpole, force: true}")
	train(t, 0, "cartpole force.yaml", "is now in results/cartpole.old-1")
	train(t, 0, short+" --run-id cartpole --force --threads 1", "is now in results/cartpole.old-2")
	for _, dir := range []string{"cartpole.old-1", "cartpole"} {
		if !bytes.Equal(model, read(t, "results/"+dir+"/best.safetensors")) {
			t.Errorf("%s does not hold the first run's model", dir)
		}
	}
}

func TestResume(t *testing.T) {
	t.Chdir(t.TempDir())
	train(t, 0, short+" --run-id r")
	want := read(t, "results/r/last.safetensors")
	train(t, 0, "cartpole --resume", "has finished", "--max-steps 12000")
	train(t, 2, "cartpole --resume --run-id q", "alid choices: r")
	train(t, 2, "flag --resume --run-id r", "it is a run of cartpole")
	train(t, 2, "cartpole --resume --seed 5", "its seed is 1")
	train(t, 2, "cartpole --resume --copies 8 --set network_settings.hidden_units=8", "hidden_units: 64 -> 8", "run.copies")
	train(t, 2, "cartpole --resume --set reward_signals.rnd.strength=1", "cannot change")

	saved, _ := filepath.Glob("results/r/checkpoints/*")
	latest := saved[len(saved)-1]
	write(t, latest, string(read(t, latest)[:5000]))
	train(t, 0, "cartpole --resume", filepath.Base(latest)+" is damaged", "from step 4")
	if !bytes.Equal(want, read(t, "results/r/last.safetensors")) {
		t.Error("the checkpoint before the damaged one leads to another model")
	}

	lock := flock.New("results/.locks/r")
	if err := lock.Lock(); err != nil {
		t.Fatal(err)
	}
	train(t, 2, "cartpole --resume", "another process")
	train(t, 2, "cartpole --run-id r --force", "another process")
	lock.Close()

	train(t, 0, "cartpole --resume --max-steps 2e4 --set hyperparameters.beta=0.5", "beta: 0.001 -> 0.5", "schedules are recomputed", "at step 20,0")
	if saved, _ = filepath.Glob("results/r/checkpoints/*.checkpoint"); len(saved) != 5 {
		t.Errorf("keep_checkpoints is 5, and there are %d", len(saved))
	}
}

func TestTargetAndTimeOnlyStopARun(t *testing.T) {
	t.Chdir(t.TempDir())
	train(t, 0, "cartpole --run-id whole")
	train(t, 0, "cartpole --run-id parts --max-time 1ns", "Out of time", "--resume --run-id parts")
	if stopped := trainJSON(t, "cartpole --run-id parts --resume --target 100"); stopped["stopped"] != "target" || stopped["steps"].(float64) > 80_000 {
		t.Error(stopped)
	}
	if end := trainJSON(t, "cartpole --run-id parts --resume"); end["resumed_from"] == 0.0 || end["mean_reward"].(float64) < 475 {
		t.Error(end)
	}
	if !bytes.Equal(read(t, "results/whole/last.safetensors"), read(t, "results/parts/last.safetensors")) {
		t.Error("stopping changed the model")
	}
}

func TestALevelAndAnOpponentTravelWithTheRun(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "level.yaml", "border: void\nbutton: boost\nwalls: [{from: [0, -4], to: [0, 4]}]")
	const tiny = " --level level.yaml --set observe_distance=true --max-steps 1000 --set run.evaluation.episodes=2"
	train(t, 0, "flag --run-id rival"+tiny, "play flag keyboard results/rival")
	train(t, 0, "flag --run-id pupil --opponent results/rival"+tiny)
	if bytes.Contains(read(t, "results/pupil/last.safetensors"), []byte("results")) {
		t.Error("the model holds a path")
	}
	os.Remove("level.yaml")
	os.RemoveAll("results/rival")
	train(t, 0, "flag --run-id pupil --resume --max-steps 2000")
	train(t, 0, "eval flag results/pupil --episodes 4", "button_presses", "careless_falls")
}

func TestEvalDoesNotDependOnThreads(t *testing.T) {
	const line = "eval flag-void best --episodes 61 --seed 4 --set agent_mass=5"
	if train(t, 0, line+" --threads 1") != train(t, 0, line+" --threads 2") {
		t.Error("the results differ")
	}
	r := trainJSON(t, line, "episodes", "mean_reward", "interval", "mean_length", "stats", "wins", "losses", "draws")
	if r["wins"].(float64)+r["losses"].(float64)+r["draws"].(float64) != 61 {
		t.Error(r)
	}
	// Gymnasium's figure for random play is 22.0, with a deviation of 11.7.
	interval := trainJSON(t, "eval cartpole random --episodes 2000")["interval"].([]any)
	if low, high := interval[0].(float64), interval[1].(float64); low > 22.4 || high < 21.6 || high-low < 0.9 || high-low > 1.15 {
		t.Error("random play on cartpole scores", interval)
	}
}

func TestShippedArenaModelsBeatTheChaser(t *testing.T) {
	for _, scene := range []string{"flag", "flag-void", "flag-walls", "flag-button"} {
		if r := trainJSON(t, "eval "+scene+" best chaser --episodes 100"); r["wins"].(float64) < 68 {
			t.Error(scene, r)
		}
	}
}

func TestTheOtherCommands(t *testing.T) {
	t.Chdir(t.TempDir())
	train(t, 0, "--help", "tournament")
	train(t, 0, "list", "flag-button:", "players: random, chaser, best", "--set button_effect=boost")
	trainJSON(t, "bench flag --time 10ms --threads 1", "decisions_per_s")
	train(t, 0, "tournament flag-void random best chaser --episodes 20", "95% interval", "tournament.png")
	if standings := trainJSON(t, "tournament flag-void random best --episodes 20", "table", "heat_map")["standings"].([]any); standings[0].(map[string]any)["player"] != "best" {
		t.Error(standings)
	}
	train(t, 0, short+" --run-id r")
	train(t, 0, "check results/r/configuration.yaml", "max_steps: 6000")
	train(t, 0, "report results/r", "report.html")
	train(t, 0, "export results/r -o r.onnx", "r.onnx")
	train(t, 0, "export flag/best -o f.onnx --sensors rays,state", "f.onnx")
	train(t, 2, "export flag/best -o f.onnx --sensors rays", "state, rays")
	train(t, 2, "export results/r -o results/r/best.safetensors", "left alone")
}
