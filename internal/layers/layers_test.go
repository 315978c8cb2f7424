// Package layers_test holds the packages to the rules of docs/architecture.md.
package layers_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/gymkhana/gymkhana/"

// rows lists the packages from the top down. Each entry covers its subtree, and the first match counts.
var rows = [][]string{
	{"cmd", "bench", "examples", "docs"},
	{"game"},
	{"trainer"},
	{"bridge", "internal/server", "scenes/builtin"},
	{"scenes/"},
	{"scenes"},
	{"internal/players"},
	{"internal/seats"},
	{"env", "internal/brains"},
	{"agents"},
	{"sensors", "tilemap"},
	{"physics", "canvas"},
	{"internal/policy"},
	{"assets", "geom"},
	{"internal/nn", "internal/keys", "internal/settings", "internal/command", "internal/rundir"},
	{"internal/"},
}

// place returns a package's row, and the subtree that it belongs to.
func place(t *testing.T, name string) (row int, subtree string) {
	for row, entries := range rows {
		for _, entry := range entries {
			if rest, ok := strings.CutPrefix(name, entry); ok && strings.HasSuffix(entry, "/") {
				return row, entry + strings.Split(rest, "/")[0]
			} else if ok && (rest == "" || rest[0] == '/') {
				return row, entry
			}
		}
	}
	t.Fatalf("%s is in no row", name)
	return 0, ""
}

func list(t *testing.T, env []string, args ...string) []string {
	t.Helper()
	cmd := exec.Command("go", append([]string{"list"}, args...)...)
	cmd.Dir, cmd.Env = "../..", append(os.Environ(), env...)
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

func TestPackagesImportOnlyFromBelow(t *testing.T) {
	for _, env := range [][]string{nil, {"GOOS=js", "GOARCH=wasm"}} {
		for _, line := range list(t, env, "-e", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...") {
			words := strings.Fields(line)
			name := strings.TrimPrefix(words[0], module)
			row, subtree := place(t, name)
			for _, imported := range words[1:] {
				if ours, ok := strings.CutPrefix(imported, module); ok {
					if otherRow, otherSubtree := place(t, ours); otherRow <= row && otherSubtree != subtree {
						t.Errorf("%s imports %s, which is not below it", name, ours)
					}
				}
				if strings.Contains(imported, "hajimehoshi/ebiten") && subtree != "game" && name != "examples/ebitengine" || strings.HasPrefix(imported, "go.temporal.io") && !strings.HasPrefix(name, "trainer/cluster") {
					t.Errorf("%s imports %s", name, imported)
				}
			}
		}
	}
}

func TestHeavyLibrariesStayOut(t *testing.T) {
	for root, unwanted := range map[string][]string{
		"./trainer":   {"os/signal", "gonum.org/v1/plot", "google.golang.org/protobuf", "github.com/gofrs/flock"},
		"./cmd/train": {"github.com/hajimehoshi/ebiten", "go.temporal.io", "net/http", "gonum.org/v1/gonum/lapack"},
		"./cmd/play":  {"go.temporal.io"},
	} {
		for _, dependency := range list(t, nil, "-deps", root) {
			if slices.ContainsFunc(unwanted, func(prefix string) bool { return strings.HasPrefix(dependency, prefix) }) {
				t.Errorf("%s links %s", root, dependency)
			}
		}
	}
}
