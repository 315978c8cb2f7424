//go:build !js

package game

import (
	"context"
	"fmt"
	"image"
	"os"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gymkhana/gymkhana/game/internal/cli"
	"github.com/gymkhana/gymkhana/game/internal/input"
	"github.com/gymkhana/gymkhana/game/internal/ui"
	"github.com/gymkhana/gymkhana/game/internal/window"
)

func run(game ui.Game, err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "play:", err)
		os.Exit(1)
	}
	os.Exit(cli.Run(context.Background(), os.Args[1:], os.Stdout, os.Stderr, show, game))
}

// show runs the app in a window, until that is closed or ctx ends.
func show(ctx context.Context, app *ui.App) error {
	ebiten.SetWindowSize(1200, 740)
	ebiten.SetWindowSizeLimits(320, 320, -1, -1)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetWindowTitle(app.Title)
	if app.Icon != nil {
		ebiten.SetWindowIcon([]image.Image{app.Icon})
	}
	title := ""
	w := window.Window{App: app, OnFrame: func(*input.Frame) error {
		if title != app.WindowTitle() {
			title = app.WindowTitle()
			ebiten.SetWindowTitle(title)
		}
		if ctx.Err() != nil {
			return ebiten.Termination
		}
		return nil
	}}
	err := w.Run()
	if err != nil && title == "" {
		return fmt.Errorf("%w (%w)", cli.ErrNoDisplay, err)
	}
	return err
}
