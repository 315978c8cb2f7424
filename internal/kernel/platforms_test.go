//go:build e2e

package kernel

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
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
	goCommand(t, ".", []string{"GOARCH=arm64", "GYMKHANA_KERNEL=neon"}, "test", "-short", "-exec", "qemu-aarch64", ".", "../nn")
}

// node is the command that runs a wasm program with Go's own script, and some flags for Node.
func node(t *testing.T, flags string) string {
	t.Helper()
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("node %s '%s'", flags, filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "wasm_exec_node.js"))
}

func TestSIMDUnderNode(t *testing.T) {
	env := []string{"GOOS=js", "GOARCH=wasm", "GYMKHANA_KERNEL=simd128"}
	goCommand(t, ".", env, "test", "-exec", node(t, "--stack-size=8192"), ".", "../nn")
}

func TestAHostThatRefusesTheModuleGetsThePortableKernels(t *testing.T) {
	env := []string{"GOOS=js", "GOARCH=wasm", "GYMKHANA_KERNEL="}
	goCommand(t, ".", env, "test", "-exec", node(t, "--require ./testdata/nosimd.cjs"), "-run", "TestChoosingAFamily|TestExp")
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
