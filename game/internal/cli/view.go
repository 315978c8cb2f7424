package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/game/internal/match"
	"github.com/gymkhana/gymkhana/game/internal/picture"
	"github.com/gymkhana/gymkhana/game/internal/store"
	"github.com/gymkhana/gymkhana/game/internal/ui"
	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/internal/files"
	"github.com/gymkhana/gymkhana/internal/suggest"
)

// viewFlags say how a match is shown: in a window, or in a file.
type viewFlags struct {
	Speed  float64 `default:"1" help:"From 0.25 to 16."`
	Vision bool    `help:"Show what the agent sees."`
	Mute   bool    `help:"Start without sound."`

	Output  string  `short:"o" placeholder:"FILE" help:"Write a .png, a .gif or a .replay, and open no window. The shipped model takes the keyboard's seat."`
	Start   float64 `placeholder:"SECONDS" help:"The moment of the PNG, or at which the GIF starts."`
	Seconds float64 `default:"10" help:"The length of the GIF."`
	Width   int     `default:"800" help:"The width of the PNG or GIF, in pixels."`
}

var outputKinds = []string{".png", ".gif", ".replay"}

func (v *viewFlags) kind() string { return strings.ToLower(filepath.Ext(v.Output)) }

func (v *viewFlags) check() error {
	within := func(flag string, value, low, high float64) error {
		if value >= low && value <= high {
			return nil
		}
		return fmt.Errorf("%s must be from %g to %g, not %g", flag, low, high, value)
	}
	if v.Output != "" && !slices.Contains(outputKinds, v.kind()) {
		return suggest.Unknown("kind of output", v.kind(), outputKinds)
	}
	return errors.Join(within("--speed", v.Speed, match.MinSpeed, match.MaxSpeed), within("--start", v.Start, 0, 86400),
		within("--seconds", v.Seconds, 0.04, 600), within("--width", float64(v.Width), 64, 8192))
}

// newApp returns the game at its menu, with what it has kept on this machine.
func (e *env) newApp(seed uint64) *ui.App {
	app := ui.New(e.Game, seed)
	app.OnSave = files.WriteNew
	if dir, err := os.UserConfigDir(); err == nil {
		app.Store = store.Open(store.Folder(filepath.Join(dir, "gymkhana", url.QueryEscape(e.Title))))
	}
	return app
}

// open shows an app in the window. Unless recordAs is empty, it saves each match there.
func (v *viewFlags) open(e *env, app *ui.App, recordAs string) error {
	if _, err := os.Stat(filepath.Dir(recordAs)); err != nil {
		return fault.Inputf("--record: %w", err)
	}
	var failed error
	app.OnFinish = func(m *match.Match) {
		failed = errors.Join(failed, report(e, m))
		if recordAs != "" {
			failed = errors.Join(failed, record(e, m, recordAs))
		}
	}
	app.Speed, app.Vision, app.Muted = v.Speed, v.Vision, v.Mute
	err := e.show(app)
	app.Leave()
	return errors.Join(err, failed, app.Store.Flush())
}

func (v *viewFlags) write(e *env, m *match.Match) (err error) {
	var file bytes.Buffer
	options := picture.Options{Width: v.Width, Start: v.Start, Seconds: v.Seconds, Speed: v.Speed, Vision: v.Vision}
	switch v.kind() {
	case ".png":
		err = picture.PNG(&file, m, options)
	case ".gif":
		err = fault.Input(picture.GIF(&file, m, options))
	default:
		for m.Step() {
		}
		file.Write(m.Record().Encode())
	}
	if err == nil {
		err = report(e, m)
	}
	if err != nil {
		return err
	}
	return writeOutput(v.Output, file.Bytes())
}

// writeOutput blames the user only for a folder that is not there.
func writeOutput(path string, data []byte) error {
	err := files.Write(path, data)
	if errors.Is(err, fs.ErrNotExist) {
		return fault.Input(err)
	}
	return err
}

func record(e *env, m *match.Match, name string) error {
	saved, err := files.WriteNew(name, m.Record().Encode())
	if err == nil {
		fmt.Fprintln(e.Stderr, "saved", saved)
	}
	return err
}
