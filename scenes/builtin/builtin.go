// Package builtin lists the scenes that ship with Gymkhana.
//
//	func main() { cli.Main(builtin.All...) }
package builtin

import (
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/scenes/arena"
	"github.com/gymkhana/gymkhana/scenes/cartpole"
	"github.com/gymkhana/gymkhana/scenes/frozenlake"
	"github.com/gymkhana/gymkhana/scenes/kaz"
	"github.com/gymkhana/gymkhana/scenes/pong"
)

// All is every built-in scene, in the order of the menu.
var All = []*scenes.Definition{
	arena.Flag, arena.Solo, arena.Void, arena.Walls, arena.Button,
	kaz.Classic, kaz.Rays,
	pong.Pong, pong.Pixels, pong.Versus,
	cartpole.Definition, cartpole.Rigid,
	frozenlake.Small, frozenlake.Large,
}
