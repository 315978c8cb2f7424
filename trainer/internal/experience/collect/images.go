package collect

import (
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/frames"
)

// Images holds what one image sensor saw. Each frame is kept once, however many rows show it.
type Images struct {
	frames.Stack
	Pixels []byte
	// Frames holds Depth frame numbers for each row, oldest first.
	Frames []int32

	spare []byte
}

func newImages(layout *agents.Layout) (images []Images) {
	offset := 0
	for _, s := range layout.Sensors {
		if stack, ok := frames.StackOf(s, offset); ok {
			images = append(images, Images{Stack: stack})
		}
		offset += s.Size()
	}
	return images
}

// ObservationBytes returns about how much of a rollout's memory one observation takes.
func ObservationBytes(layout *agents.Layout) int {
	bytes := 4 * layout.ObservationSize()
	for _, f := range newImages(layout) {
		bytes += f.FrameSize + 4*f.Depth - 4*f.Size()
	}
	return bytes
}

func (f *Images) framesOf(row int32) []int32 { return buffer.Row(f.Frames, row, f.Depth) }

// store keeps the newest frame of a row's observation. The others are those of
// the row before or, at the start of an episode, the same.
func (f *Images) store(row, previous int32, observation []float32) {
	shown, end := f.framesOf(row), len(f.Pixels)
	for i := range shown {
		shown[i] = int32(end / f.FrameSize)
	}
	if previous != None {
		copy(shown, f.framesOf(previous)[1:])
	}
	f.Pixels = buffer.Resize(f.Pixels, end+f.FrameSize)
	f.Pack(f.Pixels[end:], observation, 0)
}

// load writes a row's frames into its observation.
func (f *Images) load(observation []float32, row int32) {
	for i, frame := range f.framesOf(row) {
		f.Unpack(observation, buffer.Row(f.Pixels, frame, f.FrameSize), f.Depth-1-i)
	}
}

// trim drops the frames that no row shows any more.
func (f *Images) trim() {
	f.spare = slices.Grow(f.spare[:0], len(f.Frames)*f.FrameSize)
	for i, frame := range f.Frames {
		f.Frames[i] = int32(i)
		f.spare = append(f.spare, buffer.Row(f.Pixels, frame, f.FrameSize)...)
	}
	f.Pixels = append(f.Pixels[:0], f.spare...)
}
