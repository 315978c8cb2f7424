package cli_test

import (
	"bytes"
	"html"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// legend returns the differences that a report lists for each of its lines, by the line's runs.
func legend(t *testing.T, path string) map[string][]string {
	t.Helper()
	lines := map[string][]string{}
	for _, row := range regexp.MustCompile(`(?s)</svg></td>\s*<td>(.*?)</td>.*?</tr>`).FindAllStringSubmatch(string(read(t, path)), -1) {
		lines[row[1]] = nil
		for _, code := range regexp.MustCompile(`<code>(.*?)</code>`).FindAllStringSubmatch(row[0], -1) {
			lines[row[1]] = append(lines[row[1]], html.UnescapeString(code[1]))
		}
	}
	return lines
}

func TestAReportTellsExperimentsApart(t *testing.T) {
	t.Chdir(t.TempDir())
	writeConfig(t, "a.yaml", "0.001", "")
	write(t, "maze.yaml", "border: void")
	for _, line := range []string{
		"a1", "a2 --seed 2",
		"level --level maze.yaml",
		"pupil --initialize-from results/a1",
		"rate --set hyperparameters.learning_rate=0.01",
		"resumed --max-steps 100", "resumed --resume",
	} {
		train(t, 0, "flag a.yaml --run-id "+line)
	}
	write(t, "maze.yaml", "border: void\nbutton: boost")
	train(t, 0, "flag a.yaml --run-id relevel --level maze.yaml")
	train(t, 0, "report results -o r.html")
	lines := legend(t, "r.html")
	for runs, want := range map[string]string{
		"a1, a2":  "hyperparameters.learning_rate=0.001",
		"level":   "level=maze.yaml #",
		"relevel": "level=maze.yaml #",
		"pupil":   "initialize-from=results/a1",
		"rate":    "hyperparameters.learning_rate=0.01",
		"resumed": "before a resume=FlagCapture.max_steps was 100",
	} {
		if !slices.ContainsFunc(lines[runs], func(shown string) bool { return strings.HasPrefix(shown, want) }) {
			t.Errorf("the line of %s does not say %s: %q", runs, want, lines)
		}
	}
}

func TestAStudysWinnerAndARunTrainAgainFromTheirConfigs(t *testing.T) {
	t.Chdir(t.TempDir())
	writeConfig(t, "a.yaml", "0.001", "")
	write(t, "maze.yaml", "border: void\nwalls: [{from: [0, -4], to: [0, 4]}]")
	write(t, "s.yaml", "scene: flag\nconfig: a.yaml\nlevel: maze.yaml\nseeds: [4, 5]\nscore: {episodes: 2}")
	train(t, 0, "sweep s.yaml")
	train(t, 0, "flag a.yaml --run-id pupil --level maze.yaml --initialize-from results/s")
	if err := os.Remove("maze.yaml"); err != nil {
		t.Fatal(err)
	}
	for config, model := range map[string]string{"results/s/best.yaml": "results/s", "results/pupil/configuration.yaml": "results/pupil"} {
		again := trainJSON(t, "flag "+config)["model"].(string)
		if !bytes.Equal(read(t, again), read(t, model+"/best.safetensors")) {
			t.Errorf("%s gives another model", config)
		}
	}
	if said := train(t, 0, "flag --resume --run-id pupil"); strings.Contains(said, "edited") {
		t.Error(said)
	}

	write(t, "results/notes.txt", "")
	train(t, 0, "report results/* -o all.html", "results/s is a study", "results/notes.txt has no run.json")
	if lines := legend(t, "all.html"); len(lines) != 2 {
		t.Errorf("the study with its repeat, and the pupil with its, have the lines %q", lines)
	}
}

func TestAStudysIntervalsHoldNoImpossibleScore(t *testing.T) {
	t.Chdir(t.TempDir())
	writeConfig(t, "a.yaml", "0.001", "")
	for scene, most := range map[string]float64{"cartpole": 500, "flag": 1} {
		write(t, "s.yaml", "scene: "+scene+"\nconfig: a.yaml\nseeds: 2\nscore: {episodes: 3}\ngrid: {hyperparameters.learning_rate: [0.001, 0.1]}")
		result := trainJSON(t, "sweep s.yaml", "rows", "retrained")
		for _, row := range append(result["rows"].([]any), result["retrained"]) {
			score := row.(map[string]any)["score"].(map[string]any)
			mean, interval := score["mean"].(float64), score["interval"].([]any)
			if !slices.IsSorted([]float64{0, interval[0].(float64), mean, interval[1].(float64), most}) {
				t.Errorf("%s: %v", scene, score)
			}
		}
	}
}
