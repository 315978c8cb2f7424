//go:build e2e

package e2e

import (
	"bufio"
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/gymkhana/gymkhana/game/internal/match"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/scenes/builtin"
)

// startDisplay points DISPLAY at an Xvfb of the test's own.
func startDisplay(t *testing.T) {
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "480x400x24", "-nolisten", "tcp", "-noreset")
	output, err := server.StdoutPipe()
	check(t, err)
	check(t, server.Start())
	t.Cleanup(func() {
		check(t, server.Process.Signal(syscall.SIGTERM))
		check(t, server.Wait())
	})
	number, err := bufio.NewReader(output).ReadString('\n')
	check(t, err)
	t.Setenv("DISPLAY", ":"+strings.TrimSpace(number))
}

type window struct {
	t       *testing.T
	id      string
	process *exec.Cmd
	stdout  strings.Builder
}

func openWindow(t *testing.T, args ...string) *window {
	w := &window{t: t, process: exec.CommandContext(t.Context(), play, args...)}
	w.process.Stdout = &w.stdout
	w.process.Env = append(os.Environ(), "XDG_CONFIG_HOME="+t.TempDir())
	check(t, w.process.Start())
	w.id = await(t, `^\d+$`, func() string {
		id, _ := exec.Command("xdotool", "search", "--onlyvisible", "--name", "^Gymkhana:").Output()
		return strings.TrimSpace(string(id))
	})
	run(t, "xdotool", "windowsize", w.id, "480", "400", "windowmove", w.id, "0", "0", "windowfocus", "--sync", w.id)
	return w
}

func (w *window) title() string { return run(w.t, "xdotool", "getwindowname", w.id) }

func (w *window) key(name string, down bool) {
	symbol := cmp.Or(map[string]string{"Enter": "Return", "Escape": "Escape", "Tab": "Tab", "ArrowUp": "Up"}[name], strings.ToLower(name))
	run(w.t, "xdotool", map[bool]string{true: "keydown", false: "keyup"}[down], "--delay", "0", symbol)
}

// close stops the game as Ctrl-C does, and returns what it printed.
func (w *window) close() string {
	check(w.t, w.process.Process.Signal(os.Interrupt))
	check(w.t, w.process.Wait())
	return strings.TrimSpace(w.stdout.String())
}

func TestWindowOpensEveryDemo(t *testing.T) {
	startDisplay(t)
	dir := t.TempDir()
	w := openWindow(t, "--record", filepath.Join(dir, "match.replay"))
	played := tour(t, w)
	w.close()

	files, err := filepath.Glob(filepath.Join(dir, "*"))
	check(t, err)
	for _, file := range files {
		if personMoved(t, file) {
			played--
		}
	}
	if played != 0 {
		t.Errorf("in %d matches no key reached the person's seat", played)
	}
}

func personMoved(t *testing.T, file string) bool {
	data, err := os.ReadFile(file)
	check(t, err)
	recording, err := scenes.DecodeRecording(data)
	check(t, err)
	m, err := match.Replay(builtin.All, recording)
	check(t, err)
	for seat := m.Seats[0]; match.IsPerson(m.Players[0]) && m.Step(); {
		if branches := seat.Behavior.Branches; len(branches) == 0 && seat.Axis(0) != 0 || len(branches) > 0 && branches[0][seat.Action()].Key != "" {
			return true
		}
	}
	return false
}

func TestWindowScoresWithRealKeys(t *testing.T) {
	startDisplay(t)
	file := filepath.Join(t.TempDir(), "match.replay")
	w := openWindow(t, "flag-solo", "--seed", seedAhead(t), "--speed", "4", "--record", file)
	w.key("ArrowUp", true)
	await(t, "practice [1-5]", w.title)
	w.key("ArrowUp", false)
	press(w, "Escape")
	await(t, "menu$", w.title)
	if played, replayed := w.close(), run(t, play, "replay", file, "--check"); played != replayed {
		t.Errorf("played %q, replayed %q", played, replayed)
	}
}

func TestWindowReplaysToTheSameHash(t *testing.T) {
	startDisplay(t)
	file, want := recordMatch(t)
	for _, speed := range []string{"5", "16"} {
		w := openWindow(t, "replay", file, "--speed", speed, "--vision")
		await(t, "finished", w.title)
		if got := w.close(); got != want {
			t.Errorf("at speed %s: %q, want %q", speed, got, want)
		}
	}
}

func TestNoDisplayIsExplained(t *testing.T) {
	t.Setenv("DISPLAY", "")
	t.Setenv("WAYLAND_DISPLAY", "")
	command := exec.Command(play, "flag")
	output, _ := command.CombinedOutput()
	if command.ProcessState.ExitCode() != 1 || !strings.Contains(string(output), "play web") || strings.Contains(string(output), "goroutine") {
		t.Errorf("status %d:\n%s", command.ProcessState.ExitCode(), output)
	}
}
