package game_test

import (
	"github.com/gymkhana/gymkhana/game"
	"github.com/gymkhana/gymkhana/scenes/arena"
	"github.com/gymkhana/gymkhana/scenes/cartpole"
)

// The whole main function of a game with two scenes.
func ExampleMain() {
	game.Main(arena.Flag, cartpole.Definition)
}
