package canvas

// Color is 0xRRGGBB, so a constant such as 0xff8800 is one. The byte above
// holds how transparent it is; see Fade.
type Color uint32

// The palette of the built-in scenes. Colour-blind players can tell Blue from Orange.
const (
	Black  Color = 0x000000
	Ink    Color = 0x0d1126 // outlines and shadows
	Navy   Color = 0x1b2347 // backgrounds
	Slate  Color = 0x2f3c6e // floors
	Steel  Color = 0x8493c9 // walls
	Mist   Color = 0xc9d2f0
	White  Color = 0xffffff
	Blue   Color = 0x45b5ff
	Orange Color = 0xff9b3d
	Yellow Color = 0xffdd57
	Green  Color = 0x3ddc97
	Red    Color = 0xff5d73
	Violet Color = 0xb583ff

	Transparent Color = 0xff000000
)

// Team returns the colour of a team, which the window's panels and effects use
// too. It is White for a negative team, such as scenes.Nobody.
func Team(team int) Color {
	if team < 0 {
		return White
	}
	colors := [...]Color{Blue, Orange, Green, Violet, Yellow, Red}
	return colors[team%len(colors)]
}

// RGB returns the opaque colour with the given parts.
func RGB(r, g, b uint8) Color { return Color(r)<<16 | Color(g)<<8 | Color(b) }

// Parts returns the red, green and blue of c.
func (c Color) Parts() (r, g, b uint8) { return uint8(c >> 16), uint8(c >> 8), uint8(c) }

// Opacity is 0 for a transparent colour and 255 for an opaque one.
func (c Color) Opacity() uint8 { return ^uint8(c >> 24) }

// Gray returns the brightness of c, with the weights of ITU-R BT.601.
func (c Color) Gray() uint8 {
	r, g, b := c.Parts()
	return uint8((299*uint32(r) + 587*uint32(g) + 114*uint32(b) + 500) / 1000)
}

// Fade returns c with a share of its opacity, from 0 to 1.
func (c Color) Fade(share float64) Color { return c.Mix(c|Transparent, 1-share) }

// Mix returns the colour a share of the way from c to other.
func (c Color) Mix(other Color, share float64) (mixed Color) {
	weight := toByte(share)
	for shift := 0; shift < 32; shift += 8 {
		mixed |= Color(blend(uint8(c>>shift), uint8(other>>shift), weight)) << shift
	}
	return mixed
}

// Tint returns c with each part, and its opacity, multiplied by that of another colour.
func (c Color) Tint(by Color) (tinted Color) {
	c, by = c^Transparent, by^Transparent
	for shift := 0; shift < 32; shift += 8 {
		tinted |= Color(blend(0, uint8(c>>shift), uint32(uint8(by>>shift)))) << shift
	}
	return tinted ^ Transparent
}

// toByte takes 0 to 1 to 0 to 255. NaN gives 0.
func toByte(share float64) uint32 {
	if share > 0 {
		return uint32(float64(min(share, 1)*255) + 0.5)
	}
	return 0
}

// blend returns the value weight/255 of the way from under to over.
func blend(under, over uint8, weight uint32) uint8 {
	return uint8((uint32(under)*(255-weight) + uint32(over)*weight + 127) / 255)
}
