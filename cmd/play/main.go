// Command play is the game: play the built-in scenes against their models, in a window or a browser.
package main

import (
	_ "embed"

	"github.com/gymkhana/gymkhana/game"
	"github.com/gymkhana/gymkhana/scenes/builtin"
)

//go:embed icon.png
var icon []byte

func main() {
	game.Options{
		Title:   "Gymkhana",
		Tagline: "Small games, played by agents that taught themselves. Can you beat them?",
		Icon:    icon,
	}.Main(builtin.All...)
}
