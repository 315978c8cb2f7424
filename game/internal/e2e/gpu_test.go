//go:build e2e

package e2e

import (
	"fmt"
	"image"
	"os"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/game"
	"github.com/gymkhana/gymkhana/game/internal/gpu"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes/cartpole"
)

// compareVariable makes the test binary run compareRenderers, which needs the main thread.
const compareVariable = "GYMKHANA_COMPARE_RENDERERS"

func TestWindowDrawsAsTheCPUDoes(t *testing.T) {
	startDisplay(t)
	t.Setenv(compareVariable, "1")
	// Edges differ a little, since the GPU places letters on a grid.
	var shapes, embedded float64
	if _, err := fmt.Sscan(run(t, os.Args[0]), &shapes, &embedded); err != nil || max(shapes, embedded) > 0.002 {
		t.Errorf("%g of the pixels differ much, and %g for a match in a part of the screen (%v)", shapes, embedded, err)
	}
}

const side = 300

type comparison struct{ done bool }

func compareRenderers() {
	if err := ebiten.RunGame(&comparison{}); err != nil {
		panic(err)
	}
}

func (*comparison) Layout(int, int) (int, int) { return side, side }

func (g *comparison) Update() error {
	if g.done {
		return ebiten.Termination
	}
	return nil
}

func (g *comparison) Draw(screen *ebiten.Image) {
	if g.done {
		return
	}
	g.done = true
	var c canvas.Canvas
	drawEveryShape(&c)
	renderer, err := gpu.New()
	if err != nil {
		panic(err)
	}
	renderer.Draw(screen, &c)
	fmt.Println(difference(screen, &c))

	match, err := game.NewMatch(cartpole.Definition, "best")
	if err != nil {
		panic(err)
	}
	screen.Clear()
	match.Draw(screen.SubImage(image.Rect(60, 40, 260, 280)).(*ebiten.Image))
	c.Begin(side, side)
	c.Viewport(geom.R(60, 40, 260, 280))
	match.World().Draw(&c, 0)
	fmt.Println(difference(screen, &c))
}

// difference returns the share of the screen that is unlike the canvas as the CPU paints it.
func difference(screen *ebiten.Image, c *canvas.Canvas) float64 {
	want, got, unlike := image.NewRGBA(screen.Bounds()), make([]byte, 4*side*side), 0.0
	c.Paint(want)
	screen.ReadPixels(got)
	for i := range got {
		if max(got[i], want.Pix[i])-min(got[i], want.Pix[i]) > 64 {
			unlike++
		}
	}
	return unlike / (3 * side * side)
}

func drawEveryShape(c *canvas.Canvas) {
	sprite := canvas.PixelArt(map[rune]canvas.Color{'w': canvas.White, 'r': canvas.Red, 'g': canvas.Green.Fade(0.5)}, "wr.", "g.w")
	c.Begin(side, side)
	c.Clear(canvas.Black)
	c.Camera(geom.R(-10, -8, 10, 8))
	c.Gradient(geom.R(-9, -9, -6, 9), 1, canvas.White, canvas.Blue.Fade(0))
	c.Tiles(geom.R(3, 4, 9, 8), map[rune]*canvas.Sprite{'x': sprite}, "x ", "xx")
	c.Sprite(sprite, geom.V(-2, 5), geom.V(-5, 3), 0.5)
	c.TintedSprite(sprite.Part(image.Rect(1, 0, 3, 2)), geom.V(-7.5, 0), geom.V(4, 6), 0, canvas.Yellow.Fade(0.8))
	c.Sprite(sprite.Part(image.Rect(0, 0, 2, 2)).Smooth(), geom.V(-7.5, -5), geom.V(5, 5), 0)
	c.Arc(geom.V(6, 0), 2.5, 0.8, 0.3, 4, canvas.Orange)
	c.Glow(geom.V(6, 0), 2, canvas.White)
	c.Outline(geom.R(-5, -7, 0, -4), 1, 0.4, canvas.Green)
	c.Line(geom.V(-5, -3), geom.V(2, -2), 0.5, canvas.Violet)
	c.Polygon(canvas.Yellow, geom.V(-5, -1), geom.V(-2, 1), geom.V(2, -1), geom.V(0, 1), geom.V(2, 3), geom.V(-2, 2), geom.V(-5, 3), geom.V(-4, 1))
	c.Text("Go 8", geom.V(5, -5.5), 3, canvas.White)
}
