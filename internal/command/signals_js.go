package command

import "context"

// UntilSignal returns a context that only its caller ends, since a browser has no signals.
func (s *Shell) UntilSignal() (context.Context, context.CancelFunc) {
	return context.WithCancel(s.Context)
}

func surviveClosedPipes() (undo func()) { return func() {} }
