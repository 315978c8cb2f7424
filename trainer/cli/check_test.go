package cli_test

import (
	"os"
	"strings"
	"testing"
)

func TestAUnityUsersFilesTrain(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.Mkdir("lessons", 0o777); err != nil {
		t.Fatal(err)
	}
	write(t, "lessons/Zombie.json", `{"measure": "progress", "thresholds": [0.1], "parameters": {"flag_max_position": [2, 9]}}`)
	write(t, "lessons/Zombie.json.meta", "fileFormatVersion: 2")
	write(t, "mine.yaml", "default: {trainer: ppo, gamma: 0.9, max_steps: 300, batch_size: 32, buffer_size: 64}\nHallway: {}\nZombie: {hidden_units: 8}")
	train(t, 0, "check lessons", "behavior: Zombie")
	const line = "flag-solo mine.yaml --curriculum lessons --set run.evaluation.episodes=2"
	train(t, 2, line, "add --behavior Zombie=FlagCapture")
	train(t, 0, line+" --behavior Zombie=FlagCapture", "Finished")
	if resolved := string(read(t, "results/flag-solo/configuration.yaml")); !strings.Contains(resolved, "Lesson1") || !strings.Contains(resolved, "hidden_units: 8\n") {
		t.Error(resolved)
	}
}
