package command

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"
	"syscall"
)

// checkedWriter keeps the first error of its writer for the end of the command.
type checkedWriter struct {
	out   io.Writer
	mutex sync.Mutex
	err   error
}

func (w *checkedWriter) Write(data []byte) (int, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.err == nil {
		_, w.err = w.out.Write(data)
	}
	return len(data), nil
}

// failure returns an error if output was lost that someone wanted. A pipe's reader
// may leave when it has seen enough, and a terminal that has hung up has no reader.
func (w *checkedWriter) failure(signalled bool) error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	hungUp := signalled && errors.Is(w.err, syscall.EIO)
	if w.err == nil || isClosedPipe(w.err) || hungUp {
		return nil
	}
	return fmt.Errorf("cannot write the output: %w", w.err)
}

func isClosedPipe(err error) bool {
	if runtime.GOOS == "windows" {
		const brokenPipe, noData = syscall.Errno(109), syscall.Errno(232)
		return errors.Is(err, brokenPipe) || errors.Is(err, noData)
	}
	return errors.Is(err, syscall.EPIPE)
}
