package cluster

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/trainer/cluster/internal/bucket"
	"github.com/gymkhana/gymkhana/trainer/internal/studies/stall"
	"github.com/gymkhana/gymkhana/trainer/internal/studies/store"
)

// openStore returns the store that --store names, once it has answered.
func (a *app) openStore() (store.Store, error) {
	if a.Store == "" {
		return nil, fault.Inputf("--store is needed: a folder or an s3://BUCKET/PREFIX that every machine can reach")
	}
	var inner store.Store = store.Folder{Path: a.Store}
	isBucket := strings.Contains(a.Store, "://")
	if isBucket {
		var err error
		inner, err = bucket.Open(a.ctx, a.Store)
		if err != nil {
			return nil, fault.Input(err)
		}
	}
	_, err := stall.Guard(a.ctx, storeTimeout, func(ctx context.Context) ([]string, error) {
		if !isBucket {
			// Its parent is not made, as a missing one is more likely a share that is not mounted.
			if err := os.Mkdir(a.Store, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
				return nil, err
			}
		}
		return inner.List(ctx, "probe")
	})
	if errors.Is(err, stall.ErrStalled) {
		err = fmt.Errorf("no answer came in %v", storeTimeout)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot reach the store %s: %w", a.Store, err)
	}
	return store.Guarded{Inner: inner}, nil
}
