//go:build !js

package game

import (
	"context"
	"fmt"
	"os"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gymkhana/gymkhana/game/internal/cli"
	"github.com/gymkhana/gymkhana/game/internal/ui"
	"github.com/gymkhana/gymkhana/scenes"
)

// wheelPoints is how far a notch of the wheel scrolls.
const wheelPoints = 60

// Main runs the command play for the given scenes, and exits. Call it on the
// main goroutine. In a browser it runs the page that play web made.
func Main(all ...*scenes.Definition) {
	os.Exit(cli.Run(context.Background(), os.Args[1:], os.Stdout, os.Stderr, show, all...))
}

// show runs the app in a window, until that is closed or ctx ends.
func show(ctx context.Context, app *ui.App) error {
	ebiten.SetWindowSize(1200, 740)
	ebiten.SetWindowSizeLimits(320, 320, -1, -1)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	status := ""
	err := (&window{app: app, onFrame: func() error {
		if now := app.Status(); now != status {
			status = now
			ebiten.SetWindowTitle("Gymkhana: " + status)
		}
		if ctx.Err() != nil {
			return ebiten.Termination
		}
		return nil
	}}).run()
	if err != nil && status == "" {
		return fmt.Errorf("%w (%w)", cli.ErrNoDisplay, err)
	}
	return err
}
