// Package cli is the command train. A game's own command is a few lines:
//
//	func main() { cli.Main(mygame.Definition) }
package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/gymkhana/gymkhana/bridge"
	"github.com/gymkhana/gymkhana/internal/command"
	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/internal/files"
	"github.com/gymkhana/gymkhana/internal/rundir"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/runs/machine"
	"github.com/gymkhana/gymkhana/trainer/matchup"
)

type commands struct {
	JSON bool `name:"json" help:"Print the result as one JSON object."`

	Train      trainCommand      `cmd:"" name:"run" default:"withargs" help:"Train the agents of a scene. The word run may be left out."`
	Eval       evalCommand       `cmd:"" help:"Score a player, in a contest against another."`
	Tournament tournamentCommand `cmd:"" help:"Play a round robin and rate the players."`
	Difficulty difficultyCommand `cmd:"" help:"Pick easy, medium and hard from the models of a run, by a tournament."`
	Sweep      sweepCommand      `cmd:"" help:"Run a study: a grid, a chain, a search, a population or a league."`
	Export     exportCommand     `cmd:"" help:"Write a model as ONNX."`
	Report     reportCommand     `cmd:"" help:"Plot runs on one page."`
	Check      checkCommand      `cmd:"" help:"Check a config without a scene, and print it with every default."`
	List       listCommand       `cmd:"" help:"List the scenes with their players, presets and parameters."`
	Bench      benchCommand      `cmd:"" help:"Time a scene under random actions."`
	Demo       demoCommand       `cmd:"" help:"Turn replays into a demonstration, which outlasts changes to the scene."`
	Serve      serveCommand      `cmd:"" help:"Serve a scene or a model to the Python package, over stdin and stdout."`
	New        newCommand        `cmd:"" help:"Start a game of your own, in a new folder."`
}

// app is what every command works with.
type app struct {
	*command.Shell
	scenes []*scenes.Definition
	python *bridge.Python
	json   bool
}

// Main runs the command line for the given scenes, and exits.
func Main(all ...*scenes.Definition) {
	machine.CollectInTime()
	os.Exit(Run(context.Background(), os.Args[1:], os.Stdout, os.Stderr, all...))
}

// Run runs the command line, and returns its exit status: 0 when done or stopped
// cleanly, 2 for bad usage or input, and 1 for anything else.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer, all ...*scenes.Definition) int {
	var names []string
	for _, d := range all {
		names = append(names, d.Name)
	}
	var line commands
	program := command.Program{
		Name:        "train",
		Description: "Train the agents of a game, as in: train " + names[0],
		Hint:        "Scenes: " + strings.Join(names, ", ") + "; or gym:ID, or pettingzoo:MODULE",
		Commands:    &line,
	}
	python := &bridge.Python{OnNotice: func(line string) { fmt.Fprintln(stderr, line) }}
	defer python.Close()
	return program.Run(ctx, args, stdout, stderr, func(shell *command.Shell) any {
		return &app{Shell: shell, scenes: all, python: python, json: line.JSON}
	})
}

// print writes a command's result: as JSON if that was asked for, and otherwise through text.
func (a *app) print(result any, text func(w io.Writer)) error { return a.Print(a.json, result, text) }

func (a *app) notice(line string) { fmt.Fprintln(a.Stderr, line) }

// readFile reads a config, curriculum or level, and nothing for an empty path.
// It stops just past the size limit, which those files' readers then report.
func readFile(path string) (config.File, error) {
	if path == "" {
		return config.File{}, nil
	}
	data, err := files.ReadUpTo(path, config.MaxFileSize)
	return config.File{Name: path, Data: data}, fault.Input(err)
}

func (a *app) finder() matchup.Finder {
	return matchup.Finder{Scenes: a.scenes, Elsewhere: a.python.Scene, ResultsDir: rundir.DefaultResults}
}
