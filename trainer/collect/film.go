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
	// Frames holds Depth frame numbers for each row, oldest first. None is a black frame.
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

// store keeps the newest frame of a row's image. The others are those of the row before.
func (f *Film) store(row, previous int32, image []float32) {
	frames, end := f.framesOf(row), len(f.Pixels)
	for i := range f.Depth - 1 {
		if frames[i] = None; previous != None {
			frames[i] = f.framesOf(previous)[i+1]
		}
	}
	frames[f.Depth-1], f.Pixels = int32(end/f.FrameSize), resize(f.Pixels, end+f.FrameSize)
	sensors.Pack(f.Pixels[end:], image[len(image)-f.FrameSize:])
}

func (f *Film) appendImage(dst []float32, row int32) []float32 {
	for _, frame := range f.framesOf(row) {
		end := len(dst)
		if dst = resize(dst, end+f.FrameSize); frame == None {
			clear(dst[end:])
		} else {
			sensors.Unpack(dst[end:], cut(f.Pixels, frame, f.FrameSize))
		}
	}
	return dst
}

// trim drops the frames that no row shows any more.
func (f *Film) trim() {
	f.spare = slices.Grow(f.spare[:0], len(f.Frames)*f.FrameSize)
	for i, frame := range f.Frames {
		if frame != None {
			f.Frames[i] = int32(len(f.spare) / f.FrameSize)
			f.spare = append(f.spare, cut(f.Pixels, frame, f.FrameSize)...)
		}
	}
	f.Pixels = append(f.Pixels[:0], f.spare...)
}
