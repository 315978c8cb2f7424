package agents

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

const (
	maxHeaderBytes = 16 << 20
	metadataKey    = "__metadata__"
)

// tensorFile is a safetensors file: the length of a JSON header, the header, then raw tensors.
type tensorFile struct {
	metadata map[string]string
	tensors  map[string]tensorEntry
	data     []byte
	taken    int // bytes read so far, so that entries which overlap cannot multiply the file's size
}

type tensorEntry struct {
	Type    string `json:"dtype"`
	Shape   []int  `json:"shape"`
	Offsets [2]int `json:"data_offsets"`
}

func product(shape []int) int {
	size := 1
	for _, n := range shape {
		size *= n
	}
	return size
}

func tensorType[T float32 | float64]() (name string, bytes int) {
	bytes = binary.Size(T(0))
	return fmt.Sprint("F", 8*bytes), bytes
}

func putTensor[T float32 | float64](f *tensorFile, name string, shape []int, values []T) {
	start := len(f.data)
	f.data, _ = binary.Append(f.data, binary.LittleEndian, values) // floats always encode
	kind, _ := tensorType[T]()
	f.tensors[name] = tensorEntry{kind, shape, [2]int{start, len(f.data)}}
}

func takeTensor[T float32 | float64](f *tensorFile, name string, shape []int) ([]T, error) {
	entry, found := f.tensors[name]
	kind, bytes := tensorType[T]()
	if !found || entry.Type != kind || !slices.Equal(entry.Shape, shape) {
		return nil, fmt.Errorf("there is no %s tensor %s of shape %v", kind, name, shape)
	}
	start, end := entry.Offsets[0], entry.Offsets[1]
	f.taken += end - start
	if start < 0 || end < start || end > len(f.data) || end-start != bytes*product(shape) || f.taken > len(f.data) {
		return nil, fmt.Errorf("tensor %s does not fit in the file", name)
	}
	values := make([]T, product(shape))
	_, err := binary.Decode(f.data[start:end], binary.LittleEndian, values)
	return values, err
}

// table returns the tensors' entries in one fixed spelling.
func (f *tensorFile) table() []byte {
	text, _ := json.Marshal(f.tensors) // strings and integers always encode
	return text
}

func (f *tensorFile) encode() []byte {
	header := map[string]any{metadataKey: f.metadata}
	for name, entry := range f.tensors {
		header[name] = entry
	}
	text, _ := json.Marshal(header)
	for len(text)%8 != 0 {
		text = append(text, ' ')
	}
	return slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(text))), text, f.data)
}

func decodeTensorFile(data []byte) (*tensorFile, error) {
	if len(data) < 9 || data[8] != '{' {
		return nil, errors.New("this is not a model: a model is a .safetensors file written by train")
	}
	length := binary.LittleEndian.Uint64(data)
	if length > maxHeaderBytes || length > uint64(len(data)-8) {
		return nil, errors.New("the model is damaged: its header is cut short or too long")
	}
	f := &tensorFile{data: data[8+length:]}
	var header struct {
		Metadata map[string]string `json:"__metadata__"`
	}
	if err := errors.Join(json.Unmarshal(data[8:8+length], &header), json.Unmarshal(data[8:8+length], &f.tensors)); err != nil {
		return nil, errors.New("the model is damaged: its header is not that of a safetensors file")
	}
	f.metadata = header.Metadata
	delete(f.tensors, metadataKey)
	return f, nil
}
