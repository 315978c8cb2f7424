// Package cluster is the command cluster, which runs studies on Temporal. A game's own command is a few lines:
//
//	func main() { cluster.Main(mygame.Definition) }
//
// Temporal decides only where and when a task runs. What the tasks are, and all that
// they produce, is in package study and its store. docs/reference/cluster.md is the manual.
package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"log/slog"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
	temporallog "go.temporal.io/sdk/log"

	"github.com/gymkhana/gymkhana/internal/kernel"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer/run"
)

// patience is how long a command waits for the first answer of the server or the store.
const patience = 10 * time.Second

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
	ctx    context.Context
	scenes []*scenes.Definition
	stdout io.Writer
	log    *log.Logger
}

// Main runs the command line for the given scenes, and exits.
func Main(all ...*scenes.Definition) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // so that a second signal does not wait for the saving
	os.Exit(Run(ctx, os.Args[1:], os.Stdout, os.Stderr, all...))
}

// Run runs the command line until it is done or ctx ends, and returns its exit
// status: 0 when done or stopped cleanly, 2 for bad usage or input, and 1 for anything else.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer, all ...*scenes.Definition) int {
	a, helped := &app{ctx: ctx, scenes: all, stdout: stdout, log: log.New(stderr, "", 0)}, false
	parser := kong.Must(&a.commands, kong.Name("cluster"), kong.Description("Run studies on many machines."),
		kong.Writers(stdout, stderr), kong.Exit(func(int) { helped = true }))
	command, err := parser.Parse(args)
	if helped {
		return 0
	} else if err != nil {
		err = badInput("%w\nSee cluster --help", err)
	} else if err = kernel.Check(); err == nil {
		err = command.Run(a)
	}
	if err == nil {
		return 0
	}
	a.log.Println("cluster:", err)
	if errors.As(err, new(run.InputError)) {
		return 2
	}
	return 1
}

func badInput(format string, args ...any) error {
	return run.InputError{Err: fmt.Errorf(format, args...)}
}

// dial connects to the server. TLS, credentials and the namespace come from Temporal's variables and config file.
func (a *app) dial() (client.Client, error) {
	options, err := envconfig.LoadDefaultClientOptions()
	if err != nil {
		return nil, badInput("Temporal's settings: %w", err)
	}
	options.HostPort = cmp.Or(a.Server, options.HostPort, client.DefaultHostPort)
	options.Logger = temporallog.NewStructuredLogger(slog.New(slog.NewTextHandler(a.log.Writer(), &slog.HandlerOptions{Level: slog.LevelWarn})))
	ctx, cancel := context.WithTimeout(a.ctx, patience)
	defer cancel()
	c, err := client.DialContext(ctx, options)
	if err != nil {
		return nil, fmt.Errorf("cannot reach the Temporal server at %s: %w\nTo try one out, run: temporal server start-dev", options.HostPort, err)
	}
	return c, nil
}

func (a *app) print(result any, text func(w io.Writer)) error {
	if !a.JSON {
		text(a.stdout)
		return nil
	}
	return json.NewEncoder(a.stdout).Encode(result)
}
