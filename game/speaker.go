package game

import (
	"bytes"
	"io"

	"github.com/ebitengine/oto/v3"

	"github.com/gymkhana/gymkhana/game/internal/sound"
)

// mostSounds bounds the voices of a scene that makes up event names as it goes.
const mostSounds = 64

// speaker plays sounds, or nothing where there is no device. It uses Oto
// directly, because Ebitengine's audio package ends the game on such a machine.
type speaker struct{ events chan string }

func newSpeaker() *speaker {
	s := &speaker{make(chan string, 8)}
	go s.run()
	return s
}

// play never waits.
func (s *speaker) play(event string) {
	select {
	case s.events <- event:
	default:
	}
}

func (s *speaker) run() {
	<-s.events // a browser allows sound only once someone has pressed something
	device, ready, err := oto.NewContext(&oto.NewContextOptions{SampleRate: sound.Rate, ChannelCount: 1, Format: oto.FormatFloat32LE, ApplicationName: "Gymkhana"})
	if err != nil {
		return
	}
	<-ready
	for len(s.events) > 0 {
		<-s.events // these are stale by now
	}
	voices := map[string]*oto.Player{}
	for event := range s.events {
		if device.Err() != nil {
			return
		}
		if voices[event] == nil && len(voices) < mostSounds {
			voices[event] = device.NewPlayer(bytes.NewReader(sound.Synthesize(event)))
		}
		if voice := voices[event]; voice != nil {
			voice.Seek(0, io.SeekStart) //nolint:errcheck // a bytes.Reader can always rewind
			voice.Play()
		}
	}
}
