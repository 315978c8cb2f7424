//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gymkhana/gymkhana/game/internal/input"
	"github.com/gymkhana/gymkhana/game/internal/match"
	"github.com/gymkhana/gymkhana/scenes/arena"
	"github.com/gymkhana/gymkhana/scenes/builtin"
)

// patience is how long anything may take on a busy machine without a GPU.
const patience = 2 * time.Minute

// play is the built command.
var play string

// scratch is a folder that lasts for all the tests.
var scratch string

func TestMain(m *testing.M) {
	if os.Getenv(compareVariable) != "" {
		compareRenderers()
		return
	}
	dir, err := os.MkdirTemp("", "play")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	scratch = dir
	play = filepath.Join(dir, "play")
	if output, err := exec.Command("go", "build", "-o", play, "../../../cmd/play").CombinedOutput(); err != nil {
		panic(fmt.Sprint(err, string(output)))
	}
	m.Run()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func run(t *testing.T, name string, args ...string) string {
	t.Helper()
	command := exec.Command(name, args...)
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s %v: %v", name, args, err)
	}
	return strings.TrimSpace(string(output))
}

// await returns the first text from read that matches a pattern.
func await(t *testing.T, pattern string, read func() string) string {
	t.Helper()
	want := regexp.MustCompile(pattern)
	for start := time.Now(); ; time.Sleep(25 * time.Millisecond) {
		got := read()
		if want.MatchString(got) {
			return got
		}
		if time.Since(start) > patience {
			t.Fatalf("waited for %q, but it stays %q", pattern, got)
		}
	}
}

// screen is the game in a window or a browser. Keys have the names of input.Frame.
type screen interface {
	title() string
	key(name string, down bool)
}

func press(s screen, keys ...string) {
	for _, key := range keys {
		s.key(key, true)
		s.key(key, false)
	}
}

// tour opens every entry of the menu by keyboard, plays a moment and returns. It
// gives the number of matches in which a person tapped W and D.
func tour(t *testing.T, s screen) (played int) {
	var seen []string
	for range match.Demos(builtin.All) {
		await(t, "menu$", s.title)
		press(s, "Enter")
		title := await(t, ", ", s.title)
		seen = append(seen, strings.Split(title, ",")[0])
		if strings.HasSuffix(title, "choosing players") {
			press(s, "Enter")
			await(t, "get ready", s.title)
			press(s, "N") // a single step skips the countdown
			await(t, "paused", s.title)
			press(s, "W", "D", "P")
			await(t, "playing|finished", s.title)
			time.Sleep(300 * time.Millisecond)
			played++
		}
		press(s, "Escape")
		await(t, "menu$", s.title)
		press(s, "Tab")
	}
	for _, scene := range builtin.All {
		if !slices.ContainsFunc(seen, func(title string) bool { return strings.Contains(title, match.Title(scene)) }) {
			t.Errorf("%s was not opened, only %q", scene.Name, seen)
		}
	}
	return played
}

// seedAhead returns a seed of flag-solo whose first flag lies straight ahead.
func seedAhead(t *testing.T) string {
	setup, err := match.Cast(match.Own, arena.Solo, nil, nil)
	check(t, err)
	for ; setup.Seed < 1000; setup.Seed++ {
		m, err := match.New(setup)
		check(t, err)
		m.Seats[0].Controller.Read(&input.Frame{Held: []string{"W"}}, nil)
		m.Advance(4.5)
		if m.World.Points(0) == 1 {
			return fmt.Sprint(setup.Seed)
		}
	}
	t.Fatal("holding W never scores")
	return ""
}

// recordMatch returns a replay file of a whole match, and what it comes to with no window.
func recordMatch(t *testing.T) (file, summary string) {
	file = filepath.Join(t.TempDir(), "match.replay")
	run(t, play, "flag-void", "chaser", "random", "--seed", "5", "-o", file)
	return file, run(t, play, "replay", file, "--check")
}
