// Package stall gives up on work that has stopped getting anywhere, such as a
// scene in an endless loop or a read from a mount that hangs. Work that is only
// slow goes on for as long as it needs.
package stall

import (
	"context"
	"errors"
	"sync/atomic"
	"time"
)

// ErrStalled is the error of work that was given up, and the cause with which its context ends.
var ErrStalled = errors.New("it made no progress")

// looks is how often progress is checked within the limit. Counting looks and
// not time means that a machine which slept does not wake to find its work stalled.
const looks = 8

// A Watch follows one piece of work. The methods of a nil Watch do nothing.
type Watch struct {
	// Limit is how long the work may go without progress.
	Limit time.Duration

	moved   atomic.Bool
	excuses atomic.Int64
}

type key struct{}

// From returns the Watch of the innermost Guard around ctx, or nil.
func From(ctx context.Context) *Watch {
	w, _ := ctx.Value(key{}).(*Watch)
	return w
}

// Progress says that the work has got somewhere.
func (w *Watch) Progress() {
	if w != nil && !w.moved.Load() { // many threads call this, and a load costs them less
		w.moved.Store(true)
	}
}

// Excuse stops the watching until done is called, for a wait that has a limit of its own.
func (w *Watch) Excuse() (done func()) {
	if w == nil {
		return func() {}
	}
	w.excuses.Add(1)
	return func() {
		w.Progress()
		w.excuses.Add(-1)
	}
}

// Guard returns what work does, or ErrStalled once that has gone the limit without
// progress. Go cannot stop a goroutine, so work may then still be running.
func Guard[T any](ctx context.Context, limit time.Duration, work func(context.Context) (T, error)) (T, error) {
	w := &Watch{Limit: limit}
	ctx, cancel := context.WithCancelCause(context.WithValue(ctx, key{}, w))
	defer cancel(nil)
	var result T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work(ctx)
		done <- err
	}()
	ticker := time.NewTicker(limit / looks)
	defer ticker.Stop()
	for idle := 0; idle < looks; {
		select {
		case err := <-done:
			return result, err
		case <-ticker.C:
		}
		idle++
		if w.moved.Swap(false) || w.excuses.Load() > 0 {
			idle = 0
		}
	}
	cancel(ErrStalled)
	var none T
	return none, ErrStalled
}
