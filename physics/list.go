package physics

import "slices"

// removable is a body, a shape or a joint.
type removable interface {
	Remove()
	isRemoved() bool
}

func (b *Body) isRemoved() bool  { return b.removed }
func (s *Shape) isRemoved() bool { return s.removed }
func (j *Joint) isRemoved() bool { return j.removed }

// list keeps things in the order they were added. Removed ones stay in it until they are
// half of it, or until a caller asks for the list, so a removal takes constant time on average.
type list[T removable] struct {
	items   []T
	removed int  // how many of items are
	lent    bool // a caller may be ranging over items
}

func (l *list[T]) add(item T) { l.items = append(l.items, item) }

func (l *list[T]) count() int { return len(l.items) - l.removed }

// noteRemoval is called once for each item, after it is marked as removed.
func (l *list[T]) noteRemoval() {
	l.removed++
	if 2*l.removed > len(l.items) {
		l.compact()
	}
}

// lend returns the items that are left, in a slice that no removal will change.
func (l *list[T]) lend() []T {
	if l.removed > 0 {
		l.compact()
	}
	l.lent = true
	return l.items
}

func (l *list[T]) compact() {
	if l.lent {
		l.items = slices.Clone(l.items)
	}
	l.items = slices.DeleteFunc(l.items, T.isRemoved)
	l.removed, l.lent = 0, false
}
