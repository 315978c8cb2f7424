package replay

import (
	"encoding/binary"
	"math"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/sensors"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/frames"
)

// An entry is these fields, then the action, the mask and each sensor's part.
// All but the distance back and the last two describe the step that led to it.
const (
	backAt    = 0
	rewardAt  = 4
	logProbAt = 8
	endingAt  = 12
	actionAt  = 16
)

type entry []byte

// back returns the distance to the agent's entry before, or 0.
func (e entry) back() int64 { return int64(binary.LittleEndian.Uint32(e[backAt:])) }

func (e entry) setBack(distance int64) { binary.LittleEndian.PutUint32(e[backAt:], uint32(distance)) }

func (e entry) float(at int) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(e[at:])) }

// floats reads two at a time.
func (e entry) floats(dst []float32, at int) {
	for e = e[at:]; len(dst) >= 2 && len(e) >= 8; dst, e = dst[2:], e[8:] {
		bits := binary.LittleEndian.Uint64(e)
		dst[0], dst[1] = math.Float32frombits(uint32(bits)), math.Float32frombits(uint32(bits>>32))
	}
	if len(dst) == 1 {
		dst[0] = e.float(0)
	}
}

func (e entry) setFloat(at int, x float32) {
	binary.LittleEndian.PutUint32(e[at:], math.Float32bits(x))
}

func (e entry) setStep(reward float32, ending agents.Ending, action, logProbs []float32) {
	var logProb float32
	for i, part := range action {
		e.setFloat(actionAt+4*i, part)
		logProb += logProbs[i]
	}
	e.setFloat(rewardAt, reward)
	e.setFloat(logProbAt, logProb)
	e[endingAt] = byte(ending)
}

// format says where things are in the entries of one layout.
type format struct {
	size, maskAt                 int // in bytes
	observation, action, choices int
	// depth is how many entries an observation spans: the most pictures in a stack, or 1.
	depth    int
	pictures []picturesPart
	numbers  []numbersPart
}

// picturesPart is the place in an entry of an image sensor's frame.
type picturesPart struct {
	at int
	frames.Stack
}

// numbersPart is the place of another sensor's numbers: in an entry, and in an observation.
type numbersPart struct{ at, offset, size int }

func newFormat(l *agents.Layout) format {
	f := format{action: l.ActionSize(), choices: l.Choices(), depth: 1}
	f.maskAt = actionAt + 4*f.action
	f.size = f.maskAt + f.choices
	for _, s := range l.Sensors {
		if stack, ok := frames.StackOf(s, f.observation); ok {
			f.pictures = append(f.pictures, picturesPart{f.size, stack})
			f.size += stack.FrameSize
			f.depth = max(f.depth, stack.Depth)
		} else {
			f.numbers = append(f.numbers, numbersPart{f.size, f.observation, s.Size()})
			f.size += 4 * s.Size()
		}
		f.observation += s.Size()
	}
	return f
}

// encode makes e an entry with no step. Older pictures than the newest start a
// chain, as entries of their own.
func (f *format) encode(e entry, observation []float32, age int, forbidden []bool) {
	clear(e)
	for i, is := range forbidden {
		e[f.maskAt+i] = byte(sensors.Bit(is))
	}
	for _, p := range f.pictures {
		if age < p.Depth {
			p.Pack(e[p.at:], observation, age)
		}
	}
	if age > 0 {
		return
	}
	for _, p := range f.numbers {
		for i, x := range observation[p.offset:][:p.size] {
			e.setFloat(p.at+4*i, x)
		}
	}
}

// decode fills in the parts of an observation that come from the entry age decisions before it.
func (f *format) decode(observation []float32, e entry, age int) {
	for _, p := range f.pictures {
		if age < p.Depth {
			p.Unpack(observation, e[p.at:], age)
		}
	}
	if age > 0 {
		return
	}
	for _, p := range f.numbers {
		e.floats(observation[p.offset:][:p.size], p.at)
	}
}
