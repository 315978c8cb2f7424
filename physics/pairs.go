package physics

import (
	"cmp"
	"slices"

	"github.com/gymkhana/gymkhana/geom"
)

// pair is two shapes whose loose boxes overlap, the older first.
//
// Loose boxes depend on history, and so does the list of pairs. Results do not, because the list
// is sorted, holds every pair that can meet in this step, and a pair that does not meet has no effect.
type pair struct {
	a, b    *Shape
	contact *Contact // nil while they are apart
}

func (p *pair) touching() bool { return p.contact != nil && p.contact.touching }

func comparePairs(p, q pair) int {
	if p.a != q.a {
		return byAge(p.a, q.a)
	}
	return byAge(p.b, q.b)
}

func byAge(a, b *Shape) int { return cmp.Compare(a.id, b.id) }

// stepsAhead is how many steps like the last one a loose box has room for.
const stepsAhead = 8

// loosen gives the shape a new loose box, around its bounds now and at the start of the step.
func (s *Shape) loosen() {
	margin := 2 * skin
	if s.body.kind != Static {
		margin += float64(s.core / 2)
		if s.turned() { // and room to go on turning
			margin += float64(s.bounds.Size().Len() / 4)
		}
	}
	bounds := s.Bounds().Grow(margin)
	step := s.stepMove()
	behind, ahead := step.Neg(), step.Scale(stepsAhead)
	if square(step) > s.core*s.core { // a long box would gather pairs that never meet
		ahead = step
	}
	s.setLoose(union(shifted(bounds, behind), shifted(bounds, ahead)))
}

func shifted(box geom.Rect, by geom.Vec) geom.Rect {
	return geom.Rect{Min: box.Min.Add(by), Max: box.Max.Add(by)}
}

func (s *Shape) setLoose(box geom.Rect) {
	space := s.body.space
	s.loose = box
	if s.leaf > 0 {
		s.index().stretch(s)
	}
	if !s.moved {
		s.moved = true
		space.moved = append(space.moved, s)
	}
}

func (s *Space) updatePairs() {
	if len(s.moved) > 0 {
		s.findPairs()
		s.mergePairs()
	}
}

// findPairs lists in fresh, sorted, every pair that includes a moved shape.
func (s *Space) findPairs() {
	s.fresh = s.fresh[:0]
	for _, shape := range s.moved {
		s.nearby = s.moving.appendOverlapping(s.nearby[:0], shape.loose)
		if shape.body.kind != Static {
			s.nearby = s.still.appendOverlapping(s.nearby, shape.loose)
		}
		for _, other := range s.nearby {
			// A shape still marked as moved will find this pair in its own turn.
			if other.moved || other.body == shape.body {
				continue
			}
			if shape.id < other.id {
				s.fresh = append(s.fresh, pair{a: shape, b: other})
			} else {
				s.fresh = append(s.fresh, pair{a: other, b: shape})
			}
		}
		shape.moved = false
	}
	s.moved = s.moved[:0]
	if len(s.fresh) > 1 {
		slices.SortFunc(s.fresh, comparePairs)
	}
}

// mergePairs drops the pairs that have parted, and adds those of fresh that are new.
func (s *Space) mergePairs() {
	pairs, kept := s.pairs, 0
	fresh, seen, added := s.fresh, 0, 0
	for _, p := range pairs {
		if p.contact == nil && !p.a.loose.Overlaps(p.b.loose) {
			continue
		}
		pairs[kept] = p
		kept++
		for ; seen < len(fresh) && comparePairs(fresh[seen], p) <= 0; seen++ {
			if fresh[seen].a != p.a || fresh[seen].b != p.b {
				fresh[added] = fresh[seen]
				added++
			}
		}
	}
	for _, p := range fresh[seen:] {
		fresh[added] = p
		added++
	}
	pairs = slices.Grow(pairs[:kept], added)[:kept+added]
	for added > 0 { // from the back, so that nothing is overwritten before it has moved
		last := kept + added - 1
		if kept > 0 && comparePairs(pairs[kept-1], fresh[added-1]) > 0 {
			kept--
			pairs[last] = pairs[kept]
		} else {
			added--
			pairs[last] = fresh[added]
		}
	}
	s.pairs = pairs
}
