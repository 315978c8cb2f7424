package metrics

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"math"
	"math/bits"
	"os"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
)

// Field numbers and constants of TensorBoard's event.proto, summary.proto and tensor.proto.
const (
	eventWallTime    = 1
	eventStep        = 2
	eventFileVersion = 3
	eventSummary     = 5
	eventSessionLog  = 7

	sessionStatus = 1
	statusStart   = 1

	summaryValue   = 1
	valueTag       = 1
	valueSimple    = 2
	valueHistogram = 5
	valueTensor    = 8
	valueMetadata  = 9
	metadataPlugin = 1
	pluginName     = 1

	tensorType    = 1
	tensorStrings = 8
	typeString    = 7

	histogramMin     = 1
	histogramMax     = 2
	histogramCount   = 3
	histogramSum     = 4
	histogramSquares = 5
	histogramLimits  = 6
	histogramBuckets = 7
)

// An event file's name has the time between these, and a count after them.
const eventPrefix, eventHost = "events.out.tfevents.", ".gymkhana."

// events appends to a TensorBoard event file.
type events struct {
	file *os.File
	// unwritten is what the file would not take. The next write or sync tries again.
	unwritten []byte
}

// openEvents cuts our event files in the folder back to resumeStep, and starts the next.
func openEvents(dir *os.Root, resumeStep int64) (*events, error) {
	entries, err := fs.ReadDir(dir.FS(), ".")
	if err != nil {
		return nil, err
	}
	if resumeStep == 0 {
		resumeStep = -1 // the text of step 0 goes too, as it is written again
	}
	count := 0
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), eventPrefix) || !strings.Contains(entry.Name(), eventHost) {
			continue
		}
		count++
		if err := truncate(dir, entry.Name(), resumeStep); err != nil {
			return nil, err
		}
	}
	// TensorBoard reads the files in the order of their names.
	name := fmt.Sprintf("%s%d%s%04d", eventPrefix, time.Now().Unix(), eventHost, count)
	file, err := dir.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	e := &events{file: file}
	e.write(0, field(nil, eventFileVersion, []byte("brain.Event:2")))
	// The start of a session tells a TensorBoard that is already running to forget the steps from there on.
	e.write(resumeStep+1, field(nil, eventSessionLog, number(nil, sessionStatus, statusStart)))
	return e, nil
}

// truncate ends a file before its first record that is damaged or is of a later step.
func truncate(dir *os.Root, name string, lastStep int64) error {
	file, err := dir.OpenFile(name, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	data, err := io.ReadAll(file)
	if err != nil {
		return err
	}
	rest := data
	for {
		event, ok := firstRecord(rest)
		if !ok || !isUpTo(event, lastStep) {
			return file.Truncate(int64(len(data) - len(rest)))
		}
		rest = rest[recordHead+len(event)+recordTail:]
	}
}

// A TFRecord is the length of its event, a checksum of that, the event, and a checksum of that.
const recordHead, recordTail = 8 + 4, 4

// firstRecord returns the event that data starts with, if that is whole.
func firstRecord(data []byte) (event []byte, ok bool) {
	if len(data) < recordHead+recordTail {
		return nil, false
	}
	size := binary.LittleEndian.Uint64(data)
	if size > uint64(len(data)-recordHead-recordTail) {
		return nil, false
	}
	event = data[recordHead:][:size]
	return event, binary.LittleEndian.Uint32(data[recordHead+size:]) == checksum(event)
}

// isUpTo reports whether an event is of lastStep or earlier, or starts the session after it.
func isUpTo(event []byte, lastStep int64) bool {
	const stepAt = 10 // after the wall time's nine bytes and the step's tag
	if len(event) <= stepAt {
		return false
	}
	step, size := protowire.ConsumeVarint(event[stepAt:])
	if size < 0 {
		return false
	}
	content, _, _ := protowire.ConsumeTag(event[stepAt+size:])
	return int64(step) <= lastStep || int64(step) == lastStep+1 && content == eventSessionLog
}

// write appends one event.
func (e *events) write(step int64, content []byte) {
	event := double(nil, eventWallTime, float64(time.Now().UnixMicro())/1e6)
	event = number(event, eventStep, uint64(step))
	event = append(event, content...)
	size := binary.LittleEndian.AppendUint64(nil, uint64(len(event)))
	for _, part := range [][]byte{size, event} {
		e.unwritten = append(e.unwritten, part...)
		e.unwritten = binary.LittleEndian.AppendUint32(e.unwritten, checksum(part))
	}
	_ = e.flush() // sync tries again, and reports
}

func (e *events) flush() error {
	written, err := e.file.Write(e.unwritten)
	e.unwritten = slices.Delete(e.unwritten, 0, written)
	return err
}

func (e *events) sync() error {
	if err := e.flush(); err != nil {
		return err
	}
	return e.file.Sync()
}

// checksum is TFRecord's masked CRC-32C.
func checksum(data []byte) uint32 {
	return bits.RotateLeft32(crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)), -15) + 0xa282ead8
}

func (e *events) scalars(step int64, values map[string]float64) {
	var summary []byte
	for _, tag := range slices.Sorted(maps.Keys(values)) {
		value := protowire.AppendTag(field(nil, valueTag, []byte(tag)), valueSimple, protowire.Fixed32Type)
		summary = field(summary, summaryValue, protowire.AppendFixed32(value, math.Float32bits(float32(values[tag]))))
	}
	e.write(step, field(nil, eventSummary, summary))
}

func (e *events) text(tag, text string) {
	// TensorBoard reads Markdown, in which indented lines stay as they are.
	text = "    " + strings.NewReplacer("\r", "", "\n", "\n    ").Replace(text)
	value := field(field(nil, valueTag, []byte(tag)), valueTensor, field(number(nil, tensorType, typeString), tensorStrings, []byte(text)))
	value = field(value, valueMetadata, field(nil, metadataPlugin, field(nil, pluginName, []byte("text"))))
	e.write(0, field(nil, eventSummary, field(nil, summaryValue, value)))
}

// buckets is how many equal parts a histogram's range is cut into, as TensorBoard's own are.
const buckets = 30

func (e *events) histogram(step int64, tag string, values []float64) {
	if len(values) == 0 {
		return
	}
	low, high := slices.Min(values), slices.Max(values)
	counts := make([]float64, buckets)
	if low == high {
		counts = counts[:1]
	}
	width := (high - low) / float64(len(counts))
	var sum, squares float64
	for _, value := range values {
		sum += value
		squares += value * value
		bucket := len(counts) - 1
		if value < high {
			bucket = min(int((value-low)/width), bucket)
		}
		counts[bucket]++
	}
	histogram := double(nil, histogramMin, low)
	histogram = double(histogram, histogramMax, high)
	histogram = double(histogram, histogramCount, float64(len(values)))
	histogram = double(histogram, histogramSum, sum)
	histogram = double(histogram, histogramSquares, squares)
	for i, count := range counts {
		histogram = double(histogram, histogramLimits, low+float64(i+1)*width)
		histogram = double(histogram, histogramBuckets, count)
	}
	value := field(field(nil, valueTag, []byte(tag)), valueHistogram, histogram)
	e.write(step, field(nil, eventSummary, field(nil, summaryValue, value)))
}

func double(message []byte, n protowire.Number, value float64) []byte {
	return protowire.AppendFixed64(protowire.AppendTag(message, n, protowire.Fixed64Type), math.Float64bits(value))
}

func field(message []byte, n protowire.Number, content []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(message, n, protowire.BytesType), content)
}

func number(message []byte, n protowire.Number, value uint64) []byte {
	return protowire.AppendVarint(protowire.AppendTag(message, n, protowire.VarintType), value)
}
