package window

import (
	"bytes"
	"io"
	"io/fs"
	"time"

	"github.com/ebitengine/oto/v3"

	"github.com/gymkhana/gymkhana/game/internal/sound"
	"github.com/gymkhana/gymkhana/scenes"
)

const (
	// mostSounds bounds the voices of a scene that makes up event names as it goes.
	mostSounds  = 256
	musicVolume = 0.5 // so that effects are heard over it
)

// speaker plays sounds, or nothing where there is no device. It uses Oto
// directly, because Ebitengine's audio context ends the game on such a machine.
type speaker struct {
	name     string
	requests chan func() // run one by one, off the frame's goroutine
	// errors brings what is wrong with a scene's files, once for each and with or without a device.
	errors chan error
	wanted *scenes.Definition // whose music was last asked for

	opened bool
	device *oto.Context // nil if there is none
	voices map[voice]*oto.Player
	music  *oto.Player
}

// voice names a sound that has been loaded.
type voice struct {
	scene, name string
	music       bool
}

func newSpeaker(name string) *speaker {
	s := &speaker{name: name, requests: make(chan func(), 16), errors: make(chan error, 1), voices: map[voice]*oto.Player{}}
	go func() {
		for request := range s.requests {
			request()
		}
	}()
	return s
}

// request never waits, and reports whether there was room.
func (s *speaker) request(do func()) bool {
	select {
	case s.requests <- do:
		return true
	default:
		return false
	}
}

// play plays an event of a scene, which may be nil.
func (s *speaker) play(scene *scenes.Definition, event string) {
	var files fs.FS
	key, asked := voice{name: event}, time.Now()
	if scene != nil {
		files, key.scene = scene.Files, scene.Name
	}
	s.request(func() {
		player := s.load(key, func() (io.Reader, error) {
			samples, err := sound.Effect(files, event)
			return bytes.NewReader(samples), err
		})
		if player != nil && time.Since(asked) < time.Second/2 { // a sound that comes late only confuses
			player.Seek(0, io.SeekStart) //nolint:errcheck // a bytes.Reader can always rewind
			player.Play()
		}
	})
}

// setMusic goes on with a scene's music, or pauses it for nil.
func (s *speaker) setMusic(scene *scenes.Definition) {
	if scene != s.wanted && s.request(func() { s.changeMusic(scene) }) {
		s.wanted = scene
	}
}

func (s *speaker) changeMusic(scene *scenes.Definition) {
	if s.music != nil {
		s.music.Pause()
	}
	if scene == nil {
		return
	}
	name := scene.Guide.Music
	s.music = s.load(voice{scene.Name, name, true}, func() (io.Reader, error) { return sound.Music(scene.Files, name) })
	if s.music != nil {
		s.music.SetVolume(musicVolume)
		s.music.Play()
	}
}

// load returns a sound's player, or nil if it cannot be played.
func (s *speaker) load(key voice, decode func() (io.Reader, error)) *oto.Player {
	if player, ok := s.voices[key]; ok || len(s.voices) >= mostSounds {
		return player
	}
	s.voices[key] = nil
	samples, err := decode()
	if err != nil {
		s.errors <- err
	} else if s.open() {
		s.voices[key] = s.device.NewPlayer(samples)
	}
	return s.voices[key]
}

// open reports whether there is a device. In a browser it waits until someone has pressed something.
func (s *speaker) open() bool {
	if !s.opened {
		s.opened = true
		options := oto.NewContextOptions{SampleRate: sound.Rate, ChannelCount: sound.Channels, Format: oto.FormatSignedInt16LE, ApplicationName: s.name}
		if device, ready, err := oto.NewContext(&options); err == nil {
			<-ready
			s.device = device
		}
	}
	return s.device != nil && s.device.Err() == nil
}
