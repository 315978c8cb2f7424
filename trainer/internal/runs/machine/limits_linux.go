package machine

import (
	"fmt"
	"os"
	"runtime"
	"syscall"
)

// resourceLimits returns what ulimit -v and ulimit -d leave for Go's heap. They count
// address space, of which the runtime, the program and its threads take much besides.
func resourceLimits() []uint64 {
	var mapped, data, unused uint64 // in pages
	text, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(text), &mapped, &unused, &unused, &unused, &unused, &data) // without it, nothing counts as taken
	var heap runtime.MemStats
	runtime.ReadMemStats(&heap)

	var limits []uint64
	for resource, pages := range map[int]uint64{syscall.RLIMIT_AS: mapped, syscall.RLIMIT_DATA: data} {
		var limit syscall.Rlimit
		if syscall.Getrlimit(resource, &limit) != nil {
			continue
		}
		taken := pages * uint64(os.Getpagesize())
		taken -= min(heap.HeapSys, taken)
		limits = append(limits, max(limit.Cur, taken+1)-taken)
	}
	return limits
}
