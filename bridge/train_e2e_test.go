//go:build e2e

package bridge_test

import (
	"bytes"
	"encoding/json"
	"image/gif"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gymkhana/gymkhana/scenes/builtin"
	"github.com/gymkhana/gymkhana/trainer/cli"
)

const (
	guess = "gym:envs:Guess-v0"
	quick = `default_settings:
  hyperparameters: {batch_size: 64, buffer_size: 256, learning_rate: 0.01, learning_rate_schedule: constant, beta_schedule: constant, epsilon_schedule: constant}
  network_settings: {hidden_units: 16, num_layers: 1}
  reward_signals: {extrinsic: {gamma: 0.9}}
  max_steps: 4096
run: {copies: 16, evaluation: {episodes: 20}}
`
)

type result struct {
	Model      string
	LastModel  string  `json:"last_model"`
	MeanReward float64 `json:"mean_reward"`
	BestScore  float64 `json:"best_score"`
	Resumed    int     `json:"resumed_from"`
	Sides      []struct{ Wins, Losses int }
	status     int
	stderr     string
}

func inNewFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("quick.yaml", []byte(quick), 0o644))
}

func try(t *testing.T, line string) (r result) {
	var stdout, stderr bytes.Buffer
	r.status = cli.Run(t.Context(), strings.Fields("--json "+line), &stdout, &stderr, builtin.All...)
	r.stderr = stderr.String()
	if r.status == 0 {
		must(t, json.Unmarshal(stdout.Bytes(), &r))
	}
	return r
}

func train(t *testing.T, line string) result {
	t.Helper()
	r := try(t, line)
	if r.status != 0 {
		t.Fatalf("train %s: %s", line, r.stderr)
	}
	return r
}

func wantWords(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("%q is not in:\n%s", word, text)
		}
	}
}

func read(t *testing.T, path string) []byte {
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}

func TestArgumentsReachTheModelAndAnExactResume(t *testing.T) {
	inNewFolder(t)
	whole := train(t, guess+" quick.yaml --set env.pay=3 --set env.fault=prints --run-id whole")
	train(t, guess+" quick.yaml --set env.pay=3 --set env.fault=prints --run-id cut --max-steps 2048 --threads 1")
	resumed := train(t, guess+" --resume --run-id cut --max-steps 4096")
	if resumed.Resumed == 0 || !bytes.Equal(read(t, whole.LastModel), read(t, resumed.LastModel)) {
		t.Errorf("the resumed run differs: %s", resumed.stderr)
	}
	want(t, "with the model's pay", train(t, "eval "+guess+" whole --deterministic -o a.gif").MeanReward, "30")
	want(t, "with the user's", train(t, "eval "+guess+" whole --deterministic --episodes 9 --set env.pay=2").MeanReward, "20")
	film, err := gif.DecodeAll(bytes.NewReader(read(t, "a.gif")))
	must(t, err)
	want(t, "the GIF", []int{len(film.Image), film.Delay[0], film.Config.Width}, "[11 10 12]")
}

func TestAnUnseededGameResumesAfresh(t *testing.T) {
	inNewFolder(t)
	train(t, guess+" quick.yaml --set env.seeded=false --max-steps 512")
	wantWords(t, train(t, guess+" --resume --max-steps 1024").stderr, "all that was learnt is kept", "does not follow from the seed")
}

func TestAModelCannotNameAFile(t *testing.T) {
	inNewFolder(t)
	model := train(t, guess+" quick.yaml --set env.note=./note --max-steps 256").Model
	must(t, os.Remove("note"))
	wantWords(t, try(t, "eval "+guess+" "+model).stderr, "--set env.note=")
	train(t, "export "+model)
	train(t, "report results")
	try(t, guess+" quick.yaml --resume --seed 1 --set env.pay=2 --run-id other")
	if _, err := os.Stat("note"); err == nil {
		t.Error("the constructor was given the model's path")
	}
}

func TestEveryLearnerLearns(t *testing.T) {
	inNewFolder(t)
	for _, method := range []string{"ppo", "a2c", "reinforce", "cem", "dqn", "pqn", "sac", "q_learning", "sarsa", "double_q", "monte_carlo --set reward_signals.extrinsic.gamma=0.1"} {
		model := train(t, guess+" --method "+method+" --max-steps 6000").LastModel
		want(t, method, train(t, "eval "+guess+" "+model+" --deterministic --episodes 20").MeanReward, "10")
	}
}

func TestSelfPlayLearnsAGameInTurns(t *testing.T) {
	inNewFolder(t)
	model := train(t, "pettingzoo:envs:Nim quick.yaml --set self_play.save_steps=1000 --set self_play.swap_steps=500 --max-steps 20000").LastModel
	r := train(t, "eval pettingzoo:envs:Nim "+model+" --episodes 100 --deterministic")
	want(t, "moving first", r.Sides[0], "{50 0}")
	train(t, "tournament pettingzoo:envs:Nim random "+model+" --episodes 20")
}

func TestAStudySweepsArguments(t *testing.T) {
	inNewFolder(t)
	study := "scene: " + guess + "\nconfig: quick.yaml\ngrid: {env.pay: [1, 100]}\n"
	must(t, os.WriteFile("study.yaml", []byte(study), 0o644))
	if r := train(t, "sweep study.yaml"); r.BestScore < 900 {
		t.Errorf("the best score is %v", r.BestScore)
	}
}

func TestAFailingHostIsExplainedAndLosesNothing(t *testing.T) {
	inNewFolder(t)
	for fault, words := range map[string][]string{
		"raises":      {"Traceback", "in raises", "KeyError: 'no such door'"},
		"exits":       {"ended unexpectedly", "exit status 3"},
		"crashes":     {"Segmentation fault", "in crashes"},
		"hangs":       {"GYMKHANA_TIMEOUT", "in hangs"},
		"nan_reward":  {"a reward is NaN", "reset(seed="},
		"wrong_shape": {"the shape (2,), but its space has ()"},
		"outside":     {"is 3, which is not in its space"},
		"old_api":     {"step must return"},
	} {
		t.Run(fault, func(t *testing.T) {
			if fault == "hangs" {
				t.Setenv("GYMKHANA_TIMEOUT", "5")
			}
			r := try(t, guess+" quick.yaml --set run.evaluation.interval=100000 --set env.after=70 --set env.fault="+fault)
			want(t, "status", r.status, "1")
			wantWords(t, r.stderr, append(words, "kept as it was at step 1024")...)
		})
	}
	want(t, "resumed from", train(t, guess+" --resume --max-steps 1030").Resumed, "1024")
}

func TestWhatCannotStartIsNamed(t *testing.T) {
	for name, words := range map[string][]string{
		"gym:envs:with_text":            {"observation['mission']", "Text"},
		"gym:envs:nan_observation":      {`number 1 of "observation" is NaN`},
		"gym:CartPol-v1":                {"CartPole"},
		"gym:envs:Nim":                  {"not a gymnasium.Env"},
		"pettingzoo:no_such_module":     {"pip install no_such_module", "PYTHONPATH"},
		guess + " --set env.colour=red": {"unexpected keyword argument 'colour'"},
	} {
		wantWords(t, try(t, "eval "+name+" random").stderr, words...)
	}
	folder := t.TempDir()
	must(t, os.WriteFile(filepath.Join(folder, "gymnasium.py"), []byte("raise ModuleNotFoundError(name='gymnasium')"), 0o644))
	t.Setenv("PYTHONPATH", folder)
	wantWords(t, try(t, "eval "+guess+" random").stderr, "pip install gymnasium")
	t.Setenv("GYMKHANA_PYTHON", filepath.Join(folder, "python"))
	wantWords(t, try(t, "eval "+guess+" random").stderr, "Install Python")
}

func build(t *testing.T, command string) string {
	program := filepath.Join(t.TempDir(), "train")
	if out, err := exec.Command("go", "build", "-o", program, command).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return program
}

func waitFor(t *testing.T, what string, done func() bool) {
	for start := time.Now(); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatal("still waiting for ", what)
		}
	}
}

func TestNoHostOutlivesAKilledTrain(t *testing.T) {
	note := filepath.Join(t.TempDir(), "note")
	command := exec.Command(build(t, "../cmd/train"), "eval", guess, "random", "--episodes=2", "--threads=1", "--set=env.fault=hangs", "--set=env.note="+note)
	must(t, command.Start())
	var pids []string
	waitFor(t, "both copies", func() bool {
		text, _ := os.ReadFile(note)
		pids = strings.Fields(string(text))
		return len(pids) == 2
	})
	time.Sleep(200 * time.Millisecond)
	must(t, command.Process.Kill())
	_ = command.Wait()
	waitFor(t, "the host to end", func() bool {
		state, _ := os.ReadFile("/proc/" + pids[0] + "/stat")
		return len(state) == 0 || strings.Contains(string(state), ") Z ")
	})
}

func TestOurModelsPlayTheRealGames(t *testing.T) {
	want(t, "CartPole", train(t, "eval gym:CartPole-v1 cartpole/best --episodes 10").MeanReward, "500")
	for _, name := range []string{"LunarLander-v3", "Hopper-v5", "Taxi-v3", "Blackjack-v1"} {
		train(t, "eval gym:"+name+" random --episodes 4")
	}
	if os.Getenv("PETTINGZOO") != "" {
		if r := train(t, "eval pettingzoo:pettingzoo.butterfly.knights_archers_zombies_v11 kaz/best --episodes 10"); r.MeanReward < 38 {
			t.Errorf("KAZ scores %v", r.MeanReward)
		}
	}
}

func TestThePythonPackage(t *testing.T) {
	t.Setenv("GYMKHANA_TRAIN", build(t, "../cmd/train"))
	t.Setenv("GYMKHANA_EXAMPLES", build(t, "../examples/cmd/train"))
	if out, err := exec.Command(os.Getenv("GYMKHANA_PYTHON"), "-m", "unittest", "discover", "python/tests").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
}
