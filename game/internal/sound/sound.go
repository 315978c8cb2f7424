// Package sound turns a scene's events and music into samples: from the scene's own files, or synthesised.
package sound

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/hajimehoshi/ebiten/v2/audio"
	"github.com/hajimehoshi/ebiten/v2/audio/mp3"
	"github.com/hajimehoshi/ebiten/v2/audio/vorbis"
	"github.com/hajimehoshi/ebiten/v2/audio/wav"
)

// All samples are little-endian int16, at this rate a second and in this many channels.
const (
	Rate     = 44100
	Channels = 2
)

var extensions = []string{".wav", ".ogg", ".mp3"}

// IsFile reports whether an event is named for a sound file.
func IsFile(event string) bool { return slices.Contains(extensions, strings.ToLower(path.Ext(event))) }

// Effect returns the sound of an event: the file that it names, or else the
// file sounds/EVENT.wav, .ogg or .mp3, or else a tune. files may be nil.
func Effect(files fs.FS, event string) ([]byte, error) {
	if IsFile(event) {
		return decodeAll(files, event)
	}
	for _, extension := range extensions {
		samples, err := decodeAll(files, "sounds/"+event+extension)
		if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrInvalid) {
			return samples, err
		}
	}
	return synthesize(event), nil
}

// Music returns a file's samples in an endless loop. They are decoded as they are read.
func Music(files fs.FS, name string) (io.Reader, error) {
	s, err := decode(files, name)
	if err != nil {
		return nil, err
	}
	return audio.NewInfiniteLoop(s, s.Length()), nil
}

type stream interface {
	io.ReadSeeker
	Length() int64
}

func decodeAll(files fs.FS, name string) ([]byte, error) {
	s, err := decode(files, name)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(s)
}

func decode(files fs.FS, name string) (s stream, err error) {
	if files == nil {
		return nil, fmt.Errorf("sound %s: the scene has no Definition.Files: %w", name, fs.ErrNotExist)
	}
	data, err := fs.ReadFile(files, name)
	if err != nil {
		return nil, fmt.Errorf("sound %s is not in the scene's Definition.Files: %w", name, err)
	}
	file := bytes.NewReader(data)
	switch strings.ToLower(path.Ext(name)) {
	case ".wav":
		s, err = wav.DecodeWithSampleRate(Rate, file)
	case ".ogg":
		s, err = vorbis.DecodeWithSampleRate(Rate, file)
	case ".mp3":
		s, err = mp3.DecodeWithSampleRate(Rate, file)
	default:
		err = errors.New("its name must end in " + strings.Join(extensions, ", "))
	}
	if err == nil && s.Length() <= 0 {
		err = errors.New("it is empty")
	}
	if err != nil {
		return nil, fmt.Errorf("sound %s: %w", name, err)
	}
	return s, nil
}
