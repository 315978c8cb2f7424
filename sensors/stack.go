package sensors

import (
	"fmt"
	"slices"
)

// Stack returns a sensor that gives the last count outputs of inner, oldest
// first, one for each decision. Those from before the episode's start are zero
// or, for an Image, copies of the first: a black frame is so unlike all others
// that it upsets learning.
func Stack(count int, inner Sensor) Sensor {
	size := inner.Spec().Size()
	return &stack{inner: inner, count: count, size: size, image: inner.Spec().Kind == Image, past: make([]float32, (count-1)*size)}
}

type stack struct {
	inner        Sensor
	count, size  int
	past         []float32
	image, begun bool
}

func (s *stack) Spec() Spec {
	spec := s.inner.Spec()
	spec.Name = fmt.Sprintf("%s x%d", spec.Name, s.count)
	spec.Shape = slices.Clone(spec.Shape)
	spec.Shape[0] *= s.count
	switch spec.Kind {
	case Image:
		spec.Frames = s.count
	case EntityList: // pooling the rows would lose which observation each is from
		spec.Kind, spec.Rows = Numbers, Rows{}
	}
	return spec
}

func (s *stack) Observe(dst []float32) {
	copy(dst, s.past)
	s.inner.Observe(dst[len(s.past):])
	for at := 0; at < len(s.past) && s.image && !s.begun; at += s.size {
		copy(dst[at:], dst[len(s.past):])
	}
	copy(s.past, dst[s.size:])
	s.begun = true
}

func (s *stack) Reset() {
	clear(s.past)
	s.begun = false
	if inner, ok := s.inner.(Resetter); ok {
		inner.Reset()
	}
}

// Unwrap returns the stacked sensor, so that an overlay can draw it.
func (s *stack) Unwrap() Sensor { return s.inner }
