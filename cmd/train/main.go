// Command train trains, scores and exports the agents of the built-in scenes.
package main

import (
	"github.com/gymkhana/gymkhana/scenes/builtin"
	"github.com/gymkhana/gymkhana/trainer/cli"
)

func main() { cli.Main(builtin.All...) }
