package sound

import (
	"encoding/binary"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func samplesOf(t *testing.T, data []byte) []int16 {
	samples := make([]int16, len(data)/2)
	if _, err := binary.Decode(data, binary.LittleEndian, samples); err != nil {
		t.Fatal(err)
	}
	return samples
}

func TestTunesAreAudibleAndNeitherClipNorClick(t *testing.T) {
	for _, event := range append(slices.Collect(maps.Keys(tunes)), "a user's own") {
		data, err := Effect(nil, event)
		if err != nil {
			t.Fatal(err)
		}
		samples := samplesOf(t, data)
		peak := float64(max(slices.Max(samples), -slices.Min(samples))) / math.MaxInt16
		last := samples[len(samples)-1]
		if peak < 0.05 || peak > 0.6 || samples[0] != 0 || max(last, -last) > 32 {
			t.Errorf("%s peaks at %g and ends on %d", event, peak, last)
		}
	}
}

// steadyWAV is a tenth of a second at the level 10,000, in one channel and at half our rate.
func steadyWAV() []byte {
	const rate = Rate / 2
	body, _ := binary.Append(nil, binary.LittleEndian, slices.Repeat([]int16{10_000}, rate/10))
	file := []byte("RIFF")
	for _, field := range []any{
		uint32(36 + len(body)), []byte("WAVEfmt "), uint32(16), []uint16{1, 1}, []uint32{rate, 2 * rate}, []uint16{2, 16},
		[]byte("data"), uint32(len(body)), body,
	} {
		file, _ = binary.Append(file, binary.LittleEndian, field)
	}
	return file
}

var files = fstest.MapFS{
	"assets/Coin.WAV": {Data: steadyWAV()}, "sounds/hit.wav": {Data: steadyWAV()},
	"sounds/bad.ogg": {Data: []byte("junk")}, "bad.mp3": {Data: []byte("junk")},
}

func TestASceneBringsItsOwnSounds(t *testing.T) {
	for _, event := range []string{"assets/Coin.WAV", "hit"} {
		data, err := Effect(files, event)
		if err != nil {
			t.Fatal(err)
		}
		samples := samplesOf(t, data)
		if len(samples) != Channels*Rate/10 || math.Abs(float64(samples[len(samples)/2])-10_000) > 100 {
			t.Errorf("%s has %d samples, and %d in the middle", event, len(samples), samples[len(samples)/2])
		}
	}
	for event, want := range map[string]string{"assets/gone.wav": "not in the scene's Definition.Files", "bad": "sounds/bad.ogg", "bad.mp3": "bad.mp3"} {
		if _, err := Effect(files, event); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", event, err, want)
		}
	}
}

func TestMusicLoops(t *testing.T) {
	music, err := Music(files, "sounds/hit.wav")
	if err != nil {
		t.Fatal(err)
	}
	second := make([]byte, 2*Channels*Rate)
	if _, err := io.ReadFull(music, second); err != nil || samplesOf(t, second)[Channels*Rate*19/20] < 9900 {
		t.Errorf("the music has stopped within a second: %v", err)
	}
}
