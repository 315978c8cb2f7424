package stall_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gymkhana/gymkhana/trainer/internal/studies/stall"
)

func TestSlowWorkGoesOnAndStalledWorkIsGivenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		cause := make(chan error)
		_, err := stall.Guard(t.Context(), time.Minute, func(ctx context.Context) (int, error) {
			for range 12 {
				time.Sleep(50 * time.Second)
				stall.From(ctx).Progress()
			}
			done := stall.From(ctx).Excuse()
			time.Sleep(10 * time.Minute)
			done()
			time.Sleep(time.Hour) // deaf to ctx, as a hung mount is
			cause <- context.Cause(ctx)
			return 0, nil
		})
		if took := time.Since(start); !errors.Is(err, stall.ErrStalled) || took < 21*time.Minute || took > 22*time.Minute {
			t.Errorf("after %v: %v", took, err)
		}
		if err := <-cause; !errors.Is(err, stall.ErrStalled) {
			t.Errorf("its context ended with %v", err)
		}
	})
}
