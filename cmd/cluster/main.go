// Command cluster runs studies of the built-in scenes on many machines.
package main

import (
	"github.com/gymkhana/gymkhana/scenes/builtin"
	"github.com/gymkhana/gymkhana/trainer/cluster"
)

func main() { cluster.Main(builtin.All...) }
