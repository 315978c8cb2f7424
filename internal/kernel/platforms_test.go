//go:build e2e

package kernel

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func goCommand(t *testing.T, dir string, env []string, args ...string) {
	t.Helper()
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("go %v: %v\n%s", args, err, output)
	}
}

func TestNEONUnderQEMU(t *testing.T) {
	goCommand(t, ".", []string{"GOARCH=arm64", "GYMKHANA_KERNEL=neon"}, "test", "-exec", "qemu-aarch64", ".", "../nn")
}

func TestAssemblyIsWhatTheGeneratorWrites(t *testing.T) {
	fresh := t.TempDir()
	goCommand(t, "gen", nil, "run", ".", fresh)
	files, err := os.ReadDir(fresh)
	if err != nil || len(files) == 0 {
		t.Fatalf("the generator wrote nothing: %v", err)
	}
	for _, file := range files {
		want, _ := os.ReadFile(filepath.Join(fresh, file.Name()))
		if got, err := os.ReadFile(file.Name()); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s is stale; run go generate ./internal/kernel", file.Name())
		}
	}
}
