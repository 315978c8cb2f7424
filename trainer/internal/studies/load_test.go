package studies_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/scenes/builtin"
	"github.com/gymkhana/gymkhana/trainer/internal/studies"
	"github.com/gymkhana/gymkhana/trainer/matchup"
	"github.com/gymkhana/gymkhana/trainer/run"
)

func TestMistakesAreNamed(t *testing.T) {
	const echo = "scene: echo\n"
	const vary = echo + "search:\n  vary:\n    hyperparameters.beta: "
	for text, want := range map[string]string{
		"":                               "holds no settings",
		"a:\n\tb: 1":                     "spaces, not tabs",
		"[":                              "not valid YAML",
		"- a":                            "test.yaml:1: the file must be a block",
		"seeds: 2":                       "names no scene",
		"scene: ecko":                    `did you mean "echo"`,
		echo + "---\n" + echo:            "second YAML document",
		echo + "version: 2":              "from 1 to 1",
		echo + "seed: 2":                 `test.yaml:2: unknown key "seed"; did you mean "seeds"`,
		echo + echo:                      "given twice",
		echo + "seeds: [1, 1]":           "seed 1 is given twice",
		echo + "seeds: 1,000":            "without commas",
		echo + "name: ../up":             "a name has up to 64",
		echo + "config: none.yaml":       "none.yaml",
		echo + "grid: {}\nleague: {}":    "both grid and league",
		echo + "grid: {max_steps: 5}":    "must be a list",
		echo + "grid: {max_step: [5]}":   `did you mean "max_steps"`,
		echo + "grid: {max_steps: [-1]}": "max_steps must be",
		echo + "search:":                 "needs a vary block",
		echo + "league:":                 "has one team",
		echo + "score: {measure: win}":   `did you mean "wins"`,

		vary + "{min: 1}":                    "a greater max",
		vary + "{min: 0, max: 1, log: true}": "above 0",
		vary + "{min: -1, max: 1}":           "beta must be",

		echo + "seeds: 1000\ngrid: {a: [1, 2, 3, 4], b: [1, 2, 3]}":                                                             "limit of 10000 trials",
		echo + "population: {vary: {network_settings.hidden_units: [8, 16]}}":                                                   "cannot vary Task.network_settings.hidden_units",
		echo + "score: {target: 1}\nchain: [{name: a}]":                                                                         "score.target is for a grid or a search",
		echo + "set: {trainer_type: dqn}\npopulation: {vary: {hyperparameters.buffer_size: {min: 500, max: 900, whole: true}}}": "cannot vary Task.hyperparameters.buffer_size",
		"scene: duel\nseeds: 2\nleague:":                                                                                        "takes one seed",
		"scene: duel\nleague: {anchors: [nobody]}":                                                                              `unknown player "nobody"`,
		"scene: duel\nchain: [{name: a}, {name: a}]":                                                                            "a name of its own",
		"scene: duel\nchain: [{name: a, set: {run.opponent: b}}, {name: b}]\n":                                                  "b has not been trained by then",
	} {
		if _, err := load(t, text); !run.IsBadInput(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestSpellingsOfOneStudyHaveOneID(t *testing.T) {
	const clean = "scene: echo\nseeds: 2\nscore:\n  episodes: 1000\n"
	want := must(load(t, clean)).ID()
	for _, text := range []string{
		"\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), "---\n" + clean + "---\n", "{scene: Echo, seeds: [1, 2], score: {episodes: 1e3, measure: Reward}}",
	} {
		if got := must(load(t, text)).ID(); got != want {
			t.Errorf("%q is %s, not %s", text, got, want)
		}
	}
	if must(load(t, clean+"set: {max_steps: 9}")).ID() == want {
		t.Error("another study has the same id")
	}
}

func TestTheExamplesLoad(t *testing.T) {
	paths := must(filepath.Glob("../../../examples/studies/*.yaml"))
	if len(paths) == 0 {
		t.Fatal("there are none")
	}
	for _, path := range paths {
		if _, err := studies.Load(path, matchup.Finder{Scenes: builtin.All}, studies.Overrides{}); err != nil {
			t.Error(err)
		}
	}
}
