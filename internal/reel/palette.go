package reel

import (
	"cmp"
	"image"
	"image/color"
	"maps"
	"slices"
)

// changes returns the pixels of now that differ from before, with a palette of
// their own. All others are transparent, which is what keeps a GIF small.
func changes(before, now *image.RGBA) *image.Paletted {
	counts, area := map[color.RGBA]int{}, image.Rectangle{}
	eachChange(before, now, func(x, y int, c color.RGBA) {
		counts[c]++
		area = area.Union(image.Rect(x, y, x+1, y+1))
	})
	if area.Empty() {
		area = image.Rect(0, 0, 1, 1)
	}
	chosen := choose(counts)
	frame, indices := image.NewPaletted(area, color.Palette{color.Transparent}), map[color.RGBA]uint8{}
	for _, c := range chosen {
		frame.Palette = append(frame.Palette, c)
	}
	for c := range counts {
		nearest := slices.MinFunc(chosen, func(a, b color.RGBA) int { return distance(a, c) - distance(b, c) })
		indices[c] = uint8(1 + slices.Index(chosen, nearest))
	}
	eachChange(before, now, func(x, y int, c color.RGBA) { frame.SetColorIndex(x, y, indices[c]) })
	return frame
}

func eachChange(before, now *image.RGBA, visit func(x, y int, c color.RGBA)) {
	for i := 0; i < len(now.Pix); i += 4 {
		if p := [4]byte(now.Pix[i:]); p != [4]byte(before.Pix[i:]) {
			visit(i%now.Stride/4, i/now.Stride, color.RGBA{p[0], p[1], p[2], 255})
		}
	}
}

// choose returns at most 255 colours: the commonest, so that flat areas are
// exact, and then the rarer ones that lie far enough from those already chosen.
func choose(counts map[color.RGBA]int) (chosen []color.RGBA) {
	const exact, most = 96, 255
	common := slices.SortedFunc(maps.Keys(counts), func(a, b color.RGBA) int {
		return cmp.Or(counts[b]-counts[a], int(a.R)-int(b.R), int(a.G)-int(b.G), int(a.B)-int(b.B))
	})
	for apart := 1; ; apart *= 2 {
		chosen = chosen[:0]
		for i, c := range common {
			if len(chosen) <= most && (i < exact || !slices.ContainsFunc(chosen, func(o color.RGBA) bool { return distance(c, o) < apart })) {
				chosen = append(chosen, c)
			}
		}
		if len(chosen) <= most {
			return chosen
		}
	}
}

func distance(a, b color.RGBA) int {
	red, green, blue := int(a.R)-int(b.R), int(a.G)-int(b.G), int(a.B)-int(b.B)
	return red*red + green*green + blue*blue
}
