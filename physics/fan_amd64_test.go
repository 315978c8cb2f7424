//go:build !noasm

package physics

import "testing"

func TestNarrowerVectorsCastTheSameFan(t *testing.T) {
	defer func(widest int) { raysAtOnce = widest }(raysAtOnce)
	for _, width := range []int{4, 1} {
		raysAtOnce = min(raysAtOnce, width)
		TestFanEqualsItsRays(t)
	}
}
