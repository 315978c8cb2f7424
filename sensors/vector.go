package sensors

// Vector returns a sensor of size numbers, which observe writes.
func Vector(name string, size int, observe func(dst []float32)) Sensor {
	return &vector{Spec{Name: name, Shape: []int{size}}, observe}
}

// Values returns a sensor that reads the given variables as they are.
func Values(name string, variables ...*float64) Sensor {
	return Vector(name, len(variables), func(dst []float32) {
		for i, v := range variables {
			dst[i] = float32(*v)
		}
	})
}

// Bit returns 1 for true and 0 for false.
func Bit(b bool) float32 {
	if b {
		return 1
	}
	return 0
}

type vector struct {
	spec    Spec
	observe func(dst []float32)
}

func (v *vector) Spec() Spec            { return v.spec }
func (v *vector) Observe(dst []float32) { v.observe(dst) }
