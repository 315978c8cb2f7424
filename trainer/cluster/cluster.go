// Package cluster is the command cluster, which runs studies on Temporal. A game's own command is a few lines:
//
//	func main() { cluster.Main(mygame.Definition) }
//
// Temporal decides only where and when a task runs. What the tasks are, and all that
// they produce, is in the machinery of package study, and its store. docs/reference/cluster.md is the manual.
package cluster

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log"
	"log/slog"
	"os"
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
	temporallog "go.temporal.io/sdk/log"

	"github.com/gymkhana/gymkhana/bridge"
	"github.com/gymkhana/gymkhana/internal/command"
	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer/internal/runs/machine"
	"github.com/gymkhana/gymkhana/trainer/matchup"
)

// How long a command waits for the first answer of the server and of the store.
const (
	serverTimeout = 30 * time.Second
	storeTimeout  = time.Minute
)

type commands struct {
	Server string `placeholder:"HOST:PORT" help:"The Temporal server (default: that of Temporal's own settings, or localhost:7233)."`
	Store  string `placeholder:"DIR|s3://BUCKET/PREFIX" help:"Where models and checkpoints go. All machines must share it."`
	Queue  string `default:"gymkhana" help:"The task queue. Give each game its own."`
	JSON   bool   `name:"json" help:"Print the result as one JSON object."`

	Worker workerCommand `cmd:"" help:"Do the tasks of submitted studies, until stopped."`
	Submit submitCommand `cmd:"" help:"Start a study, or go on with it."`
	Status statusCommand `cmd:"" help:"Show the workers and the studies."`
}

// app is what every command works with.
type app struct {
	commands
	*command.Shell
	ctx    context.Context // ends at a signal
	finder matchup.Finder
	python *bridge.Python
	log    *log.Logger
}

// Main runs the command line for the given scenes, and exits.
func Main(all ...*scenes.Definition) {
	machine.CollectInTime()
	os.Exit(Run(context.Background(), os.Args[1:], os.Stdout, os.Stderr, all...))
}

// Run runs the command line until it is done, ctx ends or a signal arrives, and returns its exit
// status: 0 when done or stopped cleanly, 2 for bad usage or input, and 1 for anything else.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer, all ...*scenes.Definition) int {
	python := new(bridge.Python)
	defer python.Close()
	a := &app{finder: matchup.Finder{Scenes: all, Elsewhere: python.Scene}, python: python, log: log.New(stderr, "", 0)}
	stop := func() {}
	defer func() { stop() }()
	program := command.Program{Name: "cluster", Description: "Run studies on many machines.", Commands: &a.commands}
	return program.Run(ctx, args, stdout, stderr, func(shell *command.Shell) any {
		a.Shell = shell
		a.ctx, stop = shell.UntilSignal()
		return a
	})
}

// dial connects to the server. TLS, credentials and the namespace come from Temporal's variables and config file.
func (a *app) dial() (client.Client, error) {
	options, err := envconfig.LoadDefaultClientOptions()
	if err != nil {
		return nil, fault.Inputf("Temporal's settings: %w", err)
	}
	options.HostPort = cmp.Or(a.Server, options.HostPort, client.DefaultHostPort)
	options.Logger = temporallog.NewStructuredLogger(slog.New(slog.NewTextHandler(a.log.Writer(), &slog.HandlerOptions{Level: slog.LevelWarn})))
	ctx, cancel := context.WithTimeout(a.ctx, serverTimeout)
	defer cancel()
	c, err := client.DialContext(ctx, options)
	if err != nil {
		return nil, fmt.Errorf("cannot reach the Temporal server at %s: %w\nTo try one out, run: temporal server start-dev", options.HostPort, err)
	}
	return c, nil
}

func (a *app) print(result any, text func(w io.Writer)) error { return a.Print(a.JSON, result, text) }
