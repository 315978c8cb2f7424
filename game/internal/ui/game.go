package ui

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/png"

	"github.com/gymkhana/gymkhana/game/internal/match"
	"github.com/gymkhana/gymkhana/scenes"
)

// Game is what an author ships: scenes under a name.
type Game struct {
	Scenes         []*scenes.Definition
	Title, Tagline string
	// Icon may be nil.
	Icon image.Image
	// SkipMenu opens straight into play, and leaves out the panels and the toolbar.
	SkipMenu bool
}

// Complete fills in what the author left out from the first scene, and decodes the icon's PNG file if there is one.
func (g Game) Complete(icon []byte) (_ Game, err error) {
	if len(g.Scenes) == 0 {
		return g, errors.New("the game has no scene: give game.Main one")
	}
	g.Title = cmp.Or(g.Title, match.Title(g.Scenes[0]))
	if len(g.Scenes) == 1 {
		g.Tagline = cmp.Or(g.Tagline, g.Scenes[0].About)
	}
	if icon == nil {
		return g, nil
	}
	g.Icon, err = png.Decode(bytes.NewReader(icon))
	if err != nil {
		return g, fmt.Errorf("the game's Icon must be a PNG file: %w", err)
	}
	return g, nil
}
