// Command train trains a pilot for the game in package dodge.
package main

import (
	"github.com/gymkhana/gymkhana/examples/ebitengine/dodge"
	"github.com/gymkhana/gymkhana/trainer/cli"
)

func main() { cli.Main(dodge.Definition) }
