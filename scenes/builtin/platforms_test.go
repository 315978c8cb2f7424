//go:build e2e

package builtin

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestOneHashOnEveryPlatform(t *testing.T) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	for runner, env := range map[string][]string{
		"env":          {"GOARCH=amd64", "GOAMD64=v3"},
		"qemu-aarch64": {"GOARCH=arm64"},
		filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "go_js_wasm_exec"): {"GOOS=js", "GOARCH=wasm"},
	} {
		cmd := exec.Command("go", "test", "-exec", runner, "-run", "^TestPinnedHashes$", "-v", ".")
		cmd.Env = append(os.Environ(), env...)
		if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "--- PASS: TestPinnedHashes") {
			t.Errorf("%v: %v\n%s", env, err, out)
		}
	}
}
