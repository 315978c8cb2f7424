package ui

import (
	"math"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/game/internal/input"
	"github.com/gymkhana/gymkhana/geom"
)

var (
	heading = canvas.Style{Size: 22, Color: canvas.White, Bold: true}
	strong  = canvas.Style{Size: 16, Color: canvas.White, Bold: true}
	plain   = canvas.Style{Size: 14, Color: canvas.Mist}
	faint   = canvas.Style{Size: 13, Color: canvas.Steel}
	caption = canvas.Style{Size: 11, Color: canvas.Steel, Bold: true}
)

const (
	gap    = 12.0
	corner = 12.0
	// cardMargins is the height that a card adds to its content.
	cardMargins = 50.0
)

func aligned(s canvas.Style, align canvas.Align) canvas.Style {
	s.Align = align
	return s
}

func colored(s canvas.Style, color canvas.Color) canvas.Style {
	s.Color = color
	return s
}

func sized(s canvas.Style, size float64) canvas.Style {
	s.Size = size
	return s
}

// box returns the rectangle with the given top left corner and size.
func box(x, y, width, height float64) geom.Rect { return geom.R(x, y, x+width, y+height) }

// cutTop takes a strip off the top of r, and a gap after it.
func cutTop(r *geom.Rect, height, after float64) geom.Rect {
	strip := box(r.Min.X, r.Min.Y, r.Size().X, height)
	r.Min.Y += height + after
	return strip
}

// column returns one of count equal parts of r, side by side.
func column(r geom.Rect, index, count int, between float64) geom.Rect {
	width := (r.Size().X + between) / float64(count)
	return box(r.Min.X+float64(index)*width, r.Min.Y, width-between, r.Size().Y)
}

// kit draws widgets and reads them in one go. Its units are points, from the top left.
type kit struct {
	c       *canvas.Canvas
	in      *input.Frame
	scale   float64 // pixels in a point
	screen  geom.Rect
	seconds float64 // since the last frame
	clock   float64

	// covered is set while drawing what lies under a dialog.
	covered bool
	// targets are this frame's widgets that the arrow keys move among.
	targets   []geom.Rect
	focus     int
	steering  bool // the keys moved the focus more lately than the mouse moved
	lastMouse geom.Vec
}

func (k *kit) begin(c *canvas.Canvas, in *input.Frame, density, seconds float64) {
	k.c, k.in, k.seconds = c, in, seconds
	k.clock += seconds
	k.targets, k.covered = k.targets[:0], false
	if in.Cursor != k.lastMouse || in.Scroll != 0 {
		k.steering = false
	}
	k.lastMouse = in.Cursor
	// Everything grows in a large window, and shrinks in one smaller than a phone.
	size := c.Size().Scale(1 / density)
	k.zoom(density * max(min(size.X/1200, size.Y/760), min(size.X/360, size.Y/360, 1)))
}

func (k *kit) zoom(scale float64) {
	k.scale, k.screen = scale, geom.Rect{Max: k.c.Size().Scale(1 / scale)}
	k.restore()
}

// restore returns to drawing in points, on the whole screen.
func (k *kit) restore() {
	k.c.Viewport(geom.Rect{Max: k.c.Size()})
	k.c.CameraDown(k.screen)
}

func (k *kit) pixels(r geom.Rect) geom.Rect {
	return geom.Rect{Min: r.Min.Scale(k.scale), Max: r.Max.Scale(k.scale)}
}

func (k *kit) tapped(r geom.Rect) bool {
	return !k.covered && slices.ContainsFunc(k.in.Taps, k.pixels(r).Contains)
}

func (k *kit) touched(r geom.Rect) bool {
	return !k.covered && !empty(r) && slices.ContainsFunc(k.in.Touches, k.pixels(r).Contains)
}

func (k *kit) hovered(r geom.Rect) bool {
	return !k.covered && !k.steering && !k.in.Touchscreen && k.pixels(r).Contains(k.in.Cursor)
}

// padHit reports whether a button went down on any gamepad.
func (k *kit) padHit(button string) bool {
	return slices.ContainsFunc(k.in.Pressed, func(key string) bool { return strings.HasPrefix(key, "Pad") && key[len("Pad0"):] == button })
}

// back reports whether the key that leaves a screen went down.
func (k *kit) back() bool { return !k.covered && (k.in.Hit("Escape") || k.padHit("Back")) }

// confirmed reports whether the key that chooses went down.
func (k *kit) confirmed() bool {
	return !k.covered && (k.in.Hit("Enter", "NumpadEnter", "Space") || k.padHit("A"))
}

// focusable makes r one of the targets, and reports whether it is lit, by the focus or the mouse.
func (k *kit) focusable(r geom.Rect, radius float64) (lit bool) {
	if k.covered {
		return false
	}
	lit = len(k.targets) == k.focus && k.steering || k.hovered(r)
	k.targets = append(k.targets, r)
	if lit {
		k.c.Outline(r.Grow(3), radius+3, 2, canvas.White)
	}
	return lit
}

// target makes r something that the pointer, the keys or a gamepad can choose, and reports whether one has.
func (k *kit) target(r geom.Rect) bool {
	focused := len(k.targets) == k.focus
	k.focusable(r, 10)
	return k.tapped(r) || focused && k.confirmed()
}

// navigate moves the focus to the nearest target in the direction that was pressed, or with Tab to the next.
func (k *kit) navigate() {
	if k.in.Hit("Tab") && len(k.targets) > 0 {
		k.focus, k.steering = (k.focus+1)%len(k.targets), true
	}
	for i, direction := range input.Ways {
		name := input.PadButtons[i]
		pressed := k.in.Hit("Arrow"+name) || k.padHit(name)
		if !pressed || k.focus >= len(k.targets) {
			continue
		}
		from, nearest := k.targets[k.focus].Center(), math.Inf(1)
		for j, r := range k.targets {
			way := r.Center().Sub(from).Unrotate(direction)
			cost := way.X + 2*math.Abs(way.Y)
			ahead := way.X > 1 && (direction.X == 0 || math.Abs(way.Y) < 1)
			if ahead && cost < nearest {
				k.focus, nearest = j, cost
			}
		}
		k.steering = true
	}
}

// button is one of a dialog's.
func (k *kit) button(r geom.Rect, label string, primary bool) bool {
	chosen := k.target(r)
	k.face(r, label, primary)
	return chosen
}

// sideButton is for the pointer alone, since the keys are busy with the game.
func (k *kit) sideButton(r geom.Rect, label string, primary bool) bool {
	k.face(r, label, primary)
	return k.tapped(r)
}

func (k *kit) face(r geom.Rect, label string, primary bool) {
	fill, style := canvas.Slate, sized(aligned(strong, canvas.Center), 15)
	if style.Width(label) > r.Size().X-8 {
		style.Size = 13
	}
	if primary {
		fill, style.Color = canvas.Yellow, canvas.Ink
	}
	if k.hovered(r) {
		fill = fill.Mix(canvas.White, 0.15)
	}
	k.c.RoundRect(r, 10, fill)
	k.write(label, r.Center(), r.Size().X-8, style)
}

// write writes a line, shortened if it is wider than width.
func (k *kit) write(text string, at geom.Vec, width float64, style canvas.Style) {
	if style.Width(text) > width {
		text = text[:fitting(text, width-style.Width("…"), style)] + "…"
	}
	k.c.Write(text, at, style)
}

// fitting returns how many bytes of text fit in width.
func fitting(text string, width float64, style canvas.Style) int {
	for i, r := range text {
		width -= style.Width(string(r))
		if width < 0 {
			return i
		}
	}
	return len(text)
}

const (
	lineHeight = 1.45
	mostLines  = 12
)

// wrap breaks text into lines that fit in width.
func wrap(text string, width float64, style canvas.Style) (lines []string) {
	text = strings.ReplaceAll(text, "\n", " ")
	for text != "" && len(lines) < mostLines {
		end := max(fitting(text, width, style), 1)
		space := strings.LastIndexByte(text[:min(end+1, len(text))], ' ')
		if end < len(text) && space > 0 {
			end = space
		}
		lines = append(lines, text[:end])
		text = strings.TrimLeft(text[end:], " ")
	}
	return lines
}

func heightOf(lines []string, style canvas.Style) float64 {
	return float64(len(lines)) * style.Size * lineHeight
}

// paragraph writes lines at the top of r, and takes their room off it.
func (k *kit) paragraph(r *geom.Rect, lines []string, style canvas.Style) {
	for _, line := range lines {
		row := cutTop(r, style.Size*lineHeight, 0)
		k.c.Write(line, geom.V(row.Min.X+row.Size().X*float64(style.Align)/2, row.Center().Y), style)
	}
}

// pill writes a line on a dark ground.
func (k *kit) pill(text string, at geom.Vec, style canvas.Style) {
	width := min(style.Width(text), k.screen.Max.X-60)
	k.c.RoundRect(canvas.Around(at, geom.V(width+1.8*style.Size, 2.2*style.Size)), 99, canvas.Ink.Fade(0.88))
	k.write(text, at, width, aligned(style, canvas.Center))
}

// card draws a titled panel at the top of area, takes its room off it, and returns the space inside.
func (k *kit) card(area *geom.Rect, title string, height float64) geom.Rect {
	r := cutTop(area, height+cardMargins, gap)
	k.c.RoundRect(r, corner, canvas.Navy)
	r = r.Grow(-14)
	k.write(strings.ToUpper(title), cutTop(&r, 22, 0).Min.Add(geom.V(0, 6)), r.Size().X, caption)
	return r
}

func (k *kit) spinner() {
	at := k.screen.Center()
	k.c.Circle(at, 34, canvas.Ink.Fade(0.85))
	k.c.Arc(at, 17, 5, 7*k.clock, 7*k.clock+4.2, canvas.Yellow)
}

// toast is a message that goes away by itself.
type toast struct {
	text  string
	color canvas.Color
	left  float64  // seconds
	at    geom.Vec // in pixels; zero for the bottom of the screen
}

func (t *toast) show(k *kit) {
	t.left -= k.seconds
	if t.left <= 0 {
		return
	}
	width := min(plain.Width(t.text)+1, 480, k.screen.Max.X-64)
	lines := wrap(t.text, width, plain)
	size, at := geom.V(width+40, heightOf(lines, plain)+28), t.at.Scale(1/k.scale)
	if t.at == (geom.Vec{}) {
		at = geom.V(k.screen.Center().X, k.screen.Max.Y)
	}
	room := k.screen.Grow(-gap)
	at.X = min(max(at.X, room.Min.X+size.X/2), room.Max.X-size.X/2)
	at.Y = min(max(at.Y, room.Min.Y+size.Y/2), room.Max.Y-size.Y/2)
	r := canvas.Around(at, size)
	k.c.Shadow(r.Grow(4), corner, 30, canvas.Black.Fade(0.6))
	k.c.RoundRect(r, corner, canvas.Navy)
	k.c.Outline(r, corner, 2, t.color)
	r.Min = r.Min.Add(geom.V(20, 14))
	k.paragraph(&r, lines, colored(plain, canvas.White))
}
