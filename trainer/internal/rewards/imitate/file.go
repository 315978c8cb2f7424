package imitate

import (
	"bytes"
	"compress/gzip"
	"encoding/gob"
	"errors"
	"fmt"
	"io"

	"github.com/gymkhana/gymkhana/scenes"
)

// A demonstration file is a line with its format version, then a gzipped gob of its episodes.
const (
	magic  = "gymkhana demonstration "
	header = magic + "1\n"
)

// MaxBytes is the most that a demonstration may hold, unpacked.
const MaxBytes = 512 << 20

// ErrTooLarge is the error for a demonstration past MaxBytes.
var ErrTooLarge = fmt.Errorf("a demonstration holds at most %d MB; use fewer or shorter replays", MaxBytes>>20)

// Encode returns the demonstration's file.
func (d Demonstration) Encode() []byte {
	file := bytes.NewBufferString(header)
	packed, _ := gzip.NewWriterLevel(file, gzip.BestSpeed)
	_ = gob.NewEncoder(packed).Encode(d) // plain data always encodes, and a buffer takes it all
	packed.Close()
	return file.Bytes()
}

// Decode reads a demonstration file, or a replay file of one of the scenes.
func Decode(all []*scenes.Definition, data []byte) (d Demonstration, err error) {
	if !bytes.HasPrefix(data, []byte(magic)) {
		recording, err := scenes.DecodeRecording(data)
		if err != nil {
			return nil, fmt.Errorf("%w (demonstrations come from play --record or train demo; ML-Agents' own .demo files are not read)", err)
		}
		return FromReplay(all, recording)
	}
	body, ok := bytes.CutPrefix(data, []byte(header))
	if !ok {
		return nil, errors.New("the demonstration has a format version that this program does not read: upgrade Gymkhana")
	}
	body, err = unpack(body)
	if err == nil {
		err = gob.NewDecoder(bytes.NewReader(body)).Decode(&d)
	}
	if err == nil {
		err = d.check()
	}
	if err != nil {
		return nil, fmt.Errorf("the demonstration is damaged: %w", err)
	}
	return d, nil
}

func unpack(packed []byte) ([]byte, error) {
	const limit = 2 * MaxBytes // a gob spends up to six bytes on a float32
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(io.LimitReader(reader, limit+1))
	if len(body) > limit {
		return nil, ErrTooLarge
	}
	return body, err
}
