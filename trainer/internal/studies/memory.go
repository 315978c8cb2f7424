package studies

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/dustin/go-humanize"
	"golang.org/x/sync/semaphore"

	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/internal/runs/machine"
	"github.com/gymkhana/gymkhana/trainer/internal/studies/stall"
)

// Bytes is a flag's amount of memory, such as 8GB or 512MiB.
type Bytes uint64

// UnmarshalText implements encoding.TextUnmarshaler.
func (b *Bytes) UnmarshalText(text []byte) error {
	count, err := humanize.ParseBytes(string(text))
	if err != nil || count < 1e6 {
		return fmt.Errorf("%q is not an amount of memory such as 8GB or 500MB", text)
	}
	*b = Bytes(count)
	return nil
}

// Memory is what the trials of one process share. Each waits until there is room for it.
type Memory struct {
	limit uint64
	free  *semaphore.Weighted
}

// NewMemory returns a Memory of so many bytes, or of the machine's for zero.
func NewMemory(limit uint64) *Memory {
	limit = min(cmp.Or(limit, machine.Memory(), math.MaxInt64), math.MaxInt64)
	return &Memory{limit, semaphore.NewWeighted(int64(limit))}
}

// Limit returns the bytes in all.
func (m *Memory) Limit() uint64 { return m.limit }

// reserve waits for room for a run. It returns a *trainer.MemoryError if there never will be.
func (m *Memory) reserve(ctx context.Context, options trainer.Options) (release func(), err error) {
	needed, err := m.measure(options)
	if err != nil {
		return nil, err
	}
	defer stall.From(ctx).Excuse()()
	if err := m.free.Acquire(ctx, int64(needed)); err != nil {
		return nil, transient(err)
	}
	return func() { m.free.Release(int64(needed)) }, nil
}

// measure tries a few times, as a copy of the scene is measured on the heap that other trials use too.
func (m *Memory) measure(options trainer.Options) (uint64, error) {
	options.MemoryLimit = 1 // so that the trainer tells its need, and allocates none of it
	least := &trainer.MemoryError{Needed: math.MaxUint64}
	for range 3 {
		_, err := trainer.New(options)
		refusal, ok := errors.AsType[*trainer.MemoryError](err)
		if !ok {
			return 0, err
		}
		if refusal.Needed <= least.Needed {
			least = refusal
		}
		if least.Needed <= m.limit/64 { // too little for an error to matter
			break
		}
	}
	if least.Needed > m.limit {
		least.Limit = m.limit
		return 0, least
	}
	return least.Needed, nil
}
