// Package sensors turns the state of a game into the numbers that an agent observes.
// This casts one ray at a wall that is 5 away:
//
//	space := physics.NewSpace()
//	space.Ground.AddSegment(geom.V(5, -1), geom.V(5, 1), 0).Tag = "wall"
//	rays := &sensors.Rays{Body: space.AddKinematicBody(), Tags: []string{"wall"}, Length: 10}
//
//	observation := make([]float32, rays.Spec().Size())
//	rays.Observe(observation)
//	fmt.Println(observation) // [1 0 0.5]: a wall, no miss, half of the length
//
// A scene only hands its sensors to World.AddAgent, which calls Observe.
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
	Kind   Kind   `json:"kind,omitempty"`
	// Frames is how many equal parts an Image has, oldest first, and at least 1.
	// An episode starts with all alike, and each observation drops the oldest and adds one.
	Frames int `json:"frames,omitempty"`
	// Rows says what the rows of an EntityList are.
	Rows Rows `json:"rows,omitzero"`
}

// Kind says how a sensor's output is stored, and how a network reads it.
type Kind string

// The kinds of output.
const (
	// Numbers go into the network as they are.
	Numbers Kind = ""
	// Image has the Shape [channels, height, width], with stacked frames counted
	// among the channels. Each value is a byte over 255: see Pack and Unpack.
	Image Kind = "image"
	// EntityList has the Shape [rows, columns]. A row of zeros is absent.
	EntityList Kind = "entities"
)

// Size returns how many numbers the sensor writes.
func (s Spec) Size() int {
	size := 1
	for _, n := range s.Shape {
		size *= n
	}
	return size
}

// String gives the name, shape, kind and detail, for messages.
func (s Spec) String() string {
	text := fmt.Sprintf("%s %v", s.Name, s.Shape)
	if s.Kind != Numbers {
		text += " as " + string(s.Kind)
	}
	if s.Detail != "" {
		text += " (" + s.Detail + ")"
	}
	return text
}
