// Package fault says whose fault an error is: the user's input, or a line of code that panicked.
package fault

import (
	"errors"
	"fmt"
	"path"
	"runtime"
	"strings"
)

// InputError is a mistake in what the user asked for, as against a failure on the way.
// A command that ends with one has the exit status 2.
type InputError struct{ Err error }

func (e InputError) Error() string { return e.Err.Error() }

// Unwrap returns the cause.
func (e InputError) Unwrap() error { return e.Err }

// Input marks an error, if there is one, as an [InputError].
func Input(err error) error {
	if err == nil {
		return nil
	}
	return InputError{err}
}

// Inputf formats an [InputError].
func Inputf(format string, args ...any) error { return InputError{fmt.Errorf(format, args...)} }

// IsInput reports whether err is or wraps an [InputError].
func IsInput(err error) bool { return errors.As(err, new(InputError)) }

// Panicked turns what recover returned into an error that names the line which
// panicked. Call it from the deferred function.
func Panicked(value any) error {
	var callers [32]uintptr
	count := runtime.Callers(0, callers[:])
	frames := runtime.CallersFrames(callers[:count])
	belowPanic := false
	for {
		frame, more := frames.Next()
		if !more || belowPanic && !strings.HasPrefix(frame.Function, "runtime.") {
			return fmt.Errorf("panic at %s:%d: %v", path.Base(frame.File), frame.Line, value)
		}
		if frame.Function == "runtime.gopanic" {
			belowPanic = true
		}
	}
}
