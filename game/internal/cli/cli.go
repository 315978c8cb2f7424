// Package cli is the command line of play. It opens no window itself.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/gymkhana/gymkhana/game/internal/ui"
	"github.com/gymkhana/gymkhana/internal/kernel"
	"github.com/gymkhana/gymkhana/scenes"
)

// The exit statuses.
const (
	statusDone = iota
	statusFailed
	statusBadInput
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
	ctx            context.Context
	scenes         []*scenes.Definition
	window         Window
	stdout, stderr io.Writer
}

// inputError is a mistake in what the user typed or gave.
type inputError struct{ error }

func bad(err error) error {
	if err == nil {
		return nil
	}
	return inputError{err}
}

// helpShown carries the end of --help out of the parser, which would exit the process.
type helpShown struct{}

// Run runs the command line, and returns its exit status: 0 when done or stopped
// cleanly, 2 for bad usage or input, and 1 for anything else.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer, window Window, all ...*scenes.Definition) (status int) {
	defer func() {
		if r := recover(); r != nil && r != (helpShown{}) {
			fmt.Fprintln(stderr, "play:", scenes.Panicked(r))
			status = statusFailed
		}
	}()
	var names []string
	for _, d := range all {
		names = append(names, d.Name)
	}
	command, err := kong.Must(&commands{}, kong.Name("play"), kong.Writers(stdout, stderr), kong.Exit(func(int) { panic(helpShown{}) }),
		kong.Description("Play a game against its agents. Scenes: "+strings.Join(names, ", "))).Parse(args)
	if err != nil {
		fmt.Fprintf(stderr, "play: %v\n%sSee play --help.\n", err, flagsOf(err))
		return statusBadInput
	}
	if err = bad(kernel.Check()); err == nil {
		err = command.Run(&env{ctx, all, window, stdout, stderr})
	}
	if err == nil {
		return statusDone
	}
	fmt.Fprintln(stderr, "play:", err)
	if errors.Is(err, ErrNoDisplay) {
		fmt.Fprintln(stderr, withoutDisplay)
	}
	if errors.As(err, new(inputError)) {
		return statusBadInput
	}
	return statusFailed
}

// flagsOf lists the flags of the command that could not be parsed.
func flagsOf(err error) string {
	var parse *kong.ParseError
	if !errors.As(err, &parse) || parse.Context == nil {
		return ""
	}
	var flags []string
	for _, flag := range parse.Context.Flags() {
		flags = append(flags, "--"+flag.Name)
	}
	return "Flags: " + strings.Join(flags, ", ") + "\n"
}
