package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gymkhana/gymkhana/trainer/internal/studies/stall"
)

// ErrStalled is the error of a call that a [Guarded] store gave up.
var ErrStalled = errors.New("the store stopped answering")

// defaultLimit is for calls that are not part of a task, such as those of submit.
const defaultLimit = 2 * time.Minute

// Guarded gives each call of a Store a deadline, which moves on as long as bytes
// do. The limit is that of the [stall.Guard] around the call.
type Guarded struct {
	Inner Store
}

func guard[T any](ctx context.Context, name string, call func(context.Context) (T, error)) (T, error) {
	limit, outer := defaultLimit, stall.From(ctx)
	if outer != nil {
		limit = outer.Limit
	}
	defer outer.Excuse()()
	result, err := stall.Guard(ctx, limit, call)
	if errors.Is(err, stall.ErrStalled) {
		err = fmt.Errorf("%w for %v, at %s", ErrStalled, limit, name)
	}
	return result, err
}

// Create implements [Store].
func (g Guarded) Create(ctx context.Context, name string, data []byte) error {
	_, err := guard(ctx, name, func(ctx context.Context) (any, error) { return nil, g.Inner.Create(ctx, name, data) })
	return err
}

// Read implements [Store].
func (g Guarded) Read(ctx context.Context, name string) ([]byte, error) {
	return guard(ctx, name, func(ctx context.Context) ([]byte, error) { return g.Inner.Read(ctx, name) })
}

// List implements [Store].
func (g Guarded) List(ctx context.Context, dir string) ([]string, error) {
	return guard(ctx, dir, func(ctx context.Context) ([]string, error) { return g.Inner.List(ctx, dir) })
}

// Remove implements [Store].
func (g Guarded) Remove(ctx context.Context, name string) error {
	_, err := guard(ctx, name, func(ctx context.Context) (any, error) { return nil, g.Inner.Remove(ctx, name) })
	return err
}
