//go:build !noasm

package physics

import (
	"golang.org/x/sys/cpu"

	"github.com/gymkhana/gymkhana/geom"
)

// fourHits lives on the stack, where assembly may store pointers without telling the collector.
type fourHits struct {
	fractions [4]float64
	shapes    [4]*Shape
}

// castInBulk casts a fan four rays at a time, and reports whether it could.
func castInBulk(ray *Ray, targets []target, turns []geom.Vec, hits []Hit) bool {
	if !cpu.X86.HasAVX2 || len(turns) < 4 || len(targets) == 0 {
		return false
	}
	var out fourHits
	for i := 0; i < len(turns); i += 4 {
		from := min(i, len(turns)-4) // the last four may repeat some
		castFour(ray, targets, (*[4]geom.Vec)(turns[from:]), &out)
		four := (*[4]Hit)(hits[from:])
		for k := range four {
			four[k].Shape, four[k].Fraction = out.shapes[k], out.fractions[k]
		}
	}
	return true
}

// castFour needs at least one target, and gives the same bits as
//
//	for i, turn := range turns {
//		shape, distance := firstTarget(targets, ray.Direction.Rotate(turn), ray.Length)
//		out.shapes[i], out.fractions[i] = shape, distance/ray.Length // or 1, for no shape
//	}
//
//go:noescape
func castFour(ray *Ray, targets []target, turns *[4]geom.Vec, out *fourHits)
