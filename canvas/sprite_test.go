package canvas

import (
	"image"
	"math"
	"slices"
	"testing"

	"golang.org/x/image/font/gofont/gomono"

	"github.com/gymkhana/gymkhana/geom"
)

func TestAnimation(t *testing.T) {
	frames := Sheet(image.NewGray(image.Rect(0, 0, 3, 1)), 1, 1)
	for _, c := range []struct {
		animation Animation
		want      []int // at -1, 0, 0.15, 0.25, 0.35 and 0.65 seconds
	}{
		{Animation{}, []int{0, 0, 1, 2, 0, 0}},
		{Animation{Once: true}, []int{0, 0, 1, 2, 2, 2}},
		{Animation{Seconds: []float64{0.3, 0.2}}, []int{0, 0, 0, 0, 1, 2}},
		{Animation{Seconds: []float64{0}}, []int{0, 0, 0, 0, 0, 0}},
	} {
		c.animation.Frames = frames
		for i, seconds := range []float64{-1, 0, 0.15, 0.25, 0.35, 0.65} {
			if c.animation.At(seconds) != frames[c.want[i]] {
				t.Errorf("%+v: the frame at %v is not %d", c.animation, seconds, c.want[i])
			}
		}
	}
}

func TestTintOpacityAndFilter(t *testing.T) {
	sheet := PixelArt(map[rune]Color{'w': White, 'k': Black}, "wkww")
	part := sheet.Part(image.Rect(1, 0, 3, 1))
	for _, c := range []struct {
		sprite *Sprite
		tint   Color
		want   []byte
	}{
		{part, White, []byte{0, 0, 255, 255}},
		{part, 0x808080, []byte{0, 0, 128, 128}},
		{part, White.Fade(0.2), []byte{0, 0, 51, 51}},
		{part.Smooth(), White, []byte{0, 64, 191, 255}}, // the sheet's other pixels stay out
		{sheet.Smooth().Part(image.Rect(1, 0, 3, 1)), White, []byte{0, 64, 191, 255}},
		{nil, White, []byte{0, 0, 0, 0}},
	} {
		got := gray(4, 1, func(canvas *Canvas) { canvas.TintedSprite(c.sprite, geom.V(2, 0.5), geom.V(4, 1), 0, c.tint) }).Pix
		if !slices.Equal(got, c.want) {
			t.Errorf("got %v, want %v", got, c.want)
		}
	}
}

func TestFollowStaysWithinBounds(t *testing.T) {
	level := geom.R(0, 0, 100, 6)
	for target, want := range map[geom.Vec]geom.Rect{
		{X: 50, Y: 1}: geom.R(42, -1.5, 58, 7.5), {X: -7, Y: 9}: geom.R(0, -1.5, 16, 7.5), {X: 95}: geom.R(84, -1.5, 100, 7.5),
	} {
		var c Canvas
		c.Begin(160, 90)
		c.Camera(Follow(target, geom.V(16, 9), level))
		if c.View().Min.Dist(want.Min)+c.View().Max.Dist(want.Max) > 1e-9 {
			t.Errorf("following %v shows %v", target, c.View())
		}
	}
}

func TestOwnFont(t *testing.T) {
	mono, err := ParseFont(gomono.TTF)
	if err != nil {
		t.Fatal(err)
	}
	style := Style{Size: 40, Color: White, Font: mono}
	if style.Width("iii") != style.Width("WWW") || math.Abs(style.Width("i")-24) > 0.1 {
		t.Errorf("the letters are %v and %v wide", style.Width("i"), style.Width("W"))
	}
	picture := gray(30, 60, func(c *Canvas) { c.Write("H", geom.V(0, 30), style) })
	var rows []int
	for i, value := range picture.Pix {
		if value > 127 {
			rows = append(rows, i/30)
		}
	}
	if len(rows) == 0 || rows[0]+rows[len(rows)-1] != 59 {
		t.Errorf("a capital is not centred on its line: %v", rows)
	}
	for _, file := range [][]byte{nil, []byte("wOF2 and so on"), gomono.TTF[:2000]} {
		if _, err := ParseFont(file); err == nil {
			t.Errorf("%d bytes were taken for a font", len(file))
		}
	}
}
