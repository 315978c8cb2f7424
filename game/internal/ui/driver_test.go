package ui

import (
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/game/internal/input"
	"github.com/gymkhana/gymkhana/game/internal/match"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
)

var (
	desktop  = geom.V(1120, 740)
	phone    = geom.V(390, 780)
	sideways = geom.V(844, 390)
)

// driver uses the app as a person would.
type driver struct {
	*App
	t      testing.TB
	size   geom.Vec
	canvas canvas.Canvas
	input  input.Frame
	saved  map[string][]byte
	sounds []string
	ended  []string
}

func drive(t testing.TB, size geom.Vec, all ...*scenes.Definition) *driver {
	d := &driver{App: New(Game{Title: "Test", Scenes: all}, 1), t: t, size: size, saved: map[string][]byte{}}
	d.OnSave = func(name string, data []byte) (string, error) { d.saved[name] = data; return name, nil }
	d.OnSound = func(_ *scenes.Definition, event string) { d.sounds = append(d.sounds, event) }
	d.OnFinish = func(m *match.Match) { d.ended = append(d.ended, m.Summary()) }
	t.Cleanup(d.Leave)
	return d
}

// frame shows one frame, and then more of no length until nothing is loading.
func (d *driver) frame(seconds float64) {
	for {
		d.canvas.Begin(d.size.X, d.size.Y)
		d.Frame(&d.canvas, &d.input, 1, seconds)
		d.input.Next()
		if d.loading == nil {
			return
		}
		seconds = 0
		time.Sleep(time.Millisecond)
	}
}

// wait lets time pass with some keys held.
func (d *driver) wait(seconds float64, held ...string) {
	for ; seconds > 1e-9; seconds -= 0.1 {
		d.input.Held = append(d.input.Held, held...)
		d.frame(0.1)
	}
}

func (d *driver) press(keys ...string) {
	for _, key := range keys {
		d.input.Pressed = append(d.input.Pressed, key)
		d.frame(0)
		d.frame(0)
	}
}

func (d *driver) open(link string) {
	d.Open(link)
	d.frame(0)
	d.frame(0)
}

func (d *driver) tap(at geom.Vec) {
	d.input.Taps = append(d.input.Taps, at)
	d.frame(0)
	d.frame(0)
}

func (d *driver) dropFile(name string, data []byte) {
	d.input.Dropped = []input.File{{Name: name, Data: data}}
	d.frame(0)
}

func (d *driver) want(status string) {
	d.t.Helper()
	if !strings.Contains(d.Status(), status) {
		d.t.Fatalf("the status is %q, want %q; the last message was %q", d.Status(), status, d.toast.text)
	}
}

func (d *driver) ticks() int { return d.play.World.Log().Ticks }

// choose presses one of the buttons that the dialog on screen offers.
func (d *driver) choose(label string) {
	d.t.Helper()
	choices := d.resultChoices(d.play)
	if d.play.lobby {
		choices = d.lobbyChoices(d.play)
	}
	i := slices.IndexFunc(choices, func(c choice) bool { return c.label == label })
	if i < 0 || i >= len(d.targets) {
		d.t.Fatalf("no button %q among %v, with %d on screen", label, choices, len(d.targets))
	}
	d.tap(d.targets[i].Center().Scale(d.scale))
}

// playOut lets a match run to its result, as fast as it can.
func (d *driver) playOut() {
	d.Speed = match.MaxSpeed
	for !d.play.Over() {
		d.wait(0.1)
	}
	d.wait(resultDelay + calmSeconds + 0.3)
}

// snapshot saves the screen in the folder that GYMKHANA_SNAPSHOTS names, for a person to look at.
func (d *driver) snapshot(name string) {
	dir := os.Getenv("GYMKHANA_SNAPSHOTS")
	if dir == "" {
		return
	}
	picture := image.NewRGBA(image.Rect(0, 0, int(d.size.X), int(d.size.Y)))
	d.canvas.Paint(picture)
	file, err := os.Create(filepath.Join(dir, strings.ReplaceAll(name, "/", "-")+".png"))
	if err != nil {
		d.t.Fatal(err)
	}
	defer file.Close()
	if err := png.Encode(file, picture); err != nil {
		d.t.Fatal(err)
	}
}
