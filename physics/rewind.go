package physics

import "slices"

// Mark makes all that the space holds now a part of its base, which Rewind goes back to.
// A scenes.World calls it after New.
func (s *Space) Mark() { s.base = mark{s.nextID, s.nextSerial, len(s.handlers)} }

// mark is how many things had been added to a space at some time.
type mark struct {
	shapes, others uint64
	handlers       int
}

// Rewind is Reset, and also removes each body, shape, joint and handler that was added since Mark, with no
// callbacks. Without a Mark that is all but Ground. What was removed stays so. A scenes.World calls it before each round.
func (s *Space) Rewind() {
	s.Reset()
	s.handlers = s.handlers[:s.base.handlers]
	removeSince(&s.bodies, func(b *Body) bool { return b.serial >= s.base.others })
	removeSince(&s.shapes, func(shape *Shape) bool { return shape.id >= s.base.shapes })
	removeSince(&s.joints, func(j *Joint) bool { return j.serial >= s.base.others })
}

// removeSince removes the new items of a list, which are at its end.
func removeSince[T removable](l *list[T], isNew func(T) bool) {
	first := len(l.items)
	for first > 0 && isNew(l.items[first-1]) {
		first--
	}
	if first == len(l.items) {
		return
	}
	for _, item := range slices.Clone(l.items[first:]) {
		item.Remove()
	}
	l.compact()
}

func (s *Space) newSerial() uint64 {
	s.nextSerial++
	return s.nextSerial - 1
}
