package sound

import (
	"encoding/binary"
	"hash/crc32"
	"math"
)

// note is a plucked tone. Pitches are in semitones from A4, and times in seconds.
type note struct{ start, length, pitch, slide, loudness float64 }

// run returns notes that follow each other.
func run(every, length float64, pitches ...float64) (notes []note) {
	for i, pitch := range pitches {
		notes = append(notes, note{every * float64(i), length, pitch, 0, 0.2})
	}
	return notes
}

var tunes = map[string][]note{
	"click":   {{0, 0.06, 10, 2, 0.15}},
	"count":   {{0, 0.18, 3, 0, 0.2}},
	"go":      {{0, 0.45, 15, 0, 0.2}},
	"result":  run(0.11, 0.55, 3, 7, 10, 15, 19),
	"lost":    run(0.2, 0.6, 3, -1, -4, -9),
	"hit":     {{0, 0.12, -14, -10, 0.4}},
	"bounce":  {{0, 0.08, -5, -1, 0.25}},
	"shoot":   {{0, 0.09, 14, -14, 0.08}},
	"swing":   {{0, 0.12, -10, 9, 0.08}},
	"score":   run(0.08, 0.3, 3, 10),
	"escape":  run(0.16, 0.45, -2, -5, -9),
	"kill":    {{0, 0.16, -4, -14, 0.25}, {0.05, 0.16, 15, 0, 0.12}},
	"capture": run(0.07, 0.25, 7, 14),
	"point":   run(0.08, 0.35, 3, 10, 15),
	"button":  {{0, 0.45, -9, 24, 0.25}},
	"fall":    {{0, 0.65, 12, -30, 0.25}},
}

// synthesize returns the tune of an event. One that has none gets a blip whose pitch follows from its name.
func synthesize(event string) []byte {
	notes := tunes[event]
	if notes == nil {
		scale := [...]float64{-2, 0, 3, 5, 7, 10, 12}
		notes = []note{{0, 0.1, scale[crc32.ChecksumIEEE([]byte(event))%uint32(len(scale))], 0, 0.15}}
	}
	var samples []float32
	for _, n := range notes {
		first, count, phase := int(n.start*Rate), int(n.length*Rate), 0.0
		samples = append(samples, make([]float32, max(first+count-len(samples), 0))...)
		for i := range count {
			done := float64(i) / float64(count)
			phase += 2 * math.Pi * 440 * math.Exp2((n.pitch+n.slide*done)/12) / Rate
			// A swell of 3 ms and a decay to nothing keep the ends from clicking.
			envelope := min(float64(i)/(0.003*Rate), 1) * (1 - done) * (1 - done)
			samples[first+i] += float32(n.loudness * envelope * math.Sin(phase+(1-done)*math.Sin(2*phase)))
		}
	}
	var data []byte
	for _, sample := range samples {
		for range Channels {
			data = binary.LittleEndian.AppendUint16(data, uint16(int16(sample*math.MaxInt16)))
		}
	}
	return data
}
