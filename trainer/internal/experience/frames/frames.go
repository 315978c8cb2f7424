// Package frames takes stacked pictures apart and puts them together again.
// An agent's next observation shows all but one of the same frames, so rollouts
// and replay memories keep each frame once, as bytes.
package frames

import (
	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/sensors"
)

// Stack is where one image sensor's frames are in an observation: Depth of them from Offset on, oldest first.
type Stack struct{ Offset, Depth, FrameSize int }

// StackOf returns the stack of a sensor whose values start at offset, or false if it sees no pictures.
func StackOf(sensor sensors.Spec, offset int) (Stack, bool) {
	depth := max(sensor.Frames, 1)
	return Stack{Offset: offset, Depth: depth, FrameSize: sensor.Size() / depth}, sensor.Kind == sensors.Image
}

// Size returns the number of values in all of the frames.
func (s Stack) Size() int { return s.Depth * s.FrameSize }

// Pack writes to dst an observation's frame that is age decisions old.
func (s Stack) Pack(dst []byte, observation []float32, age int) {
	sensors.Pack(dst, s.frame(observation, age))
}

// Unpack undoes Pack.
func (s Stack) Unpack(observation []float32, packed []byte, age int) {
	sensors.Unpack(s.frame(observation, age), packed[:s.FrameSize])
}

func (s Stack) frame(observation []float32, age int) []float32 {
	return buffer.Row(observation[s.Offset:], s.Depth-1-age, s.FrameSize)
}
