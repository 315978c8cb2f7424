package examples_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/examples"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/scenes/scenetest"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/evaluate"
	"github.com/gymkhana/gymkhana/trainer/matchup"
	"github.com/gymkhana/gymkhana/trainer/run"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func play(scene, player, rival string) *evaluate.Result {
	d := must(scenes.Find(examples.All, scene))
	job := evaluate.Job{Scene: d, Player: must(matchup.Own(d, player)), Rival: must(matchup.Own(d, rival)), Episodes: 200, Seed: 7}
	return must(job.Play())
}

func TestEachPassesTheChecker(t *testing.T) {
	for _, d := range examples.All {
		scenetest.Check(t, d)
	}
}

func TestTheShippedModelsPlayWell(t *testing.T) {
	if r := play("racer", "best", "random"); r.Stats["laps"] < 2.1 || r.Stats["crashes"] > 0.03 {
		t.Errorf("racer: %v", r.Stats)
	}
	for _, c := range []struct {
		scene, rival string
		least        float64 // share of all episodes won
	}{{"football", "chaser", 0.5}, {"football", "random", 0.9}, {"fourinarow", "tactician", 0.8}, {"fourinarow", "random", 0.97}} {
		if r := play(c.scene, "best", c.rival); r.Score() < c.least || r.WinShare() < 0.85 {
			t.Errorf("%s against %s: %+v", c.scene, c.rival, r.Record)
		}
	}
}

func TestEachPresetTrains(t *testing.T) {
	for _, d := range examples.All {
		outcome := must(run.Train(t.Context(), run.Request{
			Scene: d, ResultsDir: t.TempDir(), Sources: config.Sources{Sets: []string{"max_steps=20000", "run.evaluation.episodes=4"}},
		}))
		if outcome.Stopped != run.Finished || outcome.Updates == 0 {
			t.Errorf("%s: %+v", d.Name, outcome)
		}
	}
}

// The manual's code is compiled by being a part of these files.
func TestTheManualQuotesRealCode(t *testing.T) {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	var code string
	for _, file := range []string{"example_test.go", "../scenes/levelvalue_test.go", "racer/racer.go", "platformer/platformer.go", "platformer/levels.go", "platformer/draw.go", "football/football.go", "fourinarow/fourinarow.go", "../trainer/cli/internal/starter/scene_test.go"} {
		code += squeeze(string(must(os.ReadFile(file))))
	}
	for _, page := range []string{"../docs/reference/scenes.md", "../docs/guides/platformer.md"} {
		for _, block := range regexp.MustCompile("(?s)```go(.*?)```").FindAllStringSubmatch(string(must(os.ReadFile(page))), -1) {
			if !strings.Contains(code, squeeze(block[1])) {
				t.Errorf("%s has code that no example has:%s", page, block[1])
			}
		}
	}
}
