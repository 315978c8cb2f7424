//go:build !noasm

package physics

import "golang.org/x/sys/cpu"

// raysAtOnce is the number of float64 values in this CPU's vectors, or 1.
var raysAtOnce = func() int {
	switch {
	case cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ:
		return 8
	case cpu.X86.HasAVX2:
		return 4
	}
	return 1
}()

// castInBulk casts the fan with vector code, and reports whether it could.
func (f *Fan) castInBulk(ray *Ray, targets []target) bool {
	n := len(f.Hits)
	if raysAtOnce == 1 || n == 0 || len(targets) == 0 || min(cap(f.Hits), cap(f.Fractions)) < n+fanLanes {
		return false
	}
	if raysAtOnce == 8 {
		castByEight(f, ray, targets)
	} else {
		castByFour(f, ray, targets)
	}
	return true
}

// castByFour needs at least one ray and one target, and gives the same bits as
//
//	for i := range f.Hits {
//		hit, distance := firstTarget(targets, f.Direction(i, ray.Direction), ray.Length)
//		f.set(i, hit, distance/ray.Length)
//	}
//
//go:noescape
func castByFour(f *Fan, ray *Ray, targets []target)

// castByEight is castByFour in AVX-512.
//
//go:noescape
func castByEight(f *Fan, ray *Ray, targets []target)
