package scenetest

import (
	"fmt"
	"math"

	"github.com/gymkhana/gymkhana/sensors"
)

const fixSize = "A sensor always gives the same count of numbers. Declare the most that it needs and set dst[i], without append. For a list that varies, use sensors.Entities."

// spareRoom follows a watched sensor's numbers, so that an append shows.
const spareRoom = 1 << 10

// watched stands between a sensor and its seat.
type watched struct {
	sensors.Sensor
	table *table
	name  string
	size  int
	room  []float32
}

func watch(t *table, s sensors.Sensor, agent string) *watched {
	if old, ok := s.(*watched); ok { // agents may share a sensor
		s = old.Sensor
	}
	spec := s.Spec()
	return &watched{s, t, fmt.Sprintf("sensor %q of %s", spec.Name, agent), spec.Size(), make([]float32, spec.Size()+spareRoom)}
}

func (w *watched) Reset() {
	if r, ok := w.Sensor.(sensors.Resetter); ok {
		r.Reset()
	}
}

func (w *watched) Observe(dst []float32) {
	const untouched = math.MaxFloat32
	clear(w.room[:w.size])
	w.room[w.size] = untouched
	w.table.sensing = w
	w.Sensor.Observe(w.room[:w.size])
	w.table.sensing = nil
	if w.room[w.size] != untouched {
		w.table.fail(fmt.Errorf("%s wrote past its %d numbers", w.name, w.size), fixSize)
	}
	copy(dst, w.room)
	if w.table.steps > w.table.limit {
		return
	}
	var hash uint64
	for _, x := range dst {
		hash = (hash ^ uint64(math.Float32bits(x)) + 1) * 0x100000001b3
	}
	w.table.note(w.name, hash)
}

// checkSpecs looks for a sensor that declares another size than it did in New.
func (t *table) checkSpecs() {
	for _, s := range t.seats {
		for _, sensor := range s.Sensors {
			w := sensor.(*watched)
			if s.Deciding() && w.Spec().Size() != w.size {
				t.fail(fmt.Errorf("%s changed its size from %d to %d", w.name, w.size, w.Spec().Size()), fixSize)
			}
		}
	}
}
