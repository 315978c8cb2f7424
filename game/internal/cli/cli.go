// Package cli is the command line of play. It opens no window itself.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/gymkhana/gymkhana/game/internal/ui"
	"github.com/gymkhana/gymkhana/internal/command"
)

// ErrNoDisplay is what a Window returns when it cannot open.
var ErrNoDisplay = errors.New("there is no display to open a window on")

const withoutDisplay = `Without one you can
  play in a browser:   play web --serve
  write a picture:     play SCENE PLAYER PLAYER -o match.gif`

// Window shows an app until the user is done with it, or ctx is.
type Window func(ctx context.Context, app *ui.App) error

type commands struct {
	Play   playCommand   `cmd:"" name:"scene" default:"withargs" help:"Play a scene, or open the menu. The word scene may be left out."`
	Replay replayCommand `cmd:"" help:"Show a replay file."`
	Web    webCommand    `cmd:"" help:"Write the game as a static web site."`
}

// env is what every command works with.
type env struct {
	*command.Shell
	ui.Game
	window Window
}

// Run runs the command line, and returns its exit status: 0 when done or stopped
// cleanly, 2 for bad usage or input, and 1 for anything else.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer, window Window, game ui.Game) int {
	var names []string
	for _, d := range game.Scenes {
		names = append(names, d.Name)
	}
	program := command.Program{
		Name:        "play",
		Description: "Play a game against its agents. Scenes: " + strings.Join(names, ", "),
		Commands:    &commands{},
	}
	return program.Run(ctx, args, stdout, stderr, func(shell *command.Shell) any {
		return &env{Shell: shell, Game: game, window: window}
	})
}

// show runs the app in the window, until that is closed or a signal arrives.
func (e *env) show(app *ui.App) error {
	ctx, stop := e.UntilSignal()
	defer stop()
	err := e.window(ctx, app)
	if errors.Is(err, ErrNoDisplay) {
		return fmt.Errorf("%w\n%s", err, withoutDisplay)
	}
	return err
}
