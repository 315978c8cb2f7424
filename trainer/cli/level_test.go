package cli_test

import (
	"bytes"
	"os"
	"testing"
)

func inUTF16Files(t *testing.T) {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/v1-utf16")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
}

func TestHowALevelIsSavedChangesNoModel(t *testing.T) {
	inUTF16Files(t)
	write(t, "plain.yaml", "# café\nversion: 1\nplayers: 1\nwalls:\n  - {from: [0, -4], to: [0, 4]}\n")
	write(t, "short.yaml", "default_settings: {max_steps: 100}\nrun: {evaluation: {episodes: 2}}")
	for _, name := range []string{"plain", "level"} {
		train(t, 0, "flag short.yaml --level "+name+".yaml --run-id "+name)
	}
	if !bytes.Equal(read(t, "results/plain/last.safetensors"), read(t, "results/level/last.safetensors")) {
		t.Error("the models differ")
	}
	train(t, 0, "eval flag results/level --episodes 2")
	write(t, "ansi.yaml", "version: 1\n# caf\xe9\n")
	train(t, 2, "flag --level ansi.yaml", "ansi.yaml: line 2", "encoding UTF-8")
}

func TestReleasedFilesWithAUTF16LevelOpen(t *testing.T) {
	inUTF16Files(t)
	train(t, 0, "eval flag model.safetensors --episodes 2")
	train(t, 0, "demo utf16.replay -o shown.demo", "in 1 episode")
	train(t, 0, "flag --level level.yaml --resume --run-id a --max-steps 300", "from step 200")
	train(t, 0, "eval flag results/a/last.safetensors --episodes 2")
}
