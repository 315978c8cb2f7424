package metrics

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"math"
	"math/bits"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
)

// Field numbers and constants of TensorBoard's event.proto, summary.proto and tensor.proto.
const (
	eventWallTime, eventStep, eventFileVersion, eventSummary, eventSessionLog = 1, 2, 3, 5, 7
	summaryValue                                                              = 1
	valueTag, valueSimple, valueTensor, valueMetadata                         = 1, 2, 8, 9
	tensorType, tensorStrings, typeString                                     = 1, 8, 7
	metadataPlugin, pluginName                                                = 1, 1
	sessionStatus, statusStart                                                = 1, 1
)

// An event file's name has the time between these, and a count after them.
const eventPrefix, eventHost = "events.out.tfevents.", ".gymkhana."

// events appends to a TensorBoard event file.
type events struct{ file *os.File }

// openEvents cuts our event files in the folder back to resumeStep, and starts the next.
func openEvents(dir string, resumeStep int64) (*events, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	if resumeStep == 0 {
		resumeStep = -1 // the text of step 0 goes too, as it is written again
	}
	count := 0
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), eventPrefix) && strings.Contains(entry.Name(), eventHost) {
			count, err = count+1, errors.Join(err, truncate(filepath.Join(dir, entry.Name()), resumeStep))
		}
	}
	if err != nil {
		return nil, err
	}
	// TensorBoard reads the files in the order of their names.
	name := fmt.Sprintf("%s%d%s%04d", eventPrefix, time.Now().Unix(), eventHost, count)
	e := &events{}
	if e.file, err = os.OpenFile(filepath.Join(dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err != nil {
		return nil, err
	}
	// The start of a session tells a TensorBoard that is already running to forget the steps from there on.
	return e, errors.Join(e.write(0, field(nil, eventFileVersion, []byte("brain.Event:2"))),
		e.write(resumeStep+1, field(nil, eventSessionLog, number(nil, sessionStatus, statusStart))))
}

// truncate ends a file before its first record that is damaged or is of a later step.
func truncate(path string, lastStep int64) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	rest := data
	for len(rest) >= 16 {
		size := binary.LittleEndian.Uint64(rest)
		if size > uint64(len(rest)-16) || size < 11 || binary.LittleEndian.Uint32(rest[12+size:]) != checksum(rest[12:12+size]) {
			break
		}
		// write puts the step after the wall time's 9 bytes and its own tag.
		step, n := protowire.ConsumeVarint(rest[22 : 12+size])
		if n < 0 || int64(step) > lastStep && (int64(step) > lastStep+1 || rest[22+n]>>3 != eventSessionLog) {
			break
		}
		rest = rest[16+size:]
	}
	return os.Truncate(path, int64(len(data)-len(rest)))
}

// write appends one event as a TFRecord: its length and itself, each with a checksum.
func (e *events) write(step int64, content []byte) error {
	seconds := float64(time.Now().UnixMicro()) / 1e6
	event := protowire.AppendFixed64(protowire.AppendTag(nil, eventWallTime, protowire.Fixed64Type), math.Float64bits(seconds))
	event = append(number(event, eventStep, uint64(step)), content...)
	record := binary.LittleEndian.AppendUint64(nil, uint64(len(event)))
	record = append(binary.LittleEndian.AppendUint32(record, checksum(record)), event...)
	_, err := e.file.Write(binary.LittleEndian.AppendUint32(record, checksum(event)))
	return err
}

// checksum is TFRecord's masked CRC-32C.
func checksum(data []byte) uint32 {
	return bits.RotateLeft32(crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)), -15) + 0xa282ead8
}

func (e *events) scalars(step int64, values map[string]float64) error {
	var summary []byte
	for _, tag := range slices.Sorted(maps.Keys(values)) {
		value := protowire.AppendTag(field(nil, valueTag, []byte(tag)), valueSimple, protowire.Fixed32Type)
		summary = field(summary, summaryValue, protowire.AppendFixed32(value, math.Float32bits(float32(values[tag]))))
	}
	return e.write(step, field(nil, eventSummary, summary))
}

func (e *events) text(tag, text string) error {
	// TensorBoard reads Markdown, in which indented lines stay as they are.
	text = "    " + strings.NewReplacer("\r", "", "\n", "\n    ").Replace(text)
	value := field(field(nil, valueTag, []byte(tag)), valueTensor, field(number(nil, tensorType, typeString), tensorStrings, []byte(text)))
	value = field(value, valueMetadata, field(nil, metadataPlugin, field(nil, pluginName, []byte("text"))))
	return e.write(0, field(nil, eventSummary, field(nil, summaryValue, value)))
}

func field(message []byte, n protowire.Number, content []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(message, n, protowire.BytesType), content)
}

func number(message []byte, n protowire.Number, value uint64) []byte {
	return protowire.AppendVarint(protowire.AppendTag(message, n, protowire.VarintType), value)
}
