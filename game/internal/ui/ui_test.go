package ui

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/game/internal/input"
	"github.com/gymkhana/gymkhana/game/internal/match"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes/arena"
	"github.com/gymkhana/gymkhana/scenes/builtin"
	"github.com/gymkhana/gymkhana/scenes/cartpole"
	"github.com/gymkhana/gymkhana/scenes/frozenlake"
)

func Example() {
	app := New(Game{Scenes: builtin.All}, 1)
	var c canvas.Canvas
	c.Begin(800, 600)
	app.Frame(&c, &input.Frame{}, 1, 1.0/60)
	fmt.Println(app.Status())
	// Output: menu
}

// playing returns a driver past the lobby and the countdown of a demo.
func playing(t *testing.T, size geom.Vec, link string) *driver {
	t.Helper()
	d := drive(t, size, builtin.All...)
	d.open(link)
	d.press("Enter")
	d.wait(countdownSeconds + 0.1)
	d.want("playing")
	return d
}

func TestEverySceneShowsAtEverySize(t *testing.T) {
	d := drive(t, desktop, builtin.All...)
	d.Vision = true
	for _, scene := range builtin.All {
		d.open(scene.Name + "?players=keyboard")
		d.want("choosing players")
		d.press("Enter")
		d.want("get ready")
		d.press("N", "P")
		for _, d.size = range []geom.Vec{phone, geom.V(800, 360), geom.V(1, 1), geom.V(3840, 2160)} {
			d.input.Touchscreen = d.size.X < 1000
			d.input.Pressed = append(d.input.Pressed, "D", "Tab")
			d.wait(0.3)
		}
		if d.play.Err != nil || d.ticks() == 0 {
			t.Errorf("%s: %v after %d ticks", scene.Name, d.play.Err, d.ticks())
		}
		d.press("Escape")
		d.want("menu")
	}
}

func TestMenuByMouseKeysAndGamepad(t *testing.T) {
	d := drive(t, desktop, arena.Flag, arena.Solo, cartpole.Definition)
	d.wait(0.5)
	if preview := d.menu.sections[0].cards[0].preview; preview.World.Log().Ticks == 0 {
		t.Error("the preview stands still")
	}
	d.tap(d.targets[1].Center())
	d.want("Flag practice")
	d.press(input.PadKey(0, "Back"), "ArrowRight", input.PadKey(1, "A"))
	d.want("CartPole, choosing players")
	d.press("Escape")
	d.input.Pressed = append(d.input.Pressed, "ArrowLeft", "Enter")
	d.frame(0)
	d.want("Flag practice")
}

func TestPauseStepAndSpeed(t *testing.T) {
	d := playing(t, desktop, "flag-solo")
	ticksIn := func(seconds float64) int {
		before := d.ticks()
		d.wait(seconds)
		return d.ticks() - before
	}
	near := func(got, want int) bool { return got >= want-1 && got <= want+1 }
	d.press("Minus", "Minus", "Minus")
	if !near(ticksIn(2), 25) {
		t.Error("a quarter of the speed is not 12.5 ticks a second")
	}
	d.press(slices.Repeat([]string{"Equal"}, 8)...)
	if !near(ticksIn(1), 800) {
		t.Error("16 times the speed is not 800 ticks a second")
	}
	d.press("P")
	if ticksIn(1) != 0 {
		t.Error("a paused match goes on")
	}
	before := d.ticks()
	d.press("N", "N")
	if d.ticks() != before+2 {
		t.Errorf("two steps made %d ticks", d.ticks()-before)
	}
}

func TestLosingFocusPausesAndReleases(t *testing.T) {
	d := playing(t, desktop, "flag-solo")
	d.wait(0.2, "W")
	d.input.Unfocused = true
	d.wait(0.1, "W")
	d.want("paused")
	d.press(slices.Repeat([]string{"N"}, 6)...)
	if action := d.play.Seats[0].Action(); action != 0 {
		t.Errorf("action %d is still held", action)
	}
}

func TestFingersAndMousePressControls(t *testing.T) {
	for _, touchscreen := range []bool{true, false} {
		d := playing(t, desktop, "flag-solo")
		d.input.Touchscreen = touchscreen
		d.frame(0)
		forward := &d.play.Seats[0].Controller.Controls[0]
		at := d.play.keyRows[forward].Center()
		if touchscreen {
			at = d.play.layout.buttonOf(d.play.Seats[0].Controller, forward).Center()
		}
		d.input.Touches = append(d.input.Touches, at)
		d.frame(0.1)
		if d.play.Seats[0].Action() != 1 {
			t.Errorf("touchscreen %t: the action is %d", touchscreen, d.play.Seats[0].Action())
		}
	}
}

func TestABoardWaitsForATap(t *testing.T) {
	d := playing(t, phone, frozenlake.Small.Name)
	d.wait(2)
	before := d.play.Seats[0].Decisions()
	d.tap(geom.V(phone.X/2, 250))
	d.wait(2)
	if before != 0 || d.play.Seats[0].Decisions() != 1 {
		t.Errorf("%d moves before the tap and %d after", before, d.play.Seats[0].Decisions())
	}
}

func TestChooseSeatsPlaySaveAndReplay(t *testing.T) {
	d := drive(t, desktop, arena.Solo)
	d.open("flag-solo?seed=4&flag_max_position=3")
	d.press("ArrowUp", "Enter", "Enter") // back from the keyboard, past random
	if name := d.play.Players[0].Name; name != "chaser" {
		t.Fatalf("the seat went to %s", name)
	}
	d.choose("Start")
	d.playOut()
	d.want("5, finished")
	d.choose("Save replay")
	d.press("M")
	sounds := len(d.sounds)
	d.dropFile("mine.REPLAY", d.saved["flag-solo-4.replay"])
	d.wait(45)
	if len(d.ended) != 2 || d.ended[0] != d.ended[1] {
		t.Errorf("the match and its replay ended as %q", d.ended)
	}
	if !slices.Contains(d.sounds, "result") || len(d.sounds) != sounds {
		t.Errorf("sounds %v, of which %d before muting", d.sounds, sounds)
	}
}

func TestDroppedModels(t *testing.T) {
	model, err := cartpole.Definition.Model("best")
	if err != nil {
		t.Fatal(err)
	}
	file := model.Encode()
	d := playing(t, desktop, "flag")
	d.input.Cursor = geom.V(300, 400)
	for want, data := range map[string][]byte{"does not fit": file, "damaged": append(slices.Clone(file[:len(file)-1]), ^file[len(file)-1]), "not a model": nil} {
		d.dropFile("m.safetensors", data)
		if !strings.Contains(d.toast.text, want) || d.toast.at != d.input.Cursor {
			t.Errorf("the message is %+v, want %q at the cursor", d.toast, want)
		}
		d.want("playing")
	}
	d.press("Escape")
	d.dropFile("m.safetensors", file)
	d.want("CartPole, playing")
	if seatName(d.play.Match, 0) != "m" {
		t.Errorf("%s plays", seatName(d.play.Match, 0))
	}
}

func TestMemoryStaysLevelOverTenMinutes(t *testing.T) {
	d := drive(t, desktop, arena.Flag)
	d.open("flag")
	d.Vision = true
	var heap [10]uint64
	for minute := range heap {
		d.press("Enter") // starts, or plays again
		for range 240 {
			d.frame(0.25)
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		heap[minute], d.sounds = stats.HeapAlloc>>10, nil
	}
	t.Log("KB of heap after each minute:", heap)
	if heap[9] > heap[1]+512 || len(d.ended) < 2 {
		t.Errorf("the heap grew, or too few matches ended: %d", len(d.ended))
	}
}

// BenchmarkFrame times all that a frame does apart from the GPU's part.
func BenchmarkFrame(b *testing.B) {
	for _, link := range []string{"", "flag", "kaz", "pong-pixels"} {
		b.Run("#"+link, func(b *testing.B) {
			d := drive(b, desktop, builtin.All...)
			d.open(link)
			if link != "" {
				setup, _ := d.play.Unmanned()
				d.change(match.New(setup))
				d.play.lobby = false
			}
			d.wait(3)
			for b.Loop() {
				d.frame(1.0 / 60)
				if link != "" && d.play.Over() {
					d.restart(d.play)
				}
			}
		})
	}
}
