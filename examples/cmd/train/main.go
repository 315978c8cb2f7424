// Command train trains, scores and exports the agents of the examples.
package main

import (
	"github.com/gymkhana/gymkhana/examples"
	"github.com/gymkhana/gymkhana/trainer/cli"
)

func main() { cli.Main(examples.All...) }
