package ui

import (
	"fmt"
	"testing"

	"github.com/gymkhana/gymkhana/game/internal/match"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes/builtin"
)

func TestNothingLiesOnAnythingElse(t *testing.T) {
	d := drive(t, desktop, builtin.All...)
	for _, demo := range match.Demos(builtin.All) {
		if demo.Learn {
			continue
		}
		d.open(demo.Link + "?seed=1")
		d.play.lobby = false
		for _, d.size = range []geom.Vec{sideways, phone, geom.V(568, 320), geom.V(320, 568), geom.V(600, 600), geom.V(1024, 768), desktop} {
			for mode := range 8 {
				d.input.Touchscreen, d.Vision, d.SkipMenu = mode&1 == 0, mode&2 != 0, mode&4 != 0
				d.frame(0)
				name := fmt.Sprintf("%s at %gx%g in mode %d", demo.Link, d.size.X, d.size.Y, mode)
				d.checkLayout(name)
				if mode < 3 && (d.size == sideways || d.size == phone || d.size == desktop) {
					d.snapshot(name)
				}
			}
		}
		d.SkipMenu = false
	}
}

func (d *driver) checkLayout(name string) {
	l := d.play.layout
	parts := map[string]geom.Rect{"menu": l.menu, "title": l.title, "tools": l.tools, "strip": l.strip, "stage": l.stage, "sidebar": l.sidebar}
	for i, b := range l.buttons {
		parts[fmt.Sprint("button ", i)] = b.place
		if b.place.Size().X < 30 {
			d.t.Errorf("%s: a button is %g wide", name, b.place.Size().X)
		}
	}
	for first, r := range parts {
		if !empty(r) && !(d.screen.Grow(0.01).Contains(r.Min) && d.screen.Grow(0.01).Contains(r.Max)) {
			d.t.Errorf("%s: the %s leaves the screen", name, first)
		}
		for second, other := range parts {
			if first < second && !empty(r) && !empty(other) && r.Grow(-0.01).Overlaps(other) {
				d.t.Errorf("%s: the %s lies on the %s", name, first, second)
			}
		}
	}
	for _, person := range d.play.People() {
		for _, control := range person.Controller.Controls {
			if d.input.Touchscreen && empty(l.buttonOf(person.Controller, &control)) {
				d.t.Errorf("%s: team %d has no button for %s", name, person.Team, control.Name)
			}
		}
	}
	if !d.SkipMenu && empty(l.strip) && l.sidebar.Size().Y < 200 {
		d.t.Errorf("%s: the score has no place", name)
	}
}

func TestOnePressMovesOnce(t *testing.T) {
	d := playing(t, sideways, "frozenlake?slippery=0")
	d.input.Touchscreen = true
	d.frame(0)
	right := d.play.layout.buttons[1].place.Center()
	d.input.Touches = append(d.input.Touches, right)
	d.frame(0.1)
	d.tap(right)
	d.wait(2)
	if d.ticks() != 1 {
		t.Errorf("it made %d moves", d.ticks())
	}
}
