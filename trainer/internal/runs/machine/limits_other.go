//go:build !linux

package machine

// resourceLimits returns none, as Windows has no ulimit and macOS does not hold a heap to it.
func resourceLimits() []uint64 { return nil }
