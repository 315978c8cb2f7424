package collect

import (
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/sensors"
)

// Images holds what one image sensor saw. Checkpoints know its fields by their names.
// Each frame is kept once, as bytes,
// however many stacked observations show it.
type Images struct {
	// Offset is where the image starts in an observation. It has Depth frames of FrameSize values.
	Offset, Depth, FrameSize int
	Pixels                   []byte
	// Frames holds Depth frame numbers for each row, oldest first.
	Frames []int32

	spare []byte
}

func newImages(layout *agents.Layout) (images []Images) {
	offset := 0
	for _, s := range layout.Sensors {
		if s.Kind == sensors.Image {
			depth := max(s.Frames, 1)
			images = append(images, Images{Offset: offset, Depth: depth, FrameSize: s.Size() / depth})
		}
		offset += s.Size()
	}
	return images
}

// ObservationBytes returns about how much of a rollout's memory one observation takes.
func ObservationBytes(layout *agents.Layout) int {
	bytes := 4 * layout.ObservationSize()
	for _, f := range newImages(layout) {
		bytes += f.FrameSize + 4*f.Depth - 4*f.size()
	}
	return bytes
}

func (f *Images) size() int                  { return f.Depth * f.FrameSize }
func (f *Images) framesOf(row int32) []int32 { return buffer.Row(f.Frames, row, f.Depth) }

// store keeps the newest frame of a row's image. The others are those of
// the row before or, at the start of an episode, the same.
func (f *Images) store(row, previous int32, image []float32) {
	frames, end := f.framesOf(row), len(f.Pixels)
	for i := range frames {
		frames[i] = int32(end / f.FrameSize)
	}
	if previous != None {
		copy(frames, f.framesOf(previous)[1:])
	}
	f.Pixels = buffer.Resize(f.Pixels, end+f.FrameSize)
	sensors.Pack(f.Pixels[end:], image[len(image)-f.FrameSize:])
}

func (f *Images) appendImage(dst []float32, row int32) []float32 {
	for _, frame := range f.framesOf(row) {
		end := len(dst)
		dst = buffer.Resize(dst, end+f.FrameSize)
		sensors.Unpack(dst[end:], buffer.Row(f.Pixels, frame, f.FrameSize))
	}
	return dst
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
