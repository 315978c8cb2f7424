package game

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"strings"
	"syscall/js"

	"github.com/gymkhana/gymkhana/game/internal/match"
	"github.com/gymkhana/gymkhana/game/internal/site/manifest"
	"github.com/gymkhana/gymkhana/game/internal/ui"
	"github.com/gymkhana/gymkhana/scenes"
)

// wheelPoints is 1, since a browser measures the wheel in points.
const wheelPoints = 1

// page is the object that the site's page.js provides.
func page() js.Value { return js.Global().Get("gymkhana") }

// Main runs the page that play web made, for the given scenes.
func Main(all ...*scenes.Definition) {
	if err := runPage(all); err != nil {
		page().Call("fail", err.Error())
	}
}

func runPage(all []*scenes.Definition) error {
	m, err := manifest.Decode([]byte(page().Get("manifest").String()))
	if err != nil {
		return err
	}
	app := ui.New(m.Scenes(all, fetch), rand.Uint64())
	app.Previews = m.Previews
	app.OnSave = func(name string, data []byte) (string, error) {
		bytes := js.Global().Get("Uint8Array").New(len(data))
		js.CopyBytesToJS(bytes, data)
		page().Call("save", name, bytes)
		return name, nil
	}
	app.OnFinish = func(m *match.Match) { fmt.Println(m.Summary()) }

	var status, link string
	w := &window{app: app}
	w.frame.Touchscreen = page().Get("touchscreen").Bool()
	w.onFrame = func() error {
		if wanted := page().Call("takeLink"); !wanted.IsNull() {
			open(app, wanted.String())
		}
		if status != app.Status() || link != app.Link() {
			if link != app.Link() {
				page().Call("setLink", app.Link())
			}
			status, link = app.Status(), app.Link()
			page().Call("setStatus", status)
		}
		return nil
	}
	return w.run()
}

// open opens an address such as flag/v0?seed=7&agent_mass=20.
func open(app *ui.App, address string) {
	link, query, _ := strings.Cut(address, "?")
	query, err := url.QueryUnescape(query)
	if err != nil {
		app.Fail(err)
		return
	}
	app.Open(link, strings.FieldsFunc(query, func(r rune) bool { return r == '&' })...)
}

// fetch downloads a file of the site. Package net/http would add megabytes to the page.
func fetch(path string) (data []byte, err error) {
	done := make(chan struct{})
	callback := js.FuncOf(func(_ js.Value, args []js.Value) any {
		if result := args[0]; result.Type() == js.TypeString {
			err = fmt.Errorf("could not download %s: %s", path, result.String())
		} else {
			data = make([]byte, result.Length())
			js.CopyBytesToGo(data, result)
		}
		close(done)
		return nil
	})
	defer callback.Release()
	page().Call("fetch", path).Call("then", callback)
	<-done
	return data, err
}
