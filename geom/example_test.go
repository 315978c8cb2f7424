package geom_test

import (
	"fmt"

	"github.com/gymkhana/gymkhana/geom"
)

func Example() {
	random := geom.Rand(1)
	step := geom.Heading(random.Range(0, 360) * geom.Degree).Scale(2)
	fmt.Printf("%.1f\n", step.Len())
	// Output: 2.0
}
