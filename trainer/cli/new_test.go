package cli_test

import (
	"bytes"
	"go/format"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestNewWritesFormattedGoUnderAnyGoodName(t *testing.T) {
	goLine := regexp.MustCompile(`(?m)^go \S+`).Find(read(t, "../../go.mod"))
	t.Chdir(t.TempDir())
	for name, pkg := range map[string]string{"catch": "catch", "games/My-Game/": "mygame", "go": "goscene", "game": "gamescene", "restarter": "restarter"} {
		train(t, 0, "new "+name, "go mod tidy")
		for _, file := range []string{"scene.go", "scene_test.go", "cmd/train/main.go", "cmd/play/main.go"} {
			text := read(t, filepath.Join(name, file))
			if formatted, err := format.Source(text); err != nil || !bytes.Equal(formatted, text) || !bytes.Contains(text, []byte(pkg)) {
				t.Errorf("%s/%s is not formatted Go that names %s: %v\n%s", name, file, pkg, err, text)
			}
		}
		if lines := bytes.Count(read(t, filepath.Join(name, "scene.go")), []byte("\n")); lines > 70 {
			t.Errorf("the scene has %d lines", lines)
		}
		if mod := read(t, filepath.Join(name, "go.mod")); !bytes.Contains(mod, goLine) {
			t.Errorf("go.mod lacks %q:\n%s", goLine, mod)
		}
	}
}

func TestNewRefusesBadNamesAndLeavesWorkAlone(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"2048", `a"b`, "spiel-ü", "dash-", "eval", "web", strings.Repeat("a", 41)} {
		train(t, 2, "new "+name, "cannot name a game")
	}
	if entries, _ := os.ReadDir("."); len(entries) > 0 {
		t.Errorf("a refused name left %v", entries)
	}
	train(t, 0, "new catch")
	write(t, "catch/scene.go", "mine")
	train(t, 2, "new catch", "not empty")
	if string(read(t, "catch/scene.go")) != "mine" {
		t.Error("the user's scene was overwritten")
	}
}
