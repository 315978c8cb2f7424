package physics_test

import (
	"fmt"

	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/physics"
)

func Example() {
	space := physics.NewSpace()
	space.Gravity = geom.V(0, -10)
	space.Ground.AddSegment(geom.V(-5, 0), geom.V(5, 0), 0).Tag = "floor"

	ball := space.AddBody(1, physics.CircleMoment(1, 0.5))
	ball.AddCircle(0.5, geom.Vec{}).Tag = "ball"
	ball.SetPosition(geom.V(0, 3))

	space.OnBegin = func(c *physics.Contact) { fmt.Println(c.B.Tag, "meets", c.A.Tag) }
	for range 100 {
		space.Step(0.02)
	}

	hit := space.Cast(physics.Ray{From: geom.V(0, 5), Direction: geom.V(0, -1), Length: 10})
	fmt.Printf("the top of the %s is at height %.1f\n", hit.Shape.Tag, hit.Point.Y)
	// Output:
	// ball meets floor
	// the top of the ball is at height 1.0
}
