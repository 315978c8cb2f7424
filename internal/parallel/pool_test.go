package parallel

import (
	"runtime"
	"sync/atomic"
	"testing"
	"time"
)

func TestEveryTaskRunsOnceAndWorkersNeverOverlap(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	for _, threads := range []int{1, 2, 5} {
		pool := New(threads)
		busy := make([]atomic.Bool, threads)
		for round := range 2000 {
			if round%500 == 0 {
				time.Sleep(2 * spinTime) // so that the workers fall asleep
			}
			runs := make([]int, round%13)
			pool.Run(len(runs), func(i, worker int) {
				if busy[worker].Swap(true) {
					t.Error("a worker runs two tasks at once")
				}
				runs[i]++
				busy[worker].Store(false)
			})
			for i, n := range runs {
				if n != 1 {
					t.Fatalf("task %d of %d ran %d times on %d threads", i, len(runs), n, threads)
				}
			}
		}
		pool.Close()
	}
}
