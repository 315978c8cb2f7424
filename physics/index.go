package physics

import (
	"math"
	"slices"

	"github.com/gymkhana/gymkhana/geom"
)

// index finds shapes by their loose boxes. New shapes wait in a plain list, which is all that a small
// space ever has. When that grows long they go into a tree of boxes. A moving shape only stretches
// the boxes above it, and the tree is built again once the wasted work has cost about as much as that.
// Static shapes have an index to themselves, so that a large level is not worn by the few things that move in it.
type index struct {
	pending []*Shape
	sorted  []*Shape // in the order of the tree's leaves
	nodes   []node   // depth first, so a node's first child follows it
	waste   int      // stretched boxes, and searches of a long list, since the tree was built
}

type node struct {
	box          geom.Rect
	parent, skip int32 // skip is the first node that is not below this one
	from, to     int32 // a leaf's range of sorted; empty for a branch
}

const (
	shortList = 32 // a list of fewer shapes is searched as fast as a tree
	leafSize  = 4
)

// nowhere is the box that overlaps nothing.
var nowhere = geom.Rect{Min: geom.V(math.Inf(1), math.Inf(1)), Max: geom.V(math.Inf(-1), math.Inf(-1))}

func holds(outer *geom.Rect, inner geom.Rect) bool {
	return outer.Min.X <= inner.Min.X && inner.Max.X <= outer.Max.X && outer.Min.Y <= inner.Min.Y && inner.Max.Y <= outer.Max.Y
}

// union ignores a NaN in b, so that one lost body cannot hide the others.
func union(a, b geom.Rect) geom.Rect {
	if b.Min.X < a.Min.X {
		a.Min.X = b.Min.X
	}
	if b.Min.Y < a.Min.Y {
		a.Min.Y = b.Min.Y
	}
	if b.Max.X > a.Max.X {
		a.Max.X = b.Max.X
	}
	if b.Max.Y > a.Max.Y {
		a.Max.Y = b.Max.Y
	}
	return a
}

func (s *Shape) index() *index {
	if s.body.kind == Static {
		return &s.body.space.still
	}
	return &s.body.space.moving
}

// While a shape is pending, its leaf is -1 less its place in that list.
func (x *index) add(s *Shape) {
	x.pending = append(x.pending, s)
	s.leaf = -int32(len(x.pending))
}

// remove takes a shape off the list at once. One in the tree stays there, unseen, until the tree is built again.
func (x *index) remove(s *Shape) {
	if s.leaf < 0 {
		last := len(x.pending) - 1
		moved := x.pending[last]
		x.pending[-s.leaf-1], moved.leaf = moved, s.leaf
		x.pending = slices.Delete(x.pending, last, last+1)
	} else {
		x.waste++
	}
	s.leaf = 0
}

// stretch makes the tree cover a shape's new loose box.
func (x *index) stretch(s *Shape) {
	x.waste++
	for i := s.leaf - 1; i >= 0 && !holds(&x.nodes[i].box, s.loose); i = x.nodes[i].parent {
		x.waste++
		x.nodes[i].box = union(x.nodes[i].box, s.loose)
	}
}

// refresh comes before a search.
func (x *index) refresh() {
	x.waste += len(x.pending) / shortList
	if x.waste > len(x.sorted) {
		x.rebuild()
	}
}

func (x *index) rebuild() {
	x.sorted = slices.DeleteFunc(append(x.sorted, x.pending...), func(s *Shape) bool { return s.removed })
	x.pending, x.nodes, x.waste = x.pending[:0], slices.Grow(x.nodes[:0], len(x.sorted)), 0
	x.build(0, len(x.sorted), -1)
}

// build builds the subtree over a range of sorted, and returns its box.
func (x *index) build(from, to int, parent int32) geom.Rect {
	self := int32(len(x.nodes))
	n := node{box: nowhere, parent: parent}
	x.nodes = append(x.nodes, n)
	if to-from <= leafSize {
		n.from, n.to = int32(from), int32(to)
		for _, s := range x.sorted[from:to] {
			s.leaf, n.box = self+1, union(n.box, s.loose)
		}
	} else {
		middle := from + divide(x.sorted[from:to])
		n.box = union(x.build(from, middle, self), x.build(middle, to, self))
	}
	n.skip = int32(len(x.nodes))
	x.nodes[self] = n
	return n.box
}

// divide splits shapes across the middle of their longer extent, and returns how many come first.
func divide(shapes []*Shape) int {
	extent := nowhere
	for _, s := range shapes {
		extent = union(extent, geom.Rect{Min: s.center, Max: s.center})
	}
	middle, wide := extent.Center(), extent.Size().X > extent.Size().Y
	count := 0
	for i, s := range shapes {
		if wide && s.center.X < middle.X || !wide && s.center.Y < middle.Y {
			shapes[i], shapes[count] = shapes[count], s
			count++
		}
	}
	if count == 0 || count == len(shapes) {
		return len(shapes) / 2
	}
	return count
}

// appendOverlapping appends, in no fixed order, the shapes whose loose boxes overlap box.
func (x *index) appendOverlapping(found []*Shape, box geom.Rect) []*Shape {
	x.refresh()
	found = appendOverlapping(found, x.pending, box)
	for i := 0; i < len(x.nodes); {
		n := &x.nodes[i]
		if n.box.Overlaps(box) {
			found = appendOverlapping(found, x.sorted[n.from:n.to], box)
			i++
		} else {
			i = int(n.skip)
		}
	}
	return found
}

func appendOverlapping(found, shapes []*Shape, box geom.Rect) []*Shape {
	for _, s := range shapes {
		if s.loose.Overlaps(box) {
			found = append(found, s)
		}
	}
	return found
}
