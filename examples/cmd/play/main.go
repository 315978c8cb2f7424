// Command play shows the examples in a window, or makes a web site of them.
package main

import (
	"github.com/gymkhana/gymkhana/examples"
	"github.com/gymkhana/gymkhana/game"
)

func main() { game.Main(examples.All...) }
