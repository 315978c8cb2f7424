package racer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/geom"
)

var (
	palette = map[rune]canvas.Color{'.': 0x2c7a54, ',': 0x348a60, 'o': canvas.Ink, 'r': canvas.Orange, 'w': canvas.White, 'b': canvas.Navy}
	car     = canvas.PixelArt(palette,
		" ooo    oo  ",
		"wrrrrrrrrrrw",
		"wrrbwwbbrrrr",
		"wrrbwwbbrrrr",
		"wrrrrrrrrrrw",
		" ooo    oo  ",
	)
	grass = map[rune]*canvas.Sprite{
		'a': canvas.PixelArt(palette, "......", ".,....", "......", "....,.", "......", "..,..."),
		'b': canvas.PixelArt(palette, "....,.", "......", "......", ",.....", "...,..", "......"),
	}
	field = slices.Repeat([]string{strings.Repeat("aabab", 3), strings.Repeat("babba", 3)}, 5)
)

func (r *race) Draw(c *canvas.Canvas, between float64) {
	view := geom.R(-36, -25, 36, 23)
	c.Camera(view)
	c.Tiles(view, grass, field...)
	for i := 0.0; i < pieces; i++ {
		c.Line(road(i/pieces, 0), road((i+1)/pieces, 0), roadWidth, canvas.Slate)
	}
	for i := 0.0; i < pieces; i++ {
		kerb := canvas.Red
		if int(i)%2 == 1 {
			kerb = canvas.White
		}
		for _, side := range [...]float64{-roadWidth / 2, roadWidth / 2} {
			c.Line(road(i/pieces, side), road((i+1)/pieces, side), 0.4, kerb)
		}
		c.Line(road(i/pieces, 0), road((i+0.4)/pieces, 0), 0.15, canvas.Steel)
	}
	at, angle := r.car.Between(between)
	c.Sprite(car, at, geom.V(2.2, 1.1), angle)
	c.Text(fmt.Sprintf("%.2f laps", r.laps.Of(0)), geom.Vec{}, 3, canvas.White)
}
