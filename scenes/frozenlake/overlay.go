package frozenlake

import (
	"fmt"
	"math"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/geom"
)

// overlay shows the policy and the value of the brain that plays, in each cell. It is empty while none does.
type overlay struct {
	brain   *agents.Brain
	actor   *agents.Actor
	cells   []estimate
	highest float64 // value
}

// estimate is what a brain makes of one cell.
type estimate struct {
	chances  [4]float32
	value    float64
	hasValue bool
}

// Borrow asks the brain about every cell. It asks each time, as a brain may be learning.
func (l *lake) Borrow(_ *agents.Agent, brain *agents.Brain) {
	o := &l.overlay
	o.cells = o.cells[:0]
	o.highest = 0
	if brain == nil {
		return
	}
	if brain != o.brain {
		o.brain = brain
		o.actor = brain.NewActor(0)
	}
	observation := make([]float32, l.cells())
	for cell := range observation {
		clear(observation)
		observation[cell] = 1
		o.actor.Reset()
		chances, value, hasValue := o.actor.Assess(observation)
		o.cells = append(o.cells, estimate{chances: [4]float32(chances), value: float64(value), hasValue: hasValue})
		if !l.ends(cell) {
			o.highest = max(o.highest, float64(value))
		}
	}
}

// tint returns the colour of a cell's ice, which runs from cold to warm with its value.
func (o *overlay) tint(cell int, ice canvas.Color) canvas.Color {
	if len(o.cells) == 0 || !o.cells[cell].hasValue || o.highest <= 0 {
		return ice
	}
	warmth := 2 * max(o.cells[cell].value/o.highest, 0)
	if warmth < 1 {
		return canvas.Blue.Mix(snow, warmth)
	}
	return snow.Mix(canvas.Yellow.Mix(canvas.Orange, warmth-1), warmth-1)
}

// draw shows a cell's value, and an arrow for each action that grows with its chance.
func (o *overlay) draw(c *canvas.Canvas, cell int) {
	if len(o.cells) == 0 {
		return
	}
	e := o.cells[cell]
	for move, chance := range e.chances {
		if chance < 0.05 {
			continue
		}
		c.Push(geom.V(0, -0.05), math.Pi-float64(move)*math.Pi/2, 0.35+0.65*float64(chance))
		tail := -0.2 * float64(chance)
		c.Line(geom.V(tail, 0), geom.V(0.1, 0), 0.075, canvas.Navy)
		c.Polygon(canvas.Navy, geom.V(0.27, 0), geom.V(0.05, 0.15), geom.V(0.05, -0.15))
		c.Pop()
	}
	if e.hasValue {
		c.Text(fmt.Sprintf("%.2f", e.value), geom.V(0, 0.34), 0.17, canvas.Navy.Fade(0.8))
	}
}
