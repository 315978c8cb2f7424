package game_test

import (
	"fmt"
	"log"

	"github.com/gymkhana/gymkhana/game"
	"github.com/gymkhana/gymkhana/scenes/cartpole"
	"github.com/gymkhana/gymkhana/scenes/pong"
)

// The whole main function of a game with two scenes.
func ExampleMain() {
	game.Main(pong.Pong, cartpole.Definition)
}

// A game that opens straight into play, under its own name.
func ExampleOptions_Main() {
	game.Options{Title: "Table Tennis", SkipMenu: true}.Main(pong.Pong)
}

// A model plays a round. In a game, ebiten.RunGame(match) or your own Update makes these calls.
func ExampleMatch() {
	match, err := game.NewMatch(cartpole.Definition, "best")
	if err != nil {
		log.Fatal(err)
	}
	if err := match.Restart(1); err != nil {
		log.Fatal(err)
	}
	for !match.Over() {
		if err := match.Update(); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println("the pole stood for", match.World().Ticks(), "ticks")
	// Output: the pole stood for 500 ticks
}
