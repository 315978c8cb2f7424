// Package ui is every screen of the game: the menu, a match with its panels, and
// the dialogs. It reads an input.Frame and draws on a canvas, so it needs no window.
package ui

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/game/internal/input"
	"github.com/gymkhana/gymkhana/game/internal/match"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
)

// App is the game. One goroutine calls its methods.
type App struct {
	// OnSound plays the sound of an event.
	OnSound func(event string)
	// OnSave stores a file for the user, replacing none, and returns the name that it got.
	OnSave func(name string, data []byte) (string, error)
	// OnFinish is told of each match that has ended or was left, apart from those of a lesson.
	OnFinish func(m *match.Match)
	// Previews holds recordings for the menu to show, by a demo's link. A demo
	// without one is played by its models, which must then be loaded.
	Previews map[string]*scenes.Recording
	// Muted silences the sounds, and Vision shows what an agent sees.
	Muted, Vision bool
	// Speed is how many times faster than life a match is played.
	Speed float64

	kit
	all     []*scenes.Definition
	demos   []match.Demo
	seeds   geom.Rand
	menu    menu
	play    *play       // nil in the menu
	loading chan func() // brings what to do once the latest load is complete
	toast   toast
}

// New returns the game at its menu. The seeds of its matches follow from seed.
func New(all []*scenes.Definition, seed uint64) *App {
	a := &App{all: all, demos: match.Demos(all), seeds: geom.Rand(seed), Speed: 1}
	a.OnSound, a.OnFinish = func(string) {}, func(*match.Match) {}
	a.OnSave = func(string, []byte) (string, error) { return "", errors.ErrUnsupported }
	a.menu.arrange(a.demos)
	return a
}

// nextSeed returns one that is short enough to type.
func (a *App) nextSeed() uint64 { return uint64(a.seeds.Int(1e6)) }

// Frame lets some seconds pass and draws the screen on c, which has been begun.
// density is the number of pixels in a point of the display.
func (a *App) Frame(c *canvas.Canvas, in *input.Frame, density, seconds float64) {
	a.begin(c, in, density, seconds)
	select {
	case finish := <-a.loading:
		a.loading = nil
		finish()
	default:
	}
	for _, file := range in.Dropped {
		a.drop(file)
	}
	if a.hotkey("M") {
		a.Muted = !a.Muted
	}
	c.Clear(canvas.Ink)
	if a.play == nil {
		a.showMenu()
	} else {
		a.showPlay(a.play)
	}
	a.navigate()
	if a.loading != nil {
		a.spinner()
	}
	a.toast.show(&a.kit)
}

// hotkey reports whether a key was hit that the scene does not use itself.
func (a *App) hotkey(keys ...string) bool {
	for _, key := range keys {
		if a.in.Hit(key) && (a.play == nil || !a.play.uses(key)) {
			return true
		}
	}
	return false
}

func (a *App) sound(event string) {
	if !a.Muted {
		a.OnSound(event)
	}
}

// load does slow work, such as fetching a model, while the screen goes on. The
// work must not touch the app; what it returns may.
func (a *App) load(work func() (finish func(), err error)) {
	done := make(chan func(), 1)
	a.loading = done
	go func() {
		finish, err := work()
		if err != nil {
			finish = func() { a.Fail(err) }
		}
		done <- finish
	}()
}

// Fail shows an error for a while.
func (a *App) Fail(err error) { a.toast = toast{text: err.Error(), color: canvas.Red, left: 9} }

func (a *App) save(name string, data []byte) {
	saved, err := a.OnSave(name, data)
	if a.toast = (toast{text: "Saved " + saved, color: canvas.Green, left: 5}); err != nil {
		a.Fail(err)
	}
}

// Open opens the demo with the given link, or the menu for none. Each
// setting is KEY=VALUE, for a parameter of the scene or for the seed.
func (a *App) Open(link string, settings ...string) {
	if link == "" {
		a.Leave()
		return
	}
	demo, err := match.FindDemo(a.demos, link)
	chosen, params := a.nextSeed(), []string{}
	for _, setting := range settings {
		if text, ok := strings.CutPrefix(setting, "seed="); !ok {
			params = append(params, setting)
		} else if err == nil {
			chosen, err = strconv.ParseUint(text, 10, 64)
		}
	}
	if err != nil {
		a.Fail(err)
		return
	}
	if demo.Learn {
		a.learn(demo.Scene, demo.Link, chosen)
		return
	}
	a.load(func() (func(), error) {
		setup, err := match.Cast(a.all, demo.Scene, demo.Players, params)
		if err != nil {
			return nil, err
		}
		setup.Seed = chosen
		m, err := match.New(setup)
		return func() {
			a.Start(m)
			a.play.link, a.play.lobby = demo.Link, m.HasPeople()
		}, err
	})
}

// Start leaves what is on screen for a match.
func (a *App) Start(m *match.Match) {
	a.Leave()
	a.play, a.focus = newPlay(m), 0
	a.play.remember(m.Players...)
}

// Leave returns to the menu.
func (a *App) Leave() {
	a.loading, a.focus = nil, a.menu.focus
	if p := a.play; p != nil {
		a.finish(p)
		if p.lesson != nil {
			go p.lesson.Close()
		}
		a.play, a.Speed = nil, 1
	}
}

// finish reports a match, once.
func (a *App) finish(p *play) {
	if !p.reported && !p.training && p.World.Log().Ticks > 0 {
		p.reported = true
		a.OnFinish(p.Match)
	}
}

// Link returns that of the demo on screen, or "".
func (a *App) Link() string {
	if a.play == nil {
		return ""
	}
	return a.play.link
}

// Status says what is on screen in a few words, for the window's title.
func (a *App) Status() string {
	p := a.play
	if p == nil {
		return "menu"
	}
	var points []string
	for team := range p.World.Teams() {
		points = append(points, fmt.Sprint(p.World.Points(team)))
	}
	status := match.Title(p.Scene)
	if p.Scene.Episodes > 1 {
		status += " " + strings.Join(points, ":")
	}
	switch {
	case p.training && len(p.lesson.Curve) > 0:
		return fmt.Sprintf("%s, %s, %s", match.Title(p.Scene), p.progress(), p.measure())
	case p.lobby:
		return status + ", choosing players"
	case p.paused:
		return status + ", paused"
	case p.countdown > 0:
		return status + ", get ready"
	case p.Over():
		return status + ", finished"
	}
	return status + ", playing"
}
