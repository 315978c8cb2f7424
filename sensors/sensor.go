// Package sensors turns the state of a game into the numbers that an agent observes.
//
// An agent's observation is the output of its sensors, one after the other, in
// the order in which they were given. Values of about -1 to 1 learn best.
package sensors

import "fmt"

// Sensor is one part of an agent's observation.
type Sensor interface {
	// Spec describes the output. It must never change.
	Spec() Spec
	// Observe writes the output into dst, which has Spec().Size() zeros. It is
	// called once for each decision, and once more when an episode ends.
	Observe(dst []float32)
}

// Resetter is a Sensor that remembers earlier observations.
type Resetter interface {
	// Reset is called at the start of each of the agent's episodes.
	Reset()
}

// Spec describes a sensor's output. A model stores the Specs that it was
// trained on, and plays only where they are the same.
type Spec struct {
	Name  string `json:"name"`
	Shape []int  `json:"shape"`
	// Detail holds the settings that change what the numbers mean, but not their count.
	Detail string `json:"detail,omitempty"`
}

// Size returns how many numbers the sensor writes.
func (s Spec) Size() int {
	size := 1
	for _, n := range s.Shape {
		size *= n
	}
	return size
}

// String gives the name, shape and detail, for messages.
func (s Spec) String() string {
	if s.Detail == "" {
		return fmt.Sprintf("%s %v", s.Name, s.Shape)
	}
	return fmt.Sprintf("%s %v (%s)", s.Name, s.Shape, s.Detail)
}
