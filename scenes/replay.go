package scenes

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/internal/textfile"
)

const (
	replayFormat  = "gymkhana-replay"
	replayVersion = 1
	// MaxReplayBytes is the size of the largest replay file that is read.
	MaxReplayBytes = 64 << 20
)

// Recording is what a replay file holds: one round, and the scene that it was played in.
type Recording struct {
	Scene string `json:"scene"`
	// Level is the text of the user's own level, if there was one.
	Level string `json:"level,omitempty"`
	// Fixed holds the scene's fixed parameters.
	Fixed map[string]float64 `json:"fixed,omitempty"`
	// Players names who filled each seat.
	Players []string `json:"players"`
	Log     env.Log  `json:"log"`
	// Hash is the world's where the log ends.
	Hash uint64 `json:"hash,string"`
}

type replayFile struct {
	Format   string `json:"format"`
	Version  int    `json:"version"`
	Checksum uint32 `json:"crc32"`
	*Recording
}

// Recording returns the round so far. Like Log, it shares the world's memory.
func (w *World) Recording(players []string) *Recording {
	d := w.definition
	return &Recording{d.Name, d.Level, d.FixedParams(), players, w.log, w.Hash()}
}

// Encode returns the replay file, which is JSON.
func (r *Recording) Encode() []byte {
	text, _ := json.Marshal(replayFile{replayFormat, replayVersion, r.checksum(), r}) // parameters are finite, so it encodes
	return append(text, '\n')
}

func (r *Recording) checksum() uint32 {
	text, _ := json.Marshal(r)
	return crc32.ChecksumIEEE(text)
}

// matches reports whether r has that checksum. Version 1 took it over a level's
// bytes, and then stored U+FFFD for each that was not UTF-8.
func (r *Recording) matches(checksum uint32) bool {
	asSummed := *r
	asSummed.Level = strings.ReplaceAll(r.Level, "\ufffd", "\xff")
	return r.checksum() == checksum || asSummed.checksum() == checksum
}

// DecodeRecording reads the bytes of a replay file, and checks that they are undamaged.
func DecodeRecording(data []byte) (*Recording, error) {
	if len(data) > MaxReplayBytes {
		return nil, fmt.Errorf("a replay has at most %d MB", MaxReplayBytes>>20)
	}
	file := replayFile{Recording: &Recording{}}
	err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &file)
	switch {
	case file.Format == replayFormat && file.Version != replayVersion:
		return nil, fmt.Errorf("the replay has format version %d, and this program reads %d: upgrade Gymkhana", file.Version, replayVersion)
	case err != nil:
		return nil, fmt.Errorf("this is not a replay, or it is damaged: %w", err)
	case file.Format != replayFormat:
		return nil, errors.New("this JSON file is not a Gymkhana replay")
	case !file.matches(file.Checksum):
		return nil, errors.New("the replay is damaged: its checksum does not match")
	}
	file.Level = textfile.Stored(file.Level)
	return file.Recording, nil
}

// Definition returns the recording's scene, with its level and fixed parameters.
func (r *Recording) Definition(all []*Definition) (*Definition, error) {
	d, err := Find(all, r.Scene)
	if err == nil && r.Level != "" {
		d, err = d.WithLevel("the level in the replay", []byte(r.Level))
	}
	if err != nil {
		return nil, err
	}
	return d.With(r.Fixed), nil
}
