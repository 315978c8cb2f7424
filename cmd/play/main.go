// Command play is the game: play the built-in scenes against their models, in a window or a browser.
package main

import (
	"github.com/gymkhana/gymkhana/game"
	"github.com/gymkhana/gymkhana/scenes/builtin"
)

func main() { game.Main(builtin.All...) }
