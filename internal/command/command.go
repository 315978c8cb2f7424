// Package command is the shell of train, play and cluster: it parses the command
// line, and sees to exit statuses, panics, signals and output that cannot be written.
package command

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"

	"github.com/alecthomas/kong"

	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/internal/kernel"
)

// The exit statuses.
const (
	statusDone     = 0 // or stopped cleanly by a signal
	statusFailed   = 1
	statusBadInput = 2
)

// Program describes a command line.
type Program struct {
	Name, Description string
	// Hint, unless empty, is a line that follows a mistake in usage.
	Hint string
	// Commands points to a struct with kong's tags. The parser fills it in.
	Commands any
}

// Shell is what a running command has from its process.
type Shell struct {
	// Context is the caller's. Signals end only those from [Shell.UntilSignal].
	Context context.Context
	// Stdout remembers a write that failed, and fails the command for it, so writers need not check.
	Stdout io.Writer
	// Stderr takes progress and notices, whose loss is no reason to stop.
	Stderr io.Writer

	signalled atomic.Bool
}

// helpShown carries the end of --help out of the parser, which would exit the process.
type helpShown struct{}

// Run parses args, and calls the Run method of the command that they name, with what
// bind returns. It prints any error, and returns the exit status.
func (p Program) Run(ctx context.Context, args []string, stdout, stderr io.Writer, bind func(*Shell) any) int {
	defer surviveClosedPipes()()
	output := &checkedWriter{out: stdout}
	shell := &Shell{Context: ctx, Stdout: output, Stderr: stderr}
	err := p.run(args, shell, bind)
	if err == nil {
		err = output.failure(shell.signalled.Load())
	}
	if err == nil {
		return statusDone
	}
	fmt.Fprintf(stderr, "%s: %v\n", p.Name, err)
	if fault.IsInput(err) {
		return statusBadInput
	}
	return statusFailed
}

func (p Program) run(args []string, shell *Shell, bind func(*Shell) any) (err error) {
	defer func() {
		value := recover()
		if value != nil && value != (helpShown{}) {
			err = fault.Panicked(value)
		}
	}()
	parser := kong.Must(p.Commands,
		kong.Name(p.Name),
		kong.Description(p.Description),
		kong.Writers(shell.Stdout, shell.Stderr),
		kong.Exit(func(int) { panic(helpShown{}) }))
	parsed, err := parser.Parse(args)
	if err != nil {
		return fault.Inputf("%w\n%s", err, p.usageHint(err))
	}
	if err := kernel.Check(); err != nil {
		return fault.Input(err)
	}
	return parsed.Run(bind(shell))
}

// usageHint lists what could have been typed.
func (p Program) usageHint(err error) string {
	var lines []string
	if p.Hint != "" {
		lines = append(lines, p.Hint)
	}
	if parse, ok := errors.AsType[*kong.ParseError](err); ok && parse.Context != nil {
		var flags []string
		for _, flag := range parse.Context.Flags() {
			flags = append(flags, "--"+flag.Name)
		}
		lines = append(lines, "Flags: "+strings.Join(flags, ", "))
	}
	lines = append(lines, "See "+p.Name+" --help.")
	return strings.Join(lines, "\n")
}

// Print writes a command's result: as one JSON object if that was asked for, and otherwise through text.
func (s *Shell) Print(asJSON bool, result any, text func(w io.Writer)) error {
	if asJSON {
		return json.NewEncoder(s.Stdout).Encode(result)
	}
	text(s.Stdout)
	return nil
}
