//go:build e2e

package physics

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func command(t *testing.T, folder string, environment []string, words ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), words[0], words[1:]...)
	cmd.Dir, cmd.Env = folder, append(os.Environ(), environment...)
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", strings.Join(words, " "), err, output)
	}
	return string(output)
}

// TestMatchesChipmunkRecordedAfresh needs gcc and libchipmunk-dev.
func TestMatchesChipmunkRecordedAfresh(t *testing.T) {
	folder := t.TempDir()
	recorder := filepath.Join(folder, "record")
	command(t, "", nil, "gcc", "-O2", "-Wall", "-Werror", "-o", recorder, "testdata/record.c", "-lchipmunk", "-lm")
	command(t, folder, nil, recorder)
	traces, _ := filepath.Glob(filepath.Join(folder, "*.txt"))
	if len(traces) != len(tolerances) {
		t.Errorf("%d traces were recorded, and %d have a tolerance", len(traces), len(tolerances))
	}
	compareTraces(t, folder)
}

func TestNoShotInAMillionEscapes(t *testing.T) { fireShots(t, 1_000_000) }

// TestSameBitsEverywhere needs Node and qemu-user.
func TestSameBitsEverywhere(t *testing.T) {
	root := strings.TrimSpace(command(t, "", nil, "go", "env", "GOROOT"))
	for _, platform := range []struct{ environment, runner string }{
		{"GOFLAGS=-tags=noasm", ""},
		{"GOAMD64=v3", ""},
		{"GOARCH=arm64", "qemu-aarch64"},
		{"GOOS=js GOARCH=wasm", filepath.Join(root, "lib", "wasm", "go_js_wasm_exec")},
	} {
		t.Run(platform.environment, func(t *testing.T) {
			output := command(t, "", strings.Fields(platform.environment), "go", "test", "-v", "-exec="+platform.runner, "-run=PinnedHash")
			if !strings.Contains(output, "--- PASS: TestPinnedHash") {
				t.Errorf("the pinned hash was not checked:\n%s", output)
			}
		})
	}
}

// TestNoFusedArithmetic covers the lines that the pinned scene does not reach.
func TestNoFusedArithmetic(t *testing.T) {
	listing := command(t, "", []string{"GOARCH=arm64"}, "go", "build", "-gcflags=-S")
	if !strings.Contains(listing, "FMULD") {
		t.Fatal("the compiler printed no listing")
	}
	for _, line := range regexp.MustCompile(`.*\sFN?M(ADD|SUB)D\s.*`).FindAllString(listing, -1) {
		t.Errorf("a product feeds a sum without float64(): %s", line)
	}
}
