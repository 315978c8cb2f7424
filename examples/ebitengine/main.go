// Command ebitengine is a game with a loop and drawing of its own. You steer
// with the arrow keys, or the model whose file is its argument does.
package main

import (
	"fmt"
	"image/color"
	"log"
	"math/rand/v2"
	"os"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/examples/ebitengine/dodge"
	"github.com/gymkhana/gymkhana/scenes"
)

type window struct{ match *scenes.Match }

func (w window) Update() error { return w.match.Tick() }

func (w window) Draw(screen *ebiten.Image) {
	game := w.match.World.Scene().(*dodge.Scene)
	for _, rock := range game.Rocks {
		vector.FillCircle(screen, float32(rock.X), float32(rock.Y), dodge.Radius, color.Gray{Y: 150}, true)
	}
	vector.FillCircle(screen, float32(game.ShipX), dodge.ShipY, dodge.Radius, color.RGBA{R: 70, G: 180, B: 255, A: 255}, true)
	ebitenutil.DebugPrint(screen, fmt.Sprintf("%d s", game.Ticks/60))
}

func (window) Layout(int, int) (int, int) { return dodge.Width, dodge.Height }

// arrowKeys chooses among the actions left, stay and right.
func arrowKeys(d agents.Decision) {
	d.Action[0] = 1
	if ebiten.IsKeyPressed(ebiten.KeyArrowLeft) {
		d.Action[0]--
	}
	if ebiten.IsKeyPressed(ebiten.KeyArrowRight) {
		d.Action[0]++
	}
}

func main() {
	player := agents.Player{Control: arrowKeys}
	if len(os.Args) > 1 {
		model, err := agents.LoadModel(os.Args[1])
		if err != nil {
			log.Fatal(err)
		}
		player = agents.Player{Model: model}
	}
	match, err := scenes.NewMatch(dodge.Definition, rand.Uint64(), player)
	if err != nil {
		log.Fatal(err)
	}
	ebiten.SetWindowTitle("Dodge")
	if err := ebiten.RunGame(window{match}); err != nil {
		log.Fatal(err)
	}
}
