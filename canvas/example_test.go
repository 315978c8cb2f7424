package canvas_test

import (
	"fmt"
	"image"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/geom"
)

func Example() {
	var c canvas.Canvas
	c.Begin(4, 2)
	c.Camera(geom.R(0, 0, 40, 20))
	c.Clear(canvas.Black)
	c.Rect(geom.R(0, 0, 15, 10), canvas.White)

	picture := image.NewGray(image.Rect(0, 0, 4, 2))
	c.PaintGray(picture)
	fmt.Printf("%d %d\n", picture.Pix[:4], picture.Pix[4:])
	// Output: [0 0 0 0] [255 128 0 0]
}
