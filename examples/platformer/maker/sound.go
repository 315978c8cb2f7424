package main

import (
	"encoding/binary"
	"math"
	"strconv"
	"strings"

	"github.com/gymkhana/gymkhana/geom"
)

const sampleRate = 11025

// wav returns a file of one channel and 8 bits.
func wav(samples []float64) []byte {
	file := binary.LittleEndian.AppendUint32([]byte("RIFF"), uint32(36+len(samples)))
	file = append(file, "WAVEfmt "...)
	const formatSize, plainMono, oneByteOfEightBits = 16, 1 | 1<<16, 1 | 8<<16
	for _, field := range []uint32{formatSize, plainMono, sampleRate, sampleRate, oneByteOfEightBits} {
		file = binary.LittleEndian.AppendUint32(file, field)
	}
	file = binary.LittleEndian.AppendUint32(append(file, "data"...), uint32(len(samples)))
	for _, sample := range samples {
		file = append(file, byte(128+math.Round(127*min(max(sample, -1), 1))))
	}
	return file
}

// silence has an even length, as the parts of a WAV file must.
func silence(seconds float64) []float64 { return make([]float64, int(seconds*sampleRate)&^1) }

// addTone mixes in a note that fades out, and glides from one pitch to another. Pitches are semitones from middle C.
func addTone(samples []float64, start, seconds, from, to, volume float64) {
	part := samples[int(start*sampleRate):]
	part = part[:min(int(seconds*sampleRate), len(part))]
	phase := 0.0
	for i := range part {
		done := float64(i) / float64(len(part))
		phase += 2 * math.Pi * 261.63 * geom.Pow(2, (from+(to-from)*done)/12) / sampleRate
		part[i] += volume * min(float64(i)/40, 1) * (1 - done) * (geom.Sin(phase) + geom.Sin(3*phase)/4)
	}
}

func jumpSound() []float64 {
	samples := silence(0.14)
	addTone(samples, 0, 0.14, 0, 12, 0.3)
	return samples
}

func coinSound() []float64 {
	samples := silence(0.25)
	addTone(samples, 0, 0.07, 19, 19, 0.35)
	addTone(samples, 0.05, 0.2, 26, 26, 0.35)
	return samples
}

// music is eight bars of eight quavers, where a dot is a rest, over a bass that walks on each bar's chord.
func music() []float64 {
	const quaver = 0.21
	const melody = `7 . 12 14 16 . 14 12   9 . 12 . 16 14 12 .   17 . 16 14 12 . 9 12   14 . . 11 7 . . .
		7 . 12 14 16 . 19 16   21 . 19 16 12 . 16 .   17 16 14 . 19 17 14 11   12 . 7 . 12 . . .`
	samples := silence(64 * quaver)
	for i, note := range strings.Fields(melody) {
		if pitch, err := strconv.ParseFloat(note, 64); err == nil {
			addTone(samples, float64(i)*quaver, 1.6*quaver, pitch, pitch, 0.3)
		}
	}
	for bar, root := range []float64{-12, -15, -19, -17, -12, -15, -17, -12} {
		for beat, above := range []float64{0, 7, 12, 7} {
			addTone(samples, float64(8*bar+2*beat)*quaver, 1.8*quaver, root+above, root+above, 0.28)
		}
	}
	return samples
}
