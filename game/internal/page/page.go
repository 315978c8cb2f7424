//go:build js

// Package page runs the game in the web page that package site wrote, and its trainer in that page's worker.
package page

import (
	"fmt"
	"math/rand/v2"
	"syscall/js"

	"github.com/gymkhana/gymkhana/game/internal/input"
	"github.com/gymkhana/gymkhana/game/internal/match"
	"github.com/gymkhana/gymkhana/game/internal/site/manifest"
	"github.com/gymkhana/gymkhana/game/internal/store"
	"github.com/gymkhana/gymkhana/game/internal/ui"
	"github.com/gymkhana/gymkhana/game/internal/window"
	"github.com/gymkhana/gymkhana/geom"
)

// host is the object that page.js or worker.js provides.
func host() js.Value { return js.Global().Get("gymkhana") }

// Fail shows why the game cannot go on.
func Fail(err error) { host().Call("fail", err.Error()) }

// Run runs the game, or in a worker its trainer.
func Run(game ui.Game) error {
	m, err := manifest.Decode([]byte(host().Get("manifest").String()))
	if err != nil {
		return err
	}
	game.Scenes = m.Scenes(game.Scenes, fetch)
	if host().Get("job").Truthy() {
		return work(game.Scenes)
	}
	app := ui.New(game, rand.Uint64())
	app.Previews = m.Previews
	app.Store = store.Open(database{})
	app.Trainer = trainInWorker
	app.OnOpen = func() { host().Call("askForFile") }
	app.OnCancel = func() { host().Call("cancelDownloads") }
	app.OnFinish = func(m *match.Match) { fmt.Println(m.Summary()) }
	app.OnSave = func(name string, data []byte) (string, error) {
		host().Call("save", name, toJS(data))
		return name, nil
	}
	p := &page{app: app, opened: make(chan input.File)}
	w := window.Window{App: app, OnFrame: p.onFrame}
	w.Devices.Fingers = fingers
	w.Devices.Frame.Touchscreen = host().Get("touchscreen").Bool()
	return w.Run()
}

// page keeps the app and the browser in step.
type page struct {
	app                  *ui.App
	status, notice, link string // as the browser was last told
	opened               chan input.File
}

func (p *page) onFrame(f *input.Frame) error {
	wanted := host().Call("takeLink")
	if !wanted.IsNull() {
		p.app.Open(wanted.String())
	}
	link, status, notice := p.app.Link(), p.app.Status(), p.app.Notice()
	if link != p.link || !wanted.IsNull() {
		host().Call("setLink", link)
	}
	if status != p.status {
		host().Call("setStatus", p.app.WindowTitle(), status)
	}
	if notice != p.notice {
		host().Call("setNotice", notice)
	}
	p.link, p.status, p.notice = link, status, notice
	f.Unfocused = host().Call("takeHidden").Bool() || f.Unfocused

	file := host().Call("takeFile")
	if file.Truthy() {
		go func() { p.opened <- readFile(file) }()
	}
	select {
	case file := <-p.opened:
		f.Dropped = append(f.Dropped, file)
	default:
	}
	return nil
}

func readFile(file js.Value) input.File {
	read := input.File{Name: file.Get("name").String(), Err: input.CheckSize(int64(file.Get("size").Float()))}
	if read.Err == nil {
		read.Data, read.Err = bytesOf(file)
	}
	return read
}

// fingers reads the page's own list, since Ebitengine misses a touch that is cancelled or is shorter than a frame.
func fingers(dst []input.Contact, density float64) []input.Contact {
	list := host().Call("takeFingers")
	for i := range list.Length() {
		finger := list.Index(i)
		at := geom.V(finger.Index(1).Float(), finger.Index(2).Float()).Scale(density)
		dst = append(dst, input.Contact{ID: finger.Index(0).Int(), At: at, Cancelled: finger.Index(3).Bool()})
	}
	return dst
}
