package frozenlake_test

import (
	"fmt"

	"github.com/gymkhana/gymkhana/internal/seats"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/scenes/frozenlake"
)

func Example() {
	w, err := scenes.NewWorld(frozenlake.Small.With(map[string]float64{"slippery": 0}))
	if err != nil {
		panic(err)
	}
	const down, right = 1, 2
	w.Reset(1)
	for _, action := range []float32{down, down, right, down, right, right} {
		seats.Of(w)[0].Act([]float32{action})
		w.Advance()
	}
	fmt.Println(w.Ended(), w.TeamReturn(0))
	// Output: true 1
}
