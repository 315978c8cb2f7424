package cli_test

import (
	"os"
	"strings"
	"testing"
)

func writeConfig(t *testing.T, path, rate, more string) {
	t.Helper()
	write(t, path, "default_settings: {max_steps: 200, hyperparameters: {batch_size: 32, buffer_size: 64, learning_rate: "+rate+"}, network_settings: {hidden_units: 4}}\n"+
		"run: {evaluation: {episodes: 2}}\n"+more)
}

func TestAResumeFindsTheRunThatTheCommandDescribes(t *testing.T) {
	t.Chdir(t.TempDir())
	writeConfig(t, "a.yaml", "0.001", "")
	writeConfig(t, "b.yaml", "0.002", "")
	writeConfig(t, "c.yaml", "0.003", "")
	write(t, "level.yaml", "border: void")
	const stopped = " --max-time 1ns"
	runs := [][2]string{
		{"a", "a.yaml"},
		{"seed", "a.yaml --seed 2"},
		{"set", "a.yaml --set hyperparameters.beta=0.5"},
		{"length", "a.yaml --max-steps 300"},
		{"level", "a.yaml --level level.yaml"},
		{"pupil", "a.yaml --initialize-from results/a"},
		{"preset", "--set hyperparameters.beta=0.5"},
		{"b", "b.yaml"},
	}
	for _, run := range runs {
		train(t, 0, "flag "+run[1]+stopped+" --run-id "+run[0])
	}
	for _, run := range runs {
		said := train(t, 0, "flag "+run[1]+stopped+" --resume", "resuming results/"+run[0]+" ")
		if strings.Contains(said, "changed") {
			t.Errorf("%s: %s", run[1], said)
		}
	}
	train(t, 0, "flag --resume"+stopped, "resuming results/b ")
	train(t, 0, "flag --resume --max-steps 400"+stopped, "resuming results/b ", "max_steps: 200 -> 400")
	train(t, 0, "flag results/seed/configuration.yaml --resume"+stopped, "resuming results/seed ")
	train(t, 2, "flag c.yaml --resume", "no run was started as this command says", "--run-id b  (its seed is 1, and its config b.yaml)")
	train(t, 2, "flag --resume --set hyperparameters.beta=0.9", "any of several runs", "--run-id")
	train(t, 0, "flag c.yaml --resume --run-id a"+stopped, "0.001 -> 0.003")
	writeConfig(t, "b.yaml", "0.009", "")
	train(t, 0, "flag ./b.yaml --resume"+stopped, "resuming results/b ", "0.002 -> 0.009")
}

func TestAResumeSaysWhatItDoesNotUse(t *testing.T) {
	t.Chdir(t.TempDir())
	writeConfig(t, "a.yaml", "0.001", "")
	train(t, 0, "flag a.yaml --run-id rival")
	train(t, 0, "flag a.yaml --run-id r --opponent results/rival")
	const resume = "flag --resume --run-id r"
	if said := train(t, 0, resume); strings.Contains(said, "edited") || strings.Contains(said, "own copy") {
		t.Error(said)
	}
	train(t, 0, resume+" --initialize-from best", "--initialize-from best is ignored")
	train(t, 0, resume+" --set init_path=best", "init_path: unset -> best is ignored")
	train(t, 0, "flag a.yaml --run-id rival --force --seed 2")
	train(t, 0, resume, "results/rival is no longer what the run was given")

	const settings = "results/r/configuration.yaml"
	edited := strings.Replace(string(read(t, settings)), "learning_rate: 0.001", "learning_rate: 0.007", 1)
	write(t, settings, edited)
	train(t, 0, resume, "configuration.yaml was edited", "results/r/edited.yaml")
	if string(read(t, "results/r/edited.yaml")) != edited {
		t.Error("the edit is lost")
	}
	write(t, settings, edited)
	if said := train(t, 0, "flag --resume "+settings, "0.001 -> 0.007"); strings.Contains(said, "was edited") {
		t.Error(said)
	}
}

// ML-Agents writes the flags of a run into its configuration.yaml.
func TestAFileThatAsksToResume(t *testing.T) {
	t.Chdir(t.TempDir())
	writeConfig(t, "unity.yaml", "0.001", "checkpoint_settings: {run_id: theirs, resume: true}")
	train(t, 0, "cartpole unity.yaml --run-id mine", "unity.yaml has checkpoint_settings.resume", "a new one starts", "results/mine/")
	train(t, 0, "cartpole unity.yaml --run-id mine", "unity.yaml has checkpoint_settings.resume", "results/mine has finished")
	train(t, 2, "flag unity.yaml --run-id mine", "it is a run of cartpole", "unity.yaml has checkpoint_settings: {resume: true}")
	train(t, 2, "cartpole unity.yaml --resume --run-id absent", "absent")

	if err := os.Mkdir("results/theirs", 0o777); err != nil {
		t.Fatal(err)
	}
	train(t, 0, "cartpole unity.yaml", "results/theirs-2/")
	writeConfig(t, "from.yaml", "0.001", "checkpoint_settings: {initialize_from: gone}")
	train(t, 2, "cartpole from.yaml", "from.yaml has checkpoint_settings: {initialize_from: gone}")
}
