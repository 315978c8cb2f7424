package fourinarow

import (
	"strconv"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/geom"
)

func (g *game) Draw(c *canvas.Canvas, between float64) {
	frame := geom.R(0, 0, columns, rows).Grow(0.15)
	c.Camera(geom.R(-0.6, -0.9, columns+0.6, rows+1.2))
	c.Clear(canvas.Navy)
	c.RoundRect(frame, 0.4, canvas.Slate)
	for column := range columns {
		x := float64(column) + 0.5
		c.Text(strconv.Itoa(column+1), geom.V(x, -0.5), 0.35, canvas.Steel)
		for row := rows - 1; row >= 0; row-- {
			c.Circle(geom.V(x, float64(row)+0.5), 0.43, canvas.Ink)
		}
		for row := range g.heights[column] {
			at := geom.V(x, float64(row)+0.5)
			team := 0
			if g.discs[1]&cell(column, row) != 0 {
				team = 1
			}
			if column == g.last && row == g.heights[column]-1 && g.falling.Running() {
				fallen := 1 - (g.falling.Left()-between/ticksPerSecond)/fallSeconds
				at = geom.V(x, rows+0.6).Lerp(at, fallen*fallen)
			}
			drawDisc(c, at, team)
		}
	}
	if !g.falling.Running() && !g.discs[g.turn].hasFour() && g.moves < columns*rows {
		drawDisc(c, geom.V(columns/2.0, rows+0.65), g.turn)
	}
}

func drawDisc(c *canvas.Canvas, at geom.Vec, team int) {
	c.Circle(at, 0.4, canvas.Team(team))
	c.Ring(at, 0.27, 0.05, canvas.Ink.Fade(0.25))
}
