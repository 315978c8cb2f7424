package studies_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/scenes/builtin"
	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/studies"
	"github.com/gymkhana/gymkhana/trainer/internal/studies/store"
	"github.com/gymkhana/gymkhana/trainer/internal/tasks"
	"github.com/gymkhana/gymkhana/trainer/matchup"
)

func TestATargetRanksByTheStepsToReachIt(t *testing.T) {
	base := strings.Replace(small, "{episodes: 60}", "{episodes: 60, target: 0.9}", 1) + "  max_steps: 6000\n  run.evaluation.episodes: 40\nscene: echo\nseeds: 2\n"
	base = strings.Replace(base, "  max_steps: 768\n", "", 1)
	const rates = "{hyperparameters.learning_rate: [1e-7, 0.01, 0.05]}"
	for _, kind := range []string{"grid: " + rates, "search: {settings: 8, checks: 3, vary: " + rates + "}"} {
		s := must(must(load(t, base+kind)).Run(t.Context(), matchup.Finder{Scenes: all}, studies.Options{ResultsDir: t.TempDir()}))
		var table strings.Builder
		s.Print(&table)
		first, last := s.Rows[0], s.Rows[len(s.Rows)-1]
		if first.Reached != 2 || first.StepsToTarget >= 6000 || last.Reached != 0 || s.Retrained.Reached != 2 || !strings.Contains(table.String(), "2 of 2 reached 0.9") {
			t.Fatal(table.String())
		}
		for _, row := range s.Rows {
			if row.Reached == 2 && row.StepsToTarget < first.StepsToTarget || row.Reached > 0 && row.Stopped {
				t.Error(table.String())
			}
		}
	}
}

func TestATrialIsScoredOnTheTaskThatWasSet(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"held-out.yaml": "players: 1\nborder: void",
		"s.yaml": "scene: flag-solo\nscore: {episodes: 4}\nset: {max_steps: 200, network_settings.hidden_units: 8, flag_max_position: 3, " +
			"run.evaluation: {episodes: 2, level: held-out.yaml, parameters: {agent_mass: 20}}}",
	} {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	s := must(studies.Load("s.yaml", matchup.Finder{Scenes: builtin.All}, studies.Overrides{}))
	if err := os.Remove("held-out.yaml"); err != nil { // as on a worker
		t.Fatal(err)
	}
	summary := must(s.Run(t.Context(), matchup.Finder{Scenes: builtin.All}, studies.Options{}))
	if summary.Failed > 0 || summary.Played.Task != "flag-solo with held-out.yaml, agent_mass=20, flag_max_position=3" {
		t.Errorf("%+v on %+v", summary, summary.Played)
	}
	must(os.Stat(filepath.Join(summary.Dir, "best.yaml")))
}

func TestASceneAloneGivesASearchAroundItsSettings(t *testing.T) {
	t.Chdir(t.TempDir())
	overrides := studies.Overrides{Sets: []string{"max_steps=64", "network_settings={hidden_units: 8}", "run.evaluation.episodes=2"}}
	s := must(studies.Load("ECHO", matchup.Finder{Scenes: all}, overrides))
	runner := submitted(t, s, store.Folder{Path: t.TempDir()})
	must(runner.Next(t.Context()))
	first := must(runner.Standings(t.Context())).Rows[0]
	preset := must(trainer.Preset(tasks.Echo, trainer.AutoPreset))
	own := must(trainer.LoadConfig(tasks.Echo, config.Sources{Config: preset, Sets: overrides.Sets}))
	tried := must(trainer.LoadConfig(tasks.Echo, config.Sources{Config: preset, Sets: append(overrides.Sets, first.Settings...)}))
	if changes := config.Diff(own, tried); len(first.Settings) < 3 || changes != nil {
		t.Errorf("the first setting is %v, which changes %v", first.Settings, changes)
	}
	file := filepath.Join(must(s.Dir("results")), "study.yaml")
	if again := must(studies.Load(file, matchup.Finder{Scenes: all}, overrides)); again.ID() != s.ID() {
		t.Errorf("%s is the study %s, not %s", file, again.ID(), s.ID())
	}
	if _, err := studies.Load("ecko", matchup.Finder{Scenes: all}, overrides); !strings.Contains(fmt.Sprint(err), `did you mean "echo"`) {
		t.Error(err)
	}
}

func TestARunThatIsCutIntoPartsGetsALength(t *testing.T) {
	const members = "scene: echo\npreset: auto\npopulation: {members: 2, rounds: 100, vary: {hyperparameters.learning_rate: [0.001, 0.01]}}"
	runner := submit(t, members, store.Folder{Path: t.TempDir()})
	must(runner.Next(t.Context()))
	open := must(trainer.LoadConfig(tasks.Echo, config.Sources{Config: must(trainer.Preset(tasks.Echo, trainer.AutoPreset))}))
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var until int64
	_, _ = runner.Work(ctx, studies.Job{Round: 1, OnProgress: func(p studies.Progress) {
		until = p.Until
		stop()
	}})
	if want := 2 * open.Run.Patience / 100; until != want || want == 0 {
		t.Errorf("the first round ends at step %d, not %d", until, want)
	}
}
