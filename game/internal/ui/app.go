// Package ui is every screen of the game: the menu, a match with its panels, and
// the dialogs. It reads an input.Frame and draws on a canvas, so it needs no window.
package ui

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/game/internal/input"
	"github.com/gymkhana/gymkhana/game/internal/match"
	"github.com/gymkhana/gymkhana/game/internal/store"
	"github.com/gymkhana/gymkhana/game/internal/training"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
)

// App is the game on screen. One goroutine calls its methods.
type App struct {
	Game
	// OnSound plays the sound of an event. The scene is nil in the menu.
	OnSound func(scene *scenes.Definition, event string)
	// OnSave stores a file for the user, replacing none, and returns the name that it got.
	OnSave func(name string, data []byte) (string, error)
	// OnOpen asks the user for a file, which arrives as if it were dropped. It is nil where there is no way to ask.
	OnOpen func()
	// OnCancel stops the downloads that are under way.
	OnCancel func()
	// OnFinish is told of each match that has ended or was left, apart from those that show training.
	OnFinish func(m *match.Match)
	// Reload, unless nil, is asked twice a second for a newer version of the scene on screen. It may return none.
	Reload func(scene *scenes.Definition) (*scenes.Definition, error)
	// Store keeps the visitor's models, last replay and progress.
	Store *store.Store
	// Trainer does the work of "Watch it learn".
	Trainer training.Trainer
	// Previews holds recordings for the menu to show, by a demo's link. A demo
	// without one is played by its models, which must then be loaded.
	Previews map[string]*scenes.Recording
	// Muted silences the sounds, and Vision shows what an agent sees.
	Muted, Vision bool
	// Speed is how many times faster than life a match is played.
	Speed float64

	kit
	demos   []match.Demo
	seeds   geom.Rand
	menu    menu
	play    *play // nil in the menu
	loading *loading
	toast   toast
}

// New returns the game at its menu. The seeds of its matches follow from seed.
func New(game Game, seed uint64) *App {
	a := &App{
		Game:     game,
		OnSound:  func(*scenes.Definition, string) {},
		OnSave:   func(string, []byte) (string, error) { return "", errors.ErrUnsupported },
		OnCancel: func() {},
		OnFinish: func(*match.Match) {},
		Store:    store.Open(nil),
		Trainer:  training.Here(game.Scenes),
		Speed:    1,
		demos:    match.Demos(game.Scenes),
		seeds:    geom.Rand(seed),
	}
	a.menu.arrange(a.demos)
	return a
}

// nextSeed returns one that is short enough to type.
func (a *App) nextSeed() uint64 { return uint64(a.seeds.Int(1e6)) }

// Frame lets some seconds pass and draws the screen on c, which has been begun.
// density is the number of pixels in a point of the display.
func (a *App) Frame(c *canvas.Canvas, in *input.Frame, density, seconds float64) {
	a.begin(c, in, density, seconds)
	a.finishLoading()
	for _, file := range in.Dropped {
		a.openFile(file)
	}
	if err := a.Store.TakeError(); err != nil {
		a.Fail(err)
	}
	if a.hotkey("M") {
		a.Muted = !a.Muted
	}
	c.Clear(canvas.Ink)
	waiting := a.loading != nil
	switch {
	case a.play != nil:
		a.showPlay(a.play)
	case !a.SkipMenu:
		a.covered = waiting
		a.showMenu()
		a.covered = false
	}
	if waiting && a.loading != nil {
		a.showLoading()
	}
	a.toast.show(&a.kit)
}

// hotkey reports whether a key was hit that neither the scene nor the system has a use for.
func (a *App) hotkey(keys ...string) bool {
	for _, key := range keys {
		if a.in.Hit(key) && !a.in.Modified() && (a.play == nil || !a.play.Uses(key)) {
			return true
		}
	}
	return false
}

func (a *App) sound(event string) {
	switch {
	case a.Muted:
	case a.play == nil:
		a.OnSound(nil, event)
	default:
		a.OnSound(a.play.Scene, event)
	}
}

// Music returns the scene whose music is due now, or nil.
func (a *App) Music() *scenes.Definition {
	p := a.play
	if p == nil || p.Scene.Guide.Music == "" || a.Muted || p.paused || p.lobby || p.Over() {
		return nil
	}
	return p.Scene
}

// loading is slow work, such as fetching a model, during which the screen goes on.
type loading struct {
	link    string      // of the screen that it leads to
	done    chan func() // brings what is left to do on the app's goroutine
	cancel  context.CancelFunc
	seconds float64
}

// load starts slow work. The work must not touch the app; what it returns may.
// Its context is cancelled if the user gives up, and otherwise never.
func (a *App) load(link string, work func(ctx context.Context) (finish func(), err error)) {
	a.cancelLoading()
	ctx, cancel := context.WithCancel(context.Background())
	l := &loading{link: link, done: make(chan func(), 1), cancel: cancel}
	a.loading = l
	go func() {
		finish, err := work(ctx)
		if err != nil {
			finish = func() { a.failToLoad(link, err) }
		}
		l.done <- finish
	}()
}

// failToLoad shows the error. A game without a menu falls back on its first screen.
func (a *App) failToLoad(link string, err error) {
	if a.SkipMenu && a.play == nil && link != "" {
		a.Open("")
	}
	a.Fail(err)
}

func (a *App) finishLoading() {
	if a.loading == nil {
		return
	}
	select {
	case finish := <-a.loading.done:
		a.loading = nil
		finish()
	default:
	}
}

func (a *App) cancelLoading() {
	if a.loading != nil {
		a.loading.cancel()
		a.loading = nil
		a.OnCancel()
	}
}

// showLoading offers a way out, once the wait is long enough to notice.
func (a *App) showLoading() {
	a.loading.seconds += a.seconds
	if a.SkipMenu && a.play == nil {
		a.spinner()
		return
	}
	cancelled := a.back()
	if a.loading.seconds > 0.2 {
		a.spinner()
		button := canvas.Around(a.screen.Center().Add(geom.V(0, 66)), geom.V(130, toolSize))
		cancelled = a.sideButton(button, "Cancel", false) || cancelled
	}
	if cancelled {
		a.cancelLoading()
	}
}

// Fail shows an error for a while, or until another screen is opened.
func (a *App) Fail(err error) {
	a.toast = toast{text: err.Error(), color: canvas.Red, left: 9}
	if a.SkipMenu && a.play == nil {
		a.toast.left = math.Inf(1) // there is nothing else to show
	}
}

func (a *App) tell(news string) { a.toast = toast{text: news, color: canvas.Green, left: 5} }

func (a *App) save(name string, data []byte) {
	saved, err := a.OnSave(name, data)
	if err != nil {
		a.Fail(err)
		return
	}
	a.tell("Saved " + saved)
}

// Start leaves what is on screen for a match.
func (a *App) Start(m *match.Match) {
	a.Leave()
	a.play = &play{link: link{demo: m.Scene.Name}}
	a.focus = 0
	a.show(m)
	a.play.remember(m.Players...)
}

// Leave ends what is on screen, for the menu.
func (a *App) Leave() {
	a.cancelLoading()
	a.focus = a.menu.focus
	p := a.play
	if p == nil {
		return
	}
	a.finish(p)
	if p.learning != nil {
		p.learning.stop()
	}
	a.play, a.Speed, a.toast = nil, 1, toast{}
	a.menu.forgetPlayers()
}

// finish reports a match, once.
func (a *App) finish(p *play) {
	if p.stage != nil && !p.reported && !p.watchingLearner() && p.World.Log().Ticks > 0 {
		p.reported = true
		a.OnFinish(p.Match)
	}
}

// Notice returns the message or the result on screen, for those who cannot see it.
func (a *App) Notice() string {
	p := a.play
	switch {
	case a.toast.left > 0:
		return a.toast.text
	case p != nil && p.over > resultDelay:
		v := p.verdict()
		return strings.TrimSuffix(v.Title+": "+v.Reason, ": ")
	}
	return ""
}

// WindowTitle returns the game's title with its status, or alone for a game without a menu.
func (a *App) WindowTitle() string {
	if a.SkipMenu {
		return a.Title
	}
	return a.Title + ": " + strings.TrimLeft(strings.TrimPrefix(a.Status(), a.Title), ", ")
}

// Status says what is on screen in a few words.
func (a *App) Status() string {
	p := a.play
	switch {
	case p == nil && a.loading != nil:
		return "loading"
	case p == nil:
		return "menu"
	case p.watchingLearner() && !p.lobby && !p.paused:
		return fmt.Sprintf("%s, %s, %s", match.Title(p.Scene), p.learning.progress(), p.learning.skill(p.stage))
	}
	status := match.Title(p.Scene)
	scores := p.Scores()
	if len(scores) > 1 || p.Scene.Episodes > 1 {
		var values []string
		for _, score := range scores {
			values = append(values, number(score.Value))
		}
		status += " " + strings.Join(values, ":")
	}
	switch {
	case p.lobby:
		return status + ", choosing players"
	case p.Over():
		return status + ", finished"
	case p.paused:
		return status + ", paused"
	case p.countdown > 0:
		return status + ", get ready"
	}
	return status + ", playing"
}
