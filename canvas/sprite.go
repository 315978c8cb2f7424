package canvas

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"unicode/utf8"

	"github.com/gymkhana/gymkhana/geom"
)

// Sprite is a picture. It never changes, so all copies of a scene can share it:
// make it once, in a package variable. Its pixels stay sharp when it is enlarged.
type Sprite struct{ pixels *image.NRGBA }

// NewSprite copies a picture, such as one from png.Decode.
func NewSprite(picture image.Image) *Sprite { return cut(picture, picture.Bounds()) }

// Sheet cuts a picture into sprites of the given size in pixels, row by row.
func Sheet(picture image.Image, width, height int) (sprites []*Sprite) {
	if width < 1 || height < 1 {
		panic("canvas: the sprites of a Sheet need a width and height of at least 1")
	}
	all := picture.Bounds()
	for y := all.Min.Y; y+height <= all.Max.Y; y += height {
		for x := all.Min.X; x+width <= all.Max.X; x += width {
			sprites = append(sprites, cut(picture, image.Rect(x, y, x+width, y+height)))
		}
	}
	return sprites
}

func cut(picture image.Image, part image.Rectangle) *Sprite {
	pixels := image.NewNRGBA(image.Rectangle{Max: part.Size()})
	draw.Draw(pixels, pixels.Rect, picture, part.Min, draw.Src)
	return &Sprite{pixels}
}

// PixelArt makes a sprite with a pixel for each letter of rows. Letters that
// are not in the palette are transparent.
func PixelArt(palette map[rune]Color, rows ...string) *Sprite {
	pixels := image.NewNRGBA(image.Rect(0, 0, columns(rows), len(rows)))
	for y, row := range rows {
		for x, letter := range []rune(row) {
			if c, ok := palette[letter]; ok {
				r, g, b := c.Parts()
				pixels.SetNRGBA(x, y, color.NRGBA{r, g, b, c.Opacity()})
			}
		}
	}
	return &Sprite{pixels}
}

func columns(rows []string) (most int) {
	for _, row := range rows {
		most = max(most, utf8.RuneCountInString(row))
	}
	return most
}

// Image returns the sprite's pixels. The caller must not change them.
func (s *Sprite) Image() image.Image { return s.pixels }

// Size returns the sprite's width and height in its own pixels.
func (s *Sprite) Size() geom.Vec {
	return geom.V(float64(s.pixels.Rect.Dx()), float64(s.pixels.Rect.Dy()))
}

// Sprite draws a sprite at the given size, turned by angle about its centre.
// At angle 0 it is upright under either camera. A negative width mirrors it.
func (c *Canvas) Sprite(s *Sprite, center, size geom.Vec, angle float64) {
	c.add(Shape{
		Kind: SpriteShape, Sprite: s, Center: c.frame.point(center),
		Axis: c.frame.direction(geom.Heading(angle)), Half: geom.V(size.X, math.Abs(size.Y)).Scale(c.frame.scale / 2),
	})
}

// Tiles fills an area with a tile map: a sprite for each letter of rows, the
// first row at the top. Letters without a sprite are left empty.
func (c *Canvas) Tiles(area geom.Rect, tiles map[rune]*Sprite, rows ...string) {
	size := geom.V(area.Size().X/float64(columns(rows)), area.Size().Y/float64(len(rows)))
	for y, row := range rows {
		if c.frame.flip < 0 {
			y = len(rows) - 1 - y
		}
		cell := geom.V(0.5, float64(y)+0.5)
		for _, letter := range row {
			s := tiles[letter]
			if s != nil {
				c.Sprite(s, area.Min.Add(times(cell, size)), size, 0)
			}
			cell.X++
		}
	}
}
