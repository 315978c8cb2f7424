package gpu

import (
	"math"
	"slices"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/geom"
)

// polygon adds triangles for the inside, and around them a rim of one pixel that fades out.
func (r *Renderer) polygon(s *canvas.Shape) {
	corners, n, first := s.Corners, uint32(len(s.Corners)), uint32(len(r.vertices))
	var area float64
	for i, p := range corners {
		area += p.Cross(corners[(i+1)%len(corners)])
	}
	winding := math.Copysign(1, area)
	r.ring = r.ring[:0]
	for i := range n {
		p, next := corners[i], (i+1)%n
		in, out := p.Sub(corners[(i+n-1)%n]).Unit().Perp(), corners[next].Sub(p).Unit().Perp()
		inward := in.Add(out).Scale(winding * 0.5 / max(1+in.Dot(out), 0.25))
		r.vertex(p.Add(inward), geom.Vec{}, solid, s.Color)
		r.vertex(p.Sub(inward), geom.Vec{}, solid, canvas.Transparent)
		a, b := first+2*i, first+2*next
		r.indices, r.ring = append(r.indices, a, a+1, b, a+1, b, b+1), append(r.ring, i)
	}
	// Cut off one ear after another. An outline that crosses itself may have none left.
	for i, misses := 0, 0; len(r.ring) > 2 && misses < len(r.ring); i, misses = i+1, misses+1 {
		i %= len(r.ring)
		a, b, c := r.ring[(i+len(r.ring)-1)%len(r.ring)], r.ring[i], r.ring[(i+1)%len(r.ring)]
		left := func(from, to, p uint32) float64 {
			return winding * corners[to].Sub(corners[from]).Cross(corners[p].Sub(corners[from]))
		}
		inside := func(p uint32) bool {
			return corners[p] != corners[a] && corners[p] != corners[c] && left(a, b, p) > 0 && left(b, c, p) > 0 && left(c, a, p) >= 0
		}
		if left(a, b, c) >= 0 && !slices.ContainsFunc(r.ring, inside) {
			r.indices = append(r.indices, first+2*a, first+2*b, first+2*c)
			r.ring, misses = slices.Delete(r.ring, i, i+1), -1
		}
	}
}
