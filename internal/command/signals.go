//go:build !js

package command

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// echoTime is how long after a signal another is taken for the same one:
// timeout and other wrappers pass on a signal that the whole process group also gets.
const echoTime = 250 * time.Millisecond

// UntilSignal returns a context that ends at the first Ctrl-C, SIGTERM or hang-up, so that
// the command can save and return. A second Ctrl-C kills the process. Further SIGTERMs and
// hang-ups do not, since a closing terminal and a service manager each send several.
func (s *Shell) UntilSignal() (context.Context, context.CancelFunc) {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	others := make(chan os.Signal, 1)
	signal.Notify(others, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(others, syscall.SIGHUP)
	}
	ctx, cancel := context.WithCancel(s.Context)
	go func() {
		select {
		case <-interrupts:
		case <-others:
		case <-ctx.Done():
			return
		}
		s.signalled.Store(true)
		cancel()
		time.AfterFunc(echoTime, func() { signal.Stop(interrupts) })
	}()
	return ctx, func() {
		cancel()
		if !s.signalled.Load() { // otherwise the process is about to end, and an echo must not change its status
			signal.Stop(interrupts)
			signal.Stop(others)
		}
	}
}

// surviveClosedPipes makes a write to a closed stdout or stderr an error, where it would kill
// the process. The signal is caught and not ignored, as child processes would inherit that.
func surviveClosedPipes() (undo func()) {
	pipes := make(chan os.Signal, 1)
	signal.Notify(pipes, syscall.SIGPIPE)
	return func() { signal.Stop(pipes) }
}
