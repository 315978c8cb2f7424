// Package machine finds out what the computer lets this process have.
package machine

import (
	"os"
	"runtime/debug"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/pbnjay/memory"
)

// Memory returns how many bytes the process can use: the least of the machine's memory,
// its container's limit and what ulimit leaves. It is 0 if none of them is known.
func Memory() uint64 {
	container, _ := memlimit.FromCgroup() // 0 without one
	var least uint64
	for _, limit := range append(resourceLimits(), memory.TotalMemory(), container) {
		if limit > 0 && (least == 0 || limit < least) {
			least = limit
		}
	}
	return least
}

// CollectInTime has Go collect garbage before that fills the memory, unless GOMEMLIMIT says when.
// Left alone, it lets the heap grow to twice what is in use. It is for a program's main function.
func CollectInTime() {
	limit := Memory()
	if limit > 0 && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(int64(limit / 10 * 9))
	}
}
