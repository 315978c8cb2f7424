package main

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"log"
	"math"
	"slices"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/geom"
)

var palette = map[rune]canvas.Color{
	'k': 0x2b1d2e, 'w': 0xffffff, 's': 0xc5cfdc, 'S': 0x7f8ca3, // outline, white, steel
	'g': 0x8fd94f, 'G': 0x4fa83d, 'F': 0x2f7a3f, // greens
	'd': 0xa86b42, 'D': 0x8a5235, 'e': 0xc48a57, 'B': 0x5c3524, // earth and wood
	'y': 0xffe066, 'Y': 0xe8a317, 'o': 0xf2b36b, 'r': 0xe8485c, 'R': 0xb02e4a,
	'v': 0xb583ff, 'V': 0x7f4fd1,
}

func encode(picture image.Image) []byte {
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		log.Fatal(err)
	}
	return file.Bytes()
}

// paint makes a picture from the colour of each pixel.
func paint(width, height int, at func(x, y int) canvas.Color) image.Image {
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			c := at(x, y)
			r, g, b := c.Parts()
			picture.SetNRGBA(x, y, color.NRGBA{r, g, b, c.Opacity()})
		}
	}
	return picture
}

func letters(rows ...string) image.Image { return canvas.PixelArt(palette, rows...).Image() }

// sheet lays out pictures eight to a row, each on the bottom of its cell and in the middle.
func sheet(pictures ...image.Image) image.Image {
	all := image.NewNRGBA(image.Rect(0, 0, 8*side, (len(pictures)+7)/8*side))
	for i, picture := range pictures {
		size := picture.Bounds().Size()
		corner := image.Pt(i%8*side+(side-size.X)/2, i/8*side+side-size.Y)
		draw.Draw(all, picture.Bounds().Add(corner), picture, image.Point{}, draw.Src)
	}
	return all
}

// earth is a tile of ground, whose surface lies at some height for each x.
func earth(surface func(x int) int) image.Image {
	return paint(side, side, func(x, y int) canvas.Color {
		depth, speck := y-surface(x), geom.Mix(uint64(x/2), uint64(y/2))%14
		fringe := 4 + int(geom.Mix(uint64(x/2))%2)
		switch {
		case depth < 0:
			return canvas.Transparent
		case depth < 2:
			return palette['g']
		case depth < fringe:
			return palette['G']
		case depth == fringe, speck == 0:
			return palette['D']
		case speck == 1:
			return palette['e']
		}
		return palette['d']
	})
}

// coinFrame is a coin that has turned until it is some pixels wide.
func coinFrame(width float64) image.Image {
	return paint(side, side, func(x, y int) canvas.Color {
		p := geom.V((float64(x)-7.5)/(width/2), (float64(y)-7.5)/5.5)
		switch {
		case p.Len() > 1:
			return canvas.Transparent
		case p.Len() > 0.72:
			return palette['Y']
		case p.Dist(geom.V(-0.25, -0.3)) < 0.25:
			return palette['w']
		}
		return palette['y']
	})
}

func flagFrame(cloth ...string) image.Image {
	return letters(slices.Concat([]string{"y          "}, cloth, slices.Repeat([]string{"s"}, 9), []string{"S"})...)
}

func tileSheet() image.Image {
	return sheet(
		earth(func(int) int { return 0 }),
		earth(func(int) int { return -side }),
		earth(func(x int) int { return side - 1 - x }),
		earth(func(x int) int { return -1 - x }),
		letters(slices.Concat([]string{"eeeeeeeeeeeeeeeD", "dBdddddddddddBdD", "dddddDDDdddddddD", "BBBBBBBBBBBBBBBB", "  BD        DB"}, make([]string, 11))...),
		letters("  w    w    w   ", "  sS   sS   sS", " wsS  wsS  wsS", " ssSS ssSS ssSS", "wssSSwssSSwssSS", "sssSSsssSSsssSS", "kkkkkkkkkkkkkkk"),
		letters("     GGGG     ", "   GGggGGGG", "  GGgGGGGrGG", " GGGGGGGGGGGF", "GGrGGGGgGGGFFF", "GGGGGFGGGGFFFF", "FFFFFFFFFFFFFF"),
		letters(" w     ", "wyw  r", " w  ryr", " G   r", " GG  G", " G  GG"),
		coinFrame(11), coinFrame(7), coinFrame(3), coinFrame(7),
		flagFrame("srrrr", "srrrrrrr", "srrwrrrrrr", "srrrrRRR", "sRRRR"),
		flagFrame("srr", "srrrrrr", "srrwrrrrr", "sRRrrrrrRR", "s  RRRR"),
		letters("     GgggGG     ", "   GGdddddDGG", "  GddeddddddDG", " dddddkkkkdddDD", " ddddkkkkkkdddD", "dedddkkkkkkkddDD",
			"ddddkkvkkvkkddDD", "ddddkkkkkkkkdDDD", "dddDkkkkkkkkDDDD", "DDDDkkkkkkkkDDDD"),
	)
}

// acorn is the hero on a pair of legs, of three rows.
func acorn(legs ...string) image.Image {
	return letters(append([]string{
		"      kB      ",
		"    kkkBkk",
		"  kkdededdkk",
		" kdededededDk",
		"kdDdDdDdDdDDDk",
		"kBBBBBBBBBBBBk",
		" kooooooooook",
		" kooookwookwk",
		" kooookkookkk",
		" kYoorooooook",
		"  kYoookkook",
		"   kkYYYYkk",
	}, legs...)...)
}

func spriteSheet() image.Image {
	return sheet(
		acorn("    k   k", "    k   k", "    rrr rrr"),
		acorn("   kk    k", " rk       krr", " r"),
		acorn("     k k", "   rk  k", "   r   rrr"),
		acorn("    kk  kk", "  rk     k", "  r      rrr"),
		acorn("     k  k", "     k  rrr", "     rrr"),
		acorn("  rkk    krr", "  r", ""),
		letters("    kkkkk    ", "  kkvvvvvkk", " kvwvvvvvvVk", " kvvvvvvvvVk", "kvkwvkwvvvVVk", "kvkkvkkvvvVVk", "kvvvvvvvvVVVk", "kVvkkkvvVVVVk", "kVVVVVVVVVVVk", " kkkkkkkkkkk"),
		letters("    kkkkkkk    ", "  kkvwvvvvvkk", " kvvvvvvvvvVVk", "kvkwvkwvvvvVVVk", "kvkkvkkvvvvVVVk", "kVvvkkvvvVVVVVk", "kVVVVVVVVVVVVVk", " kkkkkkkkkkkkk"),
	)
}

func liftPicture() image.Image {
	return paint(3*side, side/2, func(x, y int) canvas.Color {
		fromEnd := min(x, 3*side-1-x)
		switch {
		case fromEnd < y-4:
			return canvas.Transparent
		case fromEnd == 0 || fromEnd == y-4 || y == 7:
			return palette['k']
		case y < 2:
			return palette['s']
		case y < 5 && (x+y)/4%2 == 0:
			return palette['y']
		}
		return palette['S']
	})
}

// backdrop is the width of the pictures that repeat behind a level.
const backdrop = 320

// hills is a skyline about some pixels from the top, with a number of peaks.
func hills(color canvas.Color, top, peaks float64) image.Image {
	return paint(backdrop, rows*side, func(x, y int) canvas.Color {
		turn := 2 * math.Pi * float64(x) / backdrop
		depth := float64(y) - top - 16*geom.Sin(peaks*turn) - 12*geom.Sin(2*turn+peaks)
		switch {
		case depth < 0:
			return canvas.Transparent
		case depth < 3:
			return color.Mix(canvas.White, 0.25)
		}
		return color
	})
}

func clouds() image.Image {
	return paint(backdrop, 6*side, func(x, y int) canvas.Color {
		for _, base := range []geom.Vec{{X: 50, Y: 44}, {X: 160, Y: 74}, {X: 255, Y: 34}} {
			p := geom.V(float64(x), float64(y)).Sub(base)
			if p.Y < 0 && (p.Dist(geom.V(0, -5)) < 13 || p.Dist(geom.V(-16, -2)) < 9 || p.Dist(geom.V(17, -1)) < 10) {
				return canvas.White
			}
		}
		return canvas.Transparent
	})
}
