package sensors_test

import (
	"fmt"

	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/physics"
	"github.com/gymkhana/gymkhana/sensors"
)

func Example() {
	space := physics.NewSpace()
	space.Ground.AddSegment(geom.V(5, -1), geom.V(5, 1), 0).Tag = "wall"
	rays := &sensors.Rays{Body: space.AddKinematicBody(), Tags: []string{"wall"}, Length: 10}

	observation := make([]float32, rays.Spec().Size())
	rays.Observe(observation)
	fmt.Println(observation)
	// Output: [1 0 0.5]
}
