package frozenlake_test

import (
	"fmt"
	"log"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/scenes/frozenlake"
)

// On firm ice, six moves reach the goal.
func Example() {
	const down, right = 1, 2
	path := []float32{down, down, right, down, right, right}
	walker := agents.Player{Control: func(d agents.Decision) {
		d.Action[0] = path[0]
		path = path[1:]
	}}
	firm := frozenlake.Small.With(map[string]float64{"slippery": 0})
	match, err := scenes.NewMatch(firm, 1, walker)
	if err != nil {
		log.Fatal(err)
	}
	for !match.World.Ended() {
		if err := match.Tick(); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(match.World.Ticks(), "moves, reward", match.World.TeamReturn(0))
	// Output: 6 moves, reward 1
}
