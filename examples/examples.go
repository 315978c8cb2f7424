// Package examples lists six games that are written as yours would be, with the public API alone.
package examples

import (
	"github.com/gymkhana/gymkhana/examples/football"
	"github.com/gymkhana/gymkhana/examples/fourinarow"
	"github.com/gymkhana/gymkhana/examples/platformer"
	"github.com/gymkhana/gymkhana/examples/racer"
	"github.com/gymkhana/gymkhana/examples/tag"
	"github.com/gymkhana/gymkhana/examples/walker"
	"github.com/gymkhana/gymkhana/scenes"
)

// All is every example.
var All = []*scenes.Definition{racer.Definition, football.Definition, fourinarow.Definition, tag.Definition, platformer.Definition, walker.Definition}
