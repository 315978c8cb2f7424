package studies_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer/internal/studies"
	"github.com/gymkhana/gymkhana/trainer/internal/tasks"
	"github.com/gymkhana/gymkhana/trainer/matchup"
)

func TestAnUnfinishedStudyOutlastsAChangeOfItsPreset(t *testing.T) {
	results, path := t.TempDir(), filepath.Join(t.TempDir(), "study.yaml")
	if err := os.WriteFile(path, []byte(small+"scene: echo\nseeds: 2\nwidth: 1\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	run := func(beta string, stop bool) (said string) {
		scene := *tasks.Echo
		scene.Files = fstest.MapFS{"presets/ppo.yaml": {Data: []byte("default_settings: {hyperparameters: {beta: " + beta + "}}")}}
		finder := matchup.Finder{Scenes: []*scenes.Definition{&scene}}
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		notice := func(line string) {
			said += line + "\n"
			if stop {
				cancel()
			}
		}
		study := must(studies.Load(path, finder, studies.Overrides{}))
		_, err := study.Run(ctx, finder, studies.Options{ResultsDir: results, Threads: 1, OnNotice: notice})
		if (err != nil) != stop {
			t.Fatal(err, said)
		}
		return said
	}
	run("0.01", true)
	if said := run("0.02", false); !strings.Contains(said, "goes on with its own copy") || strings.Contains(said, "study-2") {
		t.Errorf("the study did not go on:\n%s", said)
	}
	if said := run("0.02", false); !strings.Contains(said, "study-2") {
		t.Errorf("once it is over, the new preset should make a new study:\n%s", said)
	}
}
