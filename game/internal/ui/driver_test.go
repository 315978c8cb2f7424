package ui

import (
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
	desktop = geom.V(1120, 740)
	phone   = geom.V(390, 780)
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
	d := &driver{App: New(all, 1), t: t, size: size, saved: map[string][]byte{}}
	d.OnSave = func(name string, data []byte) (string, error) { d.saved[name] = data; return name, nil }
	d.OnSound = func(event string) { d.sounds = append(d.sounds, event) }
	d.OnFinish = func(m *match.Match) { d.ended = append(d.ended, m.Summary()) }
	t.Cleanup(d.Leave)
	return d
}

// frame shows one frame, and then more of no length until nothing is loading.
func (d *driver) frame(seconds float64) {
	for {
		d.canvas.Begin(d.size.X, d.size.Y)
		d.Frame(&d.canvas, &d.input, 1, seconds)
		if d.input.Next(); d.loading == nil {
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

func (d *driver) open(link string, settings ...string) {
	d.Open(link, settings...)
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
