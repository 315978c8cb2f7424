// Package dodge is a small game as it might have been written for Ebitengine alone, in
// this file, and the few lines that let an agent play it, in agent.go.
package dodge

import (
	"math"
	"slices"
)

// Sizes are in pixels, with y down.
const (
	Width  = 320
	Height = 240
	ShipY  = 220
	Radius = 10
)

// Rock is the centre of a falling rock.
type Rock struct{ X, Y float64 }

// Game is a ship that dodges rocks.
type Game struct {
	ShipX float64
	Rocks []Rock
	Ticks int
	Hit   bool
}

// Restart begins a new game.
func (g *Game) Restart() { *g = Game{ShipX: Width / 2, Rocks: g.Rocks[:0]} }

// Step plays a sixtieth of a second. move is -1, 0 or 1, and random draws a whole number below n.
func (g *Game) Step(move int, random func(n int) int) {
	g.Ticks++
	g.ShipX = min(max(g.ShipX+float64(3*move), Radius), Width-Radius)
	if g.Ticks%12 == 0 {
		g.Rocks = append(g.Rocks, Rock{X: float64(random(Width)), Y: -Radius})
	}
	for i := range g.Rocks {
		rock := &g.Rocks[i]
		rock.Y += 3
		g.Hit = g.Hit || math.Hypot(rock.X-g.ShipX, rock.Y-ShipY) < 2*Radius
	}
	g.Rocks = slices.DeleteFunc(g.Rocks, func(r Rock) bool { return r.Y > Height+Radius })
}
