package game

import (
	"github.com/gymkhana/gymkhana/game/internal/page"
	"github.com/gymkhana/gymkhana/game/internal/ui"
)

func run(game ui.Game, err error) {
	if err == nil {
		err = page.Run(game)
	}
	if err != nil {
		page.Fail(err)
	}
}
