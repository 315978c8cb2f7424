package physics

import (
	"fmt"
	"math"

	"github.com/gymkhana/gymkhana/geom"
)

const (
	tiny = 1e-9 // a length or a sine that only rounding can have made
	skin = 1e-6 // a length well clear of rounding, and still too small to see
)

func square(v geom.Vec) float64 { return v.Dot(v) }

// clamp compares, since the built-in min and max spend time on NaN and the sign of zero.
func clamp(x, low, high float64) float64 {
	if x < low {
		return low
	}
	if x > high {
		return high
	}
	return x
}

func positive(x float64) float64 {
	if x <= 0 {
		return 0
	}
	return x
}

func requirePositive(name string, x float64) {
	if !(x > 0 && x <= math.MaxFloat64) {
		refuse(name, x, "finite and above 0")
	}
}

func requireSize(name string, x float64) {
	if !(x >= 0 && x <= math.MaxFloat64) {
		refuse(name, x, "finite and 0 or more")
	}
}

func requireFinite(name string, v geom.Vec) {
	if math.IsNaN(v.Scale(0).Dot(v)) {
		refuse(name, v, "finite")
	}
}

func requireFiniteNumber(name string, x float64) {
	if math.IsNaN(x * 0) {
		refuse(name, x, "finite")
	}
}

func requireRange(name string, least, most float64) {
	if !(least <= most) {
		panic(fmt.Sprintf("physics: %s are %v and %v; the least must come first", name, least, most))
	}
}

func refuse(name string, value any, want string) {
	panic(fmt.Sprintf("physics: %s is %v; it must be %s", name, value, want))
}
