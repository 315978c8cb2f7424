package canvas

import (
	"cmp"
	"image"
	"image/color"
	"image/draw"
	"math"
	"unicode/utf8"

	"github.com/gymkhana/gymkhana/geom"
)

// Sprite is a picture. It never changes, so all copies of a scene can share it:
// make it once, in a package variable. Its pixels stay sharp when it is enlarged, unless it is Smooth.
type Sprite struct {
	pixels *image.NRGBA // from (0, 0)
	sheet  *Sprite      // whose pixels it shares, or nil
	corner image.Point  // on the sheet
	smooth bool
}

// NewSprite copies a picture, such as one from png.Decode.
func NewSprite(picture image.Image) *Sprite {
	pixels := image.NewNRGBA(image.Rectangle{Max: picture.Bounds().Size()})
	draw.Draw(pixels, pixels.Rect, picture, picture.Bounds().Min, draw.Src)
	return &Sprite{pixels: pixels}
}

// Sheet cuts a picture into sprites of the given size in pixels, row by row.
func Sheet(picture image.Image, width, height int) (sprites []*Sprite) {
	if width < 1 || height < 1 {
		panic("canvas: the sprites of a Sheet need a width and height of at least 1")
	}
	sheet := NewSprite(picture)
	all := sheet.pixels.Rect
	for y := all.Min.Y; y+height <= all.Max.Y; y += height {
		for x := all.Min.X; x+width <= all.Max.X; x += width {
			sprites = append(sprites, sheet.Part(image.Rect(x, y, x+width, y+height)))
		}
	}
	return sprites
}

// Part returns the part of a sprite within an area of its pixels, for sheets that are no plain grid. It copies nothing.
func (s *Sprite) Part(area image.Rectangle) *Sprite {
	area = area.Intersect(s.pixels.Rect)
	pixels := &image.NRGBA{Pix: s.pixels.Pix[s.pixels.PixOffset(area.Min.X, area.Min.Y):], Stride: s.pixels.Stride}
	pixels.Rect.Max = area.Size()
	sheet, _, _ := s.Source()
	return &Sprite{pixels: pixels, sheet: sheet, corner: s.corner.Add(area.Min), smooth: s.smooth}
}

// Smooth returns the same picture with its pixels blended into each other, which suits painted art.
func (s *Sprite) Smooth() *Sprite {
	smooth := s.Part(s.pixels.Rect)
	smooth.smooth = true
	return smooth
}

// Source tells a renderer which area of which sheet the sprite is, so that one texture serves all of a sheet.
func (s *Sprite) Source() (sheet *Sprite, area image.Rectangle, smooth bool) {
	return cmp.Or(s.sheet, s), s.pixels.Rect.Add(s.corner), s.smooth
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
	return &Sprite{pixels: pixels}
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
	c.TintedSprite(s, center, size, angle, White)
}

// TintedSprite is Sprite with each pixel multiplied by a colour: White changes nothing, Red
// reddens, and White.Fade(0.5) lets half of the background through.
func (c *Canvas) TintedSprite(s *Sprite, center, size geom.Vec, angle float64, tint Color) {
	if s == nil || s.pixels.Rect.Empty() {
		return
	}
	c.add(Shape{
		Kind: SpriteShape, Sprite: s, Color: tint, Center: c.frame.point(center),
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

// colorAt returns the colour at a place within the sprite, in its own pixels.
func (s *Sprite) colorAt(x, y float64) Color {
	if !s.smooth {
		texel := s.pixels.NRGBAAt(int(x), int(y))
		return RGB(texel.R, texel.G, texel.B) | Color(^texel.A)<<24
	}
	// The four nearest pixels count by their nearness, in 256ths, and by their opacity.
	last := s.pixels.Rect.Max.Sub(image.Pt(1, 1))
	fineX, fineY := int(x*256)-128, int(y*256)-128
	var red, green, blue, opacity uint64
	for row, height := range [...]int{256 - fineY&255, fineY & 255} {
		for column, width := range [...]int{256 - fineX&255, fineX & 255} {
			texel := s.pixels.NRGBAAt(min(max(fineX>>8+column, 0), last.X), min(max(fineY>>8+row, 0), last.Y))
			weight := uint64(width * height * int(texel.A))
			red += weight * uint64(texel.R)
			green += weight * uint64(texel.G)
			blue += weight * uint64(texel.B)
			opacity += weight
		}
	}
	if opacity == 0 {
		return Transparent
	}
	mean := func(sum uint64) uint8 { return uint8((sum + opacity/2) / opacity) }
	return RGB(mean(red), mean(green), mean(blue)) | Color(^uint8((opacity+1<<15)>>16))<<24
}
