// Package cli is the command train. A game's own command is a few lines:
//
//	func main() { cli.Main(mygame.Definition) }
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/gymkhana/gymkhana/internal/kernel"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/run"
)

// The exit statuses.
const (
	statusDone = iota
	statusFailed
	statusBadInput
)

type commands struct {
	JSON bool `name:"json" help:"Print the result as one JSON object."`

	Train      trainCommand      `cmd:"" name:"run" default:"withargs" help:"Train the agents of a scene. The word run may be left out."`
	Eval       evalCommand       `cmd:"" help:"Score a player, in a contest against another."`
	Tournament tournamentCommand `cmd:"" help:"Play a round robin and rate the players."`
	Sweep      sweepCommand      `cmd:"" help:"Run a study: a grid, a chain, a search, a population or a league."`
	Export     exportCommand     `cmd:"" help:"Write a model as ONNX."`
	Report     reportCommand     `cmd:"" help:"Plot runs on one page."`
	Check      checkCommand      `cmd:"" help:"Check a config without a scene, and print it with every default."`
	List       listCommand       `cmd:"" help:"List the scenes with their players, presets and parameters."`
	Bench      benchCommand      `cmd:"" help:"Time a scene under random actions."`
	Demo       demoCommand       `cmd:"" help:"Turn replays into a demonstration, which outlasts changes to the scene."`
	New        newCommand        `cmd:"" help:"Start a game of your own, in a new folder."`
}

// app is what every command works with.
type app struct {
	ctx            context.Context
	scenes         []*scenes.Definition
	json           bool
	stdout, stderr io.Writer
}

// Main runs the command line for the given scenes, and exits.
func Main(all ...*scenes.Definition) {
	os.Exit(Run(context.Background(), os.Args[1:], os.Stdout, os.Stderr, all...))
}

// helpShown carries the end of --help out of the parser, which would exit the process.
type helpShown struct{}

// Run runs the command line, and returns its exit status: 0 when done or stopped
// cleanly, 2 for bad usage or input, and 1 for anything else.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer, all ...*scenes.Definition) (status int) {
	defer func() {
		if r := recover(); r != nil && r != (helpShown{}) {
			fmt.Fprintln(stderr, "train:", scenes.Panicked(r))
			status = statusFailed
		}
	}()
	var line commands
	parser := kong.Must(&line, kong.Name("train"), kong.Writers(stdout, stderr), kong.Exit(func(int) { panic(helpShown{}) }),
		kong.Description("Train the agents of a game, as in: train "+all[0].Name))
	command, err := parser.Parse(args)
	if err != nil {
		fmt.Fprintf(stderr, "train: %v\n%s\n", err, usageHint(err, all))
		return statusBadInput
	}
	if err = bad(kernel.Check()); err == nil {
		err = command.Run(&app{ctx, all, line.JSON, stdout, stderr})
	}
	if err == nil {
		return statusDone
	}
	fmt.Fprintln(stderr, "train:", err)
	if errors.As(err, new(run.InputError)) {
		return statusBadInput
	}
	return statusFailed
}

// usageHint lists what could have been typed.
func usageHint(err error, all []*scenes.Definition) string {
	var names, flags []string
	for _, d := range all {
		names = append(names, d.Name)
	}
	hint := "Scenes: " + strings.Join(names, ", ")
	if parse := (*kong.ParseError)(nil); errors.As(err, &parse) && parse.Context != nil {
		for _, flag := range parse.Context.Flags() {
			flags = append(flags, "--"+flag.Name)
		}
		hint += "\nFlags: " + strings.Join(flags, ", ")
	}
	return hint + "\nSee train --help."
}

// bad marks an error, if there is one, as a mistake in the user's input.
func bad(err error) error {
	if err == nil {
		return nil
	}
	return run.InputError{Err: err}
}

// untilSignal returns a context that ends at the first Ctrl-C, SIGTERM or hang-up.
func (a *app) untilSignal() (context.Context, context.CancelFunc) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	return signal.NotifyContext(a.ctx, signals...)
}

// print writes a command's result: as JSON if that was asked for, and otherwise through text.
func (a *app) print(result any, text func(w io.Writer)) error {
	if a.json {
		return json.NewEncoder(a.stdout).Encode(result)
	}
	text(a.stdout)
	return nil
}

// readFile reads a config, curriculum or level, and nothing for an empty path.
// It stops just past the size limit, which those files' readers then report.
func readFile(path string) (config.File, error) {
	if path == "" {
		return config.File{}, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return config.File{}, bad(err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, config.MaxFileSize+1))
	return config.File{Name: path, Data: data}, bad(err)
}

// findScene returns the named scene, with the user's level if a path is given.
func (a *app) findScene(name, levelPath string) (*scenes.Definition, error) {
	d, err := scenes.Find(a.scenes, name)
	if err != nil || levelPath == "" {
		return d, bad(err)
	}
	level, err := readFile(levelPath)
	if err != nil {
		return nil, err
	}
	d, err = d.WithLevel(level.Name, level.Data)
	return d, bad(err)
}
