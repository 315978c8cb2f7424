// Package game lets people play scenes against their models and scripts, in a
// window or a web page. This is a whole program, with a menu, replays and "Watch it learn":
//
//	package main
//
//	import (
//		"github.com/gymkhana/gymkhana/game"
//		"github.com/gymkhana/gymkhana/scenes/pong"
//	)
//
//	func main() { game.Main(pong.Pong) }
//
// [Options] ships it under a name and an icon of its own. A [Match] plays a
// scene inside another Ebitengine game.
package game

import (
	"github.com/gymkhana/gymkhana/game/internal/ui"
	"github.com/gymkhana/gymkhana/scenes"
)

// Options says how a game presents itself. The zero value works.
type Options struct {
	// Title heads the window, the menu and the page; the first scene's title if empty.
	Title string
	// Tagline is a line under the title; the About of a game's only scene if empty.
	Tagline string
	// Icon is a square PNG file for the window, the menu and the page. It may be nil.
	Icon []byte
	// SkipMenu opens straight into the first scene, with no menu, toolbar or panel.
	// Esc pauses, and a scenes.Scorer gets a line for its score.
	SkipMenu bool
}

// Main runs the command play for the given scenes, and exits. Call it on the
// main goroutine. In a browser it runs the page that play web made.
func Main(all ...*scenes.Definition) { Options{}.Main(all...) }

// Main is the function [Main] with options.
func (o Options) Main(all ...*scenes.Definition) {
	run(ui.Game{Scenes: all, Title: o.Title, Tagline: o.Tagline, SkipMenu: o.SkipMenu}.Complete(o.Icon))
}
