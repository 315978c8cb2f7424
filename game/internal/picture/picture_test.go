package picture_test

import (
	"bytes"
	"fmt"
	"image/gif"

	"github.com/gymkhana/gymkhana/game/internal/match"
	"github.com/gymkhana/gymkhana/game/internal/picture"
	"github.com/gymkhana/gymkhana/scenes/arena"
)

func ExampleGIF() {
	setup, _ := match.Cast(match.Own, arena.Flag, []string{"chaser", "random"}, nil)
	m, _ := match.New(setup)
	var file bytes.Buffer
	if err := picture.GIF(&file, m, picture.Options{Width: 200, Seconds: 0.2, Speed: 1}); err != nil {
		panic(err)
	}
	animation, _ := gif.DecodeAll(&file)
	fmt.Println(len(animation.Image), "frames of", animation.Config.Width, "x", animation.Config.Height)
	// Output: 5 frames of 200 x 125
}
