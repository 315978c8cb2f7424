package canvas

import (
	"hash/fnv"
	"image"
	"math"
	"slices"
	"testing"

	"github.com/gymkhana/gymkhana/geom"
)

var checker = PixelArt(map[rune]Color{'#': White, 'o': White.Fade(0.5)}, "#.", ".o")

func gray(width, height int, draw func(c *Canvas)) *image.Gray {
	var c Canvas
	c.Begin(float64(width), float64(height))
	draw(&c)
	picture := image.NewGray(image.Rect(0, 0, width, height))
	c.PaintGray(picture)
	return picture
}

func area(picture *image.Gray) (sum float64) {
	for _, v := range picture.Pix {
		sum += float64(v) / 255
	}
	return sum
}

func TestShapesCoverTheirArea(t *testing.T) {
	r := geom.Rand(1)
	for range 50 {
		at, size, angle := geom.V(r.Range(45, 55), r.Range(45, 55)), r.Range(10, 30), r.Range(0, 7)
		square := Around(at, geom.V(size, size))
		for name, shape := range map[string]struct {
			area float64
			draw func(c *Canvas)
		}{
			"rect":    {size * size, func(c *Canvas) { c.Rect(square, White) }},
			"sliver":  {size * 0.3, func(c *Canvas) { c.Rect(Around(at, geom.V(0.3, size)), White) }},
			"rounded": {size*size - 16*(4-math.Pi), func(c *Canvas) { c.RoundRect(square, 4, White) }},
			"box":     {size * 12, func(c *Canvas) { c.Box(at, geom.V(size, 12), angle, White) }},
			"circle":  {math.Pi * size * size, func(c *Canvas) { c.Circle(at, size, White) }},
			"ring":    {2 * math.Pi * size * 3, func(c *Canvas) { c.Ring(at, size, 3, White) }},
			"arc":     {4*size*4 + 4*math.Pi, func(c *Canvas) { c.Arc(at, size, 4, angle, angle+4, White) }},
			"line":    {size*6 + 9*math.Pi, func(c *Canvas) { c.Line(at, at.Add(geom.Heading(angle).Scale(size)), 6, White) }},
			"concave": {size * size / 2, func(c *Canvas) {
				c.Push(at, angle, size)
				c.Polygon(White, geom.V(1, 0), geom.V(0, 1), geom.V(0.5, 0), geom.V(0, -1))
			}},
		} {
			got := area(gray(100, 100, shape.draw))
			if math.Abs(got-shape.area) > 0.02*shape.area {
				t.Fatalf("%s of size %g covers %g, want %g", name, size, got, shape.area)
			}
		}
	}
}

func TestCameraFitsAndCuts(t *testing.T) {
	draw := func(camera func(*Canvas, geom.Rect)) []byte {
		return gray(4, 2, func(c *Canvas) {
			camera(c, geom.R(-1, -1, 1, 1))
			c.Rect(geom.R(0, 0, 9, 9), White)
			p := geom.V(0.25, 0.5)
			if c.FromPixels(c.ToPixels(p)) != p {
				t.Error("FromPixels does not undo ToPixels")
			}
		}).Pix
	}
	got := draw((*Canvas).Camera)
	if !slices.Equal(got, []byte{0, 0, 255, 0, 0, 0, 0, 0}) {
		t.Errorf("y up: %v", got)
	}
	got = draw((*Canvas).CameraDown)
	if !slices.Equal(got, []byte{0, 0, 0, 0, 0, 0, 255, 0}) {
		t.Errorf("y down: %v", got)
	}
}

func TestTilesAreUprightUnderEitherCamera(t *testing.T) {
	for _, camera := range []func(*Canvas, geom.Rect){(*Canvas).Camera, (*Canvas).CameraDown} {
		got := gray(2, 4, func(c *Canvas) {
			camera(c, geom.R(0, 0, 1, 2))
			c.Tiles(geom.R(0, 0, 1, 2), map[rune]*Sprite{'x': checker}, "x", " ")
		}).Pix
		if !slices.Equal(got, []byte{255, 0, 0, 127, 0, 0, 0, 0}) {
			t.Errorf("got %v", got)
		}
	}
	parts := Sheet(checker.Image(), 1, 2)
	if len(parts) != 2 || parts[1].pixels.NRGBAAt(0, 1).A != 127 {
		t.Errorf("Sheet gave %v", parts)
	}
}

func TestWildNumbersAreHarmless(t *testing.T) {
	wild := []float64{math.NaN(), math.Inf(1), math.Inf(-1), 1e300, -1e300, 0, -3, 5}
	r := geom.Rand(2)
	x := func() float64 { return wild[r.Int(len(wild))] }
	v := func() geom.Vec { return geom.V(x(), x()) }
	for range 2000 {
		gray(8, 8, func(c *Canvas) {
			if r.Int(4) == 0 {
				c.Camera(geom.Rect{Min: v(), Max: v()})
			}
			c.Rect(geom.Rect{Min: v(), Max: v()}, White)
			c.Line(v(), v(), x(), White)
			c.Arc(v(), x(), x(), x(), x(), White)
			c.Polygon(White, v(), v(), v())
			c.Glow(v(), x(), White.Fade(x()))
			c.Text("a", v(), x(), White)
			c.Sprite(checker, v(), v(), x())
		})
	}
}

func everything(c *Canvas) {
	c.Begin(160, 210)
	c.Clear(Navy)
	c.Camera(geom.R(-7, -9, 7, 9))
	c.Gradient(geom.R(-6, -8, 6, 8), 1, Slate, Violet)
	c.Rect(geom.R(-5.3, 1.1, -4.2, 3.7), Green)
	c.Push(geom.V(0.3, -1.7), 0.7, 1.3)
	c.Glow(geom.Vec{}, 4, Yellow.Fade(0.6))
	c.Arc(geom.Vec{}, 3, 0.4, 1, 5, Orange)
	c.Line(geom.V(-3, 1), geom.V(2, 2), 0.05, White)
	c.Polygon(Red, geom.V(0, 0), geom.V(2, 0.3), geom.V(1, 1.9))
	c.Sprite(checker, geom.V(-2, -2), geom.V(-2, 2), 0.2)
	c.Pop()
	c.Text("Go 21", geom.V(0, 6), 3, White)
}

func TestSameBytesEverywhereWithoutAllocating(t *testing.T) {
	var c Canvas
	small, large := image.NewGray(image.Rect(0, 0, 84, 84)), image.NewRGBA(image.Rect(0, 0, 160, 210))
	if n := testing.AllocsPerRun(2, func() { everything(&c); c.PaintGray(small); c.Paint(large) }); n > 0 {
		t.Errorf("a frame allocates %g times", n)
	}
	hash := fnv.New64a()
	hash.Write(small.Pix)
	hash.Write(large.Pix)
	got := hash.Sum64()
	if got != 0xdfa6f0371796a6bc {
		t.Errorf("the pictures hash to %#x", got)
	}
}

func BenchmarkPongFrame(b *testing.B) {
	var c Canvas
	picture := image.NewGray(image.Rect(0, 0, 84, 84))
	for b.Loop() {
		c.Begin(160, 210)
		c.Clear(Navy)
		for _, r := range [...]geom.Rect{geom.R(16, 60, 20, 76), geom.R(140, 99, 144, 115), geom.R(77, 115, 79, 119), geom.R(0, 24, 160, 34), geom.R(0, 194, 160, 210)} {
			c.Rect(r, White)
		}
		c.PaintGray(picture)
	}
}
