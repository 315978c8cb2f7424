package sensors

import (
	"cmp"
	"image"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/internal/kernel"
)

// Camera shows the agent a picture, painted on the CPU. Its output is an Image:
// a plane of brightness or one each of red, green and blue, top row first.
//
// Do not change the fields after handing the sensor to an agent.
type Camera struct {
	// Name is "camera" if empty.
	Name string
	// Width and Height are in pixels; each is 84 if zero.
	Width, Height int
	// Gray gives one channel in place of three.
	Gray bool
	// Draw draws the view over black, as a scene's Draw does. It runs at every
	// decision, and upright rectangles are by far the cheapest shapes.
	Draw func(c *canvas.Canvas)

	canvas canvas.Canvas
	gray   *image.Gray
	color  *image.RGBA
	plane  []byte // one channel of color
}

func (c *Camera) bounds() image.Rectangle {
	return image.Rect(0, 0, cmp.Or(c.Width, 84), cmp.Or(c.Height, 84))
}

// Spec describes the output.
func (c *Camera) Spec() Spec {
	channels, size := 3, c.bounds().Max
	if c.Gray {
		channels = 1
	}
	return Spec{Name: cmp.Or(c.Name, "camera"), Shape: []int{channels, size.Y, size.X}, Kind: Image, Frames: 1}
}

// Observe draws and paints the view.
func (c *Camera) Observe(dst []float32) {
	bounds := c.bounds()
	c.canvas.Begin(float64(bounds.Dx()), float64(bounds.Dy()))
	c.Draw(&c.canvas)
	if c.Gray {
		if c.gray == nil {
			c.gray = image.NewGray(bounds)
		}
		clear(c.gray.Pix)
		c.canvas.PaintGray(c.gray)
		Unpack(dst, c.gray.Pix)
		return
	}
	if c.color == nil {
		c.color, c.plane = image.NewRGBA(bounds), make([]byte, len(dst)/3)
	}
	clear(c.color.Pix)
	c.canvas.Paint(c.color)
	plane, pixels := c.plane, c.color.Pix
	for channel := range 3 {
		for i := range plane {
			plane[i] = pixels[4*i+channel]
		}
		Unpack(dst[channel*len(plane):], plane)
	}
}

// Unpack turns bytes into the values of an Image. dst must be at least as long.
func Unpack(dst []float32, pixels []byte) { kernel.BytesToFloats(dst, pixels) }

// Pack undoes Unpack, with no loss. dst must be at least as long as values.
func Pack(dst []byte, values []float32) {
	dst = dst[:len(values)]
	for i, v := range values {
		dst[i] = byte(int32(v*255 + 0.5))
	}
}
