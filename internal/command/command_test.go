package command_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gymkhana/gymkhana/internal/command"
	"github.com/gymkhana/gymkhana/internal/fault"
)

type doCommand struct {
	What string `arg:""`
	JSON bool   `name:"json"`
}

func (c *doCommand) Run(s *command.Shell) error {
	switch c.What {
	case "fail":
		return errors.New("it broke")
	case "refuse":
		return fmt.Errorf("in a file: %w", fault.Inputf("a typo"))
	case "panic":
		panic("oops")
	case "wait":
		ctx, stop := s.UntilSignal()
		defer stop()
		fmt.Fprintln(s.Stdout, "ready")
		<-ctx.Done()
		fmt.Fprintln(s.Stderr, "saving")
		time.Sleep(time.Second)
	}
	return s.Print(c.JSON, 7, func(w io.Writer) { fmt.Fprintln(w, "seven") })
}

func run(line string, stdout, stderr io.Writer) int {
	program := command.Program{Name: "tool", Hint: "A hint.", Commands: &doCommand{}}
	return program.Run(context.Background(), strings.Fields(line), stdout, stderr, func(s *command.Shell) any { return s })
}

type failingWriter struct{ err error }

func (w failingWriter) Write([]byte) (int, error) { return 0, w.err }

func TestStatusesAndMessages(t *testing.T) {
	for _, c := range []struct {
		line   string
		status int
		says   string
	}{
		{"print", 0, "seven\n"},
		{"print --json", 0, "7\n"},
		{"--help", 0, "Usage: tool"},
		{"fail", 1, "tool: it broke\n"},
		{"panic", 1, "tool: panic at command_test.go:"},
		{"refuse", 2, "tool: in a file: a typo\n"},
		{"print --nope", 2, "A hint.\nFlags: --help, --json\nSee tool --help.\n"},
	} {
		var out bytes.Buffer
		status := run(c.line, &out, &out)
		if status != c.status || !strings.Contains(out.String(), c.says) {
			t.Errorf("%s: status %d, %q", c.line, status, out.String())
		}
	}
}

func TestLostOutputFailsTheCommand(t *testing.T) {
	for _, line := range []string{"print", "print --json", "--help"} {
		var stderr bytes.Buffer
		status := run(line, failingWriter{syscall.ENOSPC}, &stderr)
		if status != 1 || !strings.Contains(stderr.String(), "cannot write the output") {
			t.Errorf("%s: status %d, %q", line, status, stderr.String())
		}
	}
}
