package main

import (
	"fmt"
	"os"
	"syscall"
)

func peakMemory(state *os.ProcessState) int64 {
	return int64(state.SysUsage().(*syscall.Rusage).Maxrss) << 10 //nolint:unconvert // it is 32 bits wide on some CPUs
}

// usage returns a running process's resident bytes, and the CPU seconds that it has had.
func usage(pid int) (resident int64, cpu float64, err error) {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return 0, 0, err
	}
	var fields [24]string
	var targets []any
	for i := range fields {
		targets = append(targets, &fields[i])
	}
	var user, system float64
	targets[13] = &user     // utime, in hundredths of a second
	targets[14] = &system   // stime
	targets[23] = &resident // rss, in pages
	_, err = fmt.Sscan(string(text), targets...)
	return resident * int64(os.Getpagesize()), (user + system) / 100, err
}
