package cli_test

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/draw"
	"image/gif"
	"image/png"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/game/internal/cli"
	"github.com/gymkhana/gymkhana/game/internal/input"
	"github.com/gymkhana/gymkhana/game/internal/ui"
	"github.com/gymkhana/gymkhana/scenes/arena"
	"github.com/gymkhana/gymkhana/scenes/builtin"
)

var gymkhana = ui.Game{Title: "Gymkhana", Scenes: builtin.All}

// TestMain keeps the tests away from the user's own models and progress.
func TestMain(m *testing.M) {
	for _, name := range []string{"XDG_CONFIG_HOME", "HOME", "AppData"} {
		os.Unsetenv(name)
	}
	m.Run()
}

func noDisplay(context.Context, *ui.App) error { return cli.ErrNoDisplay }

func Example() {
	fmt.Println(cli.Run(context.Background(), []string{"flag"}, io.Discard, os.Stdout, noDisplay, gymkhana))
	// Output:
	// play: there is no display to open a window on
	// Without one you can
	//   play in a browser:   play web --serve
	//   write a picture:     play SCENE PLAYER PLAYER -o match.gif
	// 1
}

// holdForward is a window in which someone holds W for five seconds.
func holdForward(_ context.Context, app *ui.App) error {
	var c canvas.Canvas
	for range 50 {
		c.Begin(800, 600)
		app.Frame(&c, &input.Frame{Held: []string{"W"}}, 1, 0.1)
	}
	return nil
}

func play(t *testing.T, want int, line string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	if status := cli.Run(t.Context(), strings.Fields(line), &stdout, &stderr, holdForward, gymkhana); status != want {
		t.Fatalf("play %s: status %d, want %d\n%s", line, status, want, &stderr)
	} else if status != 0 {
		return stderr.String()
	}
	return stdout.String()
}

func write(t *testing.T, name, text string) {
	if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestBadInputNamesTheChoices(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "junk", "junk")
	for line, want := range map[string]string{
		"flg":                               "flag-solo",
		"flag hunter":                       "random, chaser",
		"flag keybord":                      "keyboard",
		"flag --set mass=1":                 "agent_mass",
		"flag --set agent_mass=-1":          "agent_mass",
		"flag --set countdown_reward=x":     "bonus",
		"flag --sede 1":                     "--seed",
		"flag --speed 99":                   "0.25 to 16",
		"flag -o a.jpg":                     ".png, .gif",
		"flag -o a.gif --width 8000":        "shorter or narrower",
		"flag --level junk":                 "junk:1",
		"flag --record nowhere/a.replay":    "--record",
		"flag junk":                         "not a model",
		"flag cartpole/best":                "does not fit",
		"flag chaser chaser chaser":         "no seat left",
		"replay junk":                       "not a replay",
		"--set agent_mass=1":                "need a scene",
		"flag --set hyperparameters.beta=1": "unknown parameter",
	} {
		if got := play(t, 2, line); !strings.Contains(got, want) {
			t.Errorf("play %s: %q lacks %q", line, got, want)
		}
	}
}

func TestRecordingsReplayAndReplaceNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "mine.yaml", "\ufeffversion: 1\r\nplayers: 1\r\nstarts: [[0, 9], [0, -9]]\r\n")
	write(t, "a.replay", "precious")
	played := play(t, 0, "flag-solo --level mine.yaml --set flag_max_position=0 --set observe_distance=TRUE --speed 4 --record a.replay")
	if again := play(t, 0, "replay a-2.replay --check"); again != played || strings.Contains(played, " 0 points") {
		t.Errorf("played %q, replayed %q", played, again)
	}
	if kept, _ := os.ReadFile("a.replay"); string(kept) != "precious" {
		t.Error("a file was replaced")
	}
}

func TestAGIFEndsOnThePNGOfThatMoment(t *testing.T) {
	t.Chdir(t.TempDir())
	play(t, 0, "flag chaser chaser --seed 2 -o a.replay")
	play(t, 0, "replay a.replay --width 300 --start 1 --seconds 0.4 -o a.gif")
	play(t, 0, "replay a.replay --width 300 --start 1.36 -o a.PNG")
	data, _ := os.ReadFile("a.gif")
	animation, err := gif.DecodeAll(bytes.NewReader(data))
	if err != nil || len(animation.Image) != 10 {
		t.Fatalf("the GIF: %v", err)
	}
	data, _ = os.ReadFile("a.PNG")
	still, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	last, worst := image.NewRGBA(still.Bounds()), 0
	for _, frame := range animation.Image {
		draw.Draw(last, frame.Rect, frame, frame.Rect.Min, draw.Over)
	}
	for i, want := range still.(*image.RGBA).Pix {
		worst = max(worst, int(want)-int(last.Pix[i]), int(last.Pix[i])-int(want))
	}
	if worst > 20 {
		t.Errorf("a colour is off by %d", worst)
	}
}

func TestASavedLevelIsLoadedAgainWithTheModelStillPlaying(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "mine.yaml", "border: wall\n")
	var notices []string
	edit := func(_ context.Context, app *ui.App) error {
		var c canvas.Canvas
		for _, text := range []string{"border: wall\n", "border: [\n", "border: void\n"} {
			write(t, "mine.yaml", text)
			for range 20 {
				c.Begin(800, 600)
				app.Frame(&c, &input.Frame{}, 1, 0.1)
			}
			notices = append(notices, app.Notice())
		}
		return nil
	}
	if status := cli.Run(t.Context(), strings.Fields("flag best chaser --level mine.yaml --record a.replay"), io.Discard, io.Discard, edit, gymkhana); status != 0 {
		t.Fatalf("status %d", status)
	}
	if notices[0] != "" || !strings.Contains(notices[1], "mine.yaml") || !strings.Contains(notices[2], "loaded again") {
		t.Errorf("the notices were %q", notices)
	}
	if after, _ := os.ReadFile("a-2.replay"); !bytes.Contains(after, []byte("void")) || !bytes.Contains(after, []byte(`["best","chaser"]`)) {
		t.Errorf("the second match was %s", after)
	}
}

func TestPlayersWhoDisagreeOnTheLevelAreRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	model, err := arena.Flag.Model("v1")
	if err != nil {
		t.Fatal(err)
	}
	model.Provenance.Level = "border: void\n"
	write(t, "void.safetensors", string(model.Encode()))
	for _, players := range []string{"void.safetensors best", "best void.safetensors"} {
		if got := play(t, 2, "flag "+players); !strings.Contains(got, "different levels") {
			t.Errorf("play flag %s: %s", players, got)
		}
		play(t, 0, "flag "+players+" --level built-in")
	}
}
