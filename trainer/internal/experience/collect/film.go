package collect

import (
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/sensors"
)

// Film holds what one image sensor saw. Each frame is kept once, as bytes,
// however many stacked observations show it.
type Film struct {
	// Offset is where the image starts in an observation. It has Depth frames of FrameSize values.
	Offset, Depth, FrameSize int
	Pixels                   []byte
	// Frames holds Depth frame numbers for each row, oldest first.
	Frames []int32

	spare []byte
}

func newFilms(layout *agents.Layout) (films []Film) {
	offset := 0
	for _, s := range layout.Sensors {
		if s.Kind == sensors.Image {
			depth := max(s.Frames, 1)
			films = append(films, Film{Offset: offset, Depth: depth, FrameSize: s.Size() / depth})
		}
		offset += s.Size()
	}
	return films
}

// ObservationBytes returns about how much of a rollout's memory one observation takes.
func ObservationBytes(layout *agents.Layout) int {
	bytes := 4 * layout.ObservationSize()
	for _, f := range newFilms(layout) {
		bytes += f.FrameSize + 4*f.Depth - 4*f.size()
	}
	return bytes
}

func (f *Film) size() int                  { return f.Depth * f.FrameSize }
func (f *Film) framesOf(row int32) []int32 { return cut(f.Frames, row, f.Depth) }

// store keeps the newest frame of a row's image. The others are those of
// the row before or, at the start of an episode, the same.
func (f *Film) store(row, previous int32, image []float32) {
	frames, end := f.framesOf(row), len(f.Pixels)
	for i := range frames {
		frames[i] = int32(end / f.FrameSize)
	}
	if previous != None {
		copy(frames, f.framesOf(previous)[1:])
	}
	f.Pixels = resize(f.Pixels, end+f.FrameSize)
	sensors.Pack(f.Pixels[end:], image[len(image)-f.FrameSize:])
}

func (f *Film) appendImage(dst []float32, row int32) []float32 {
	for _, frame := range f.framesOf(row) {
		end := len(dst)
		dst = resize(dst, end+f.FrameSize)
		sensors.Unpack(dst[end:], cut(f.Pixels, frame, f.FrameSize))
	}
	return dst
}

// trim drops the frames that no row shows any more.
func (f *Film) trim() {
	f.spare = slices.Grow(f.spare[:0], len(f.Frames)*f.FrameSize)
	for i, frame := range f.Frames {
		f.Frames[i] = int32(i)
		f.spare = append(f.spare, cut(f.Pixels, frame, f.FrameSize)...)
	}
	f.Pixels = append(f.Pixels[:0], f.spare...)
}
