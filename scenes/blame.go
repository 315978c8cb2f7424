package scenes

import (
	"fmt"
	"path"
	"runtime"
	"strings"
)

// Blame adds the scene, seed and tick to an error, so that it can be reproduced.
func (w *World) Blame(err error) error {
	return fmt.Errorf("scene %s, round seed %d, tick %d: %w", w.definition.Name, w.log.Seed, w.log.Ticks, err)
}

// Panicked turns what recover returned into an error that names the line which
// panicked. Call it from the deferred function.
func Panicked(value any) error {
	var callers [32]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers[:])])
	for past := false; ; {
		frame, more := frames.Next()
		if past && !strings.HasPrefix(frame.Function, "runtime.") || !more {
			return fmt.Errorf("panic at %s:%d: %v", path.Base(frame.File), frame.Line, value)
		}
		past = past || frame.Function == "runtime.gopanic"
	}
}
