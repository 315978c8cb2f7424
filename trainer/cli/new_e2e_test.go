//go:build e2e

package cli_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

const module = "github.com/gymkhana/gymkhana"

// shell runs command lines in a folder.
type shell struct {
	*testing.T
	dir string
	env []string
}

func (s shell) run(line string) []byte {
	s.Helper()
	var stderr bytes.Buffer
	words, start := strings.Fields(line), time.Now()
	command := exec.Command(words[0], words[1:]...)
	command.Dir, command.Env, command.Stderr = s.dir, append(command.Environ(), s.env...), &stderr
	out, err := command.Output()
	if err != nil {
		s.Fatalf("%s: %v\n%s%s", line, err, out, &stderr)
	}
	s.Logf("%5.1f s, %5.1f CPU s: %s", time.Since(start).Seconds(), (command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds(), line)
	return out
}

func (s shell) figure(line, key string) float64 {
	s.Helper()
	var result map[string]any
	if err := json.Unmarshal(s.run(line+" --json"), &result); err != nil {
		s.Fatal(err)
	}
	return result[key].(float64)
}

// publish commits the checkout to a repository of its own, and returns the
// environment in which go takes our module from there.
func publish(t *testing.T) []string {
	repository := t.TempDir()
	git := shell{t, "../..", []string{
		"GIT_DIR=" + repository, "GIT_WORK_TREE=.", "GIT_CONFIG_GLOBAL=" + os.DevNull,
		// One date gives the same files the same version, and so the same entries in go's caches.
		"GIT_AUTHOR_DATE=2001-01-01T00:00:00Z", "GIT_COMMITTER_DATE=2001-01-01T00:00:00Z",
	}}
	git.run("git init --quiet")
	git.run("git add --all")
	git.run("git -c user.name=test -c user.email=test@example.com commit --quiet --message snapshot")
	return []string{
		"GOWORK=off", "GOPRIVATE=" + filepath.ToSlash(filepath.Dir(module)), "GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url.file://" + repository + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + module,
	}
}

// This follows docs/guides/tutorial.md, with nothing of ours at hand but a git URL.
func TestTheTutorialOutsideTheCheckout(t *testing.T) {
	user := shell{t, t.TempDir(), publish(t)}
	user.run("go run " + module + "/cmd/train@latest new catch")
	user.dir = filepath.Join(user.dir, "catch")
	in := func(file string) string { return filepath.Join(user.dir, file) }
	if mod := string(read(t, in("go.mod"))); !strings.Contains(mod, "require "+module+" v") {
		t.Errorf("the engine's version is not pinned:\n%s", mod)
	}
	user.run("go mod tidy")
	if reward := user.figure("go run ./cmd/train catch", "mean_reward"); reward < 18 {
		t.Errorf("the agent earns %.1f of 20", reward)
	}
	if from := user.figure("go run ./cmd/train catch --resume --max-steps 310000", "resumed_from"); from < 300_000 {
		t.Errorf("it resumed from step %.0f", from)
	}
	user.run("go run ./cmd/train export results/catch -o catch.onnx")
	user.run("go run ./cmd/play catch results/catch -o catch.png")
	write(t, in("models/best.safetensors"), string(read(t, in("results/catch/best.safetensors"))))
	user.run("go run ./cmd/play web -o site")
	for _, file := range []string{"catch.onnx", "catch.png", "site/index.html", "site/game.wasm.bin"} {
		if len(read(t, in(file))) == 0 {
			t.Errorf("%s is empty", file)
		}
	}
	if used := user.run("go list -deps ./cmd/train"); bytes.Contains(used, []byte("ebiten")) {
		t.Error("training pulls in Ebitengine")
	}

	listings := regexp.MustCompile("(?s)```go\n(// Package catch.*?)```").FindAllSubmatch(read(t, "../../docs/guides/tutorial.md"), -1)
	if len(listings) != 2 || !bytes.Equal(listings[0][1], read(t, in("scene.go"))) {
		t.Fatal("the tutorial must list the scene that train new writes, and then the changed one")
	}
	write(t, in("scene.go"), string(listings[1][1]))
	user.run("go test .")
}
