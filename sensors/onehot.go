package sensors

// OneHotDetail is the Detail of a OneHot sensor's Spec.
const OneHotDetail = "one-hot"

// OneHot returns a sensor for a game with a finite number of states: of its
// size numbers, the one at *state is 1. The tabular learners need such a sensor.
func OneHot(name string, size int, state *int) Sensor {
	return &vector{Spec{Name: name, Shape: []int{size}, Detail: OneHotDetail}, func(dst []float32) { dst[*state] = 1 }}
}
