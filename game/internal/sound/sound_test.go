package sound

import (
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"
)

func ExampleSynthesize() {
	fmt.Println(float64(len(Synthesize("go")))/4/Rate, "seconds")
	// Output: 0.45 seconds
}

func TestSoundsAreAudibleAndNeitherClipNorClick(t *testing.T) {
	for _, event := range append(slices.Collect(maps.Keys(tunes)), "a user's own") {
		data := Synthesize(event)
		samples := make([]float32, len(data)/4)
		if _, err := binary.Decode(data, binary.LittleEndian, samples); err != nil {
			t.Fatal(err)
		}
		peak := max(slices.Max(samples), -slices.Min(samples))
		if peak < 0.05 || peak > 0.6 || samples[0] != 0 || math.Abs(float64(samples[len(samples)-1])) > 1e-3 {
			t.Errorf("%s peaks at %g and ends on %g", event, peak, samples[len(samples)-1])
		}
	}
}
