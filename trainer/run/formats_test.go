package run_test

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/scenes/arena"
	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/run"
)

// testdata/v1 is a finished self-play run in version 1 of each format. Never write it again:
// users have files like it, and they must open in every later version.
func TestAStoredRunOpensWhole(t *testing.T) {
	results := t.TempDir()
	if err := os.CopyFS(results, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	stored, err := agents.LoadModel("testdata/v1/best.safetensors")
	if err != nil {
		t.Fatal(err)
	}
	var notices string
	var first *trainer.Status
	request := run.Request{Scene: arena.Flag, ResultsDir: results, RunID: "v1", Resume: true, OnNotice: func(line string) { notices += line + "\n" }}
	if _, err := run.Train(context.Background(), request); err != nil {
		t.Fatal(err)
	}
	last, err := agents.LoadModel(filepath.Join(results, "v1", "last.safetensors"))
	if err != nil {
		t.Fatal(err)
	}
	if last.Provenance = stored.Provenance; !bytes.Equal(last.Encode(), stored.Encode()) || strings.Contains(notices, "afresh") {
		t.Errorf("the checkpoint does not give back its model and worlds:\n%s", notices)
	}
	request.Sources = config.Sources{Sets: []string{"max_steps=3000"}}
	request.OnProgress = func(status trainer.Status) {
		if first == nil {
			first = &status
		}
	}
	outcome, err := run.Train(context.Background(), request)
	if err != nil || outcome.ResumedFrom != stored.Provenance.Steps || outcome.Steps < 3000 || first.Lesson != 2 || first.Updates == 0 || first.Rating == 1200 {
		t.Errorf("%v, %+v, from %+v", err, outcome, first)
	}
}
