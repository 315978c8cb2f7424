package files

import (
	"errors"
	"runtime"
	"syscall"
	"time"
)

// patience is how long Retry goes on. The Go toolchain waits as long.
const patience = 2 * time.Second

// Retry repeats a rename or a removal for as long as it fails only because another program has the
// file open. On Windows a virus scanner, an indexer or a mere reader does that for a moment.
func Retry(change func() error) error {
	deadline := time.Now().Add(patience)
	for pause := time.Millisecond; ; pause = min(2*pause, patience/20) {
		err := change()
		if !isHeld(err) || time.Now().After(deadline) {
			return err
		}
		time.Sleep(pause)
	}
}

func isHeld(err error) bool {
	if runtime.GOOS == "windows" {
		const accessDenied, sharingViolation, lockViolation = syscall.Errno(5), syscall.Errno(32), syscall.Errno(33)
		return errors.Is(err, accessDenied) || errors.Is(err, sharingViolation) || errors.Is(err, lockViolation)
	}
	return errors.Is(err, syscall.EBUSY) // as on a Windows share
}
