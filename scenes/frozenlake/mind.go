package frozenlake

import (
	"fmt"
	"math"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/geom"
)

// mind is what the brain that plays thinks of each cell. It is empty while none does.
type mind struct {
	brain    *agents.Brain
	actor    *agents.Actor
	opinions []opinion
	highest  float64 // value
}

type opinion struct {
	chances [4]float32
	value   float64
	valued  bool
}

// Borrow asks the brain about every cell. It asks each time, as a brain may be learning.
func (l *lake) Borrow(_ *agents.Agent, brain *agents.Brain) {
	m := &l.mind
	if m.opinions, m.highest = m.opinions[:0], 0; brain == nil {
		return
	}
	if brain != m.brain {
		m.brain, m.actor = brain, brain.NewActor(0)
	}
	observation := make([]float32, l.cells())
	for cell := range observation {
		clear(observation)
		observation[cell] = 1
		m.actor.Reset()
		chances, value, valued := m.actor.Assess(observation)
		m.opinions = append(m.opinions, opinion{[4]float32(chances), float64(value), valued})
		if !l.ends(cell) {
			m.highest = max(m.highest, float64(value))
		}
	}
}

// tint returns the colour of a cell's ice, which runs from cold to warm with its value.
func (m *mind) tint(cell int, ice canvas.Color) canvas.Color {
	if len(m.opinions) == 0 || !m.opinions[cell].valued || m.highest <= 0 {
		return ice
	}
	warmth := 2 * max(m.opinions[cell].value/m.highest, 0)
	if warmth < 1 {
		return canvas.Blue.Mix(snow, warmth)
	}
	return snow.Mix(canvas.Yellow.Mix(canvas.Orange, warmth-1), warmth-1)
}

// draw shows a cell's value, and an arrow for each action that grows with its chance.
func (m *mind) draw(c *canvas.Canvas, cell int) {
	if len(m.opinions) == 0 {
		return
	}
	o := m.opinions[cell]
	for move, chance := range o.chances {
		if chance < 0.05 {
			continue
		}
		c.Push(geom.V(0, -0.05), math.Pi-float64(move)*math.Pi/2, 0.35+0.65*float64(chance))
		tail := -0.2 * float64(chance)
		c.Line(geom.V(tail, 0), geom.V(0.1, 0), 0.075, canvas.Navy)
		c.Polygon(canvas.Navy, geom.V(0.27, 0), geom.V(0.05, 0.15), geom.V(0.05, -0.15))
		c.Pop()
	}
	if o.valued {
		c.Text(fmt.Sprintf("%.2f", o.value), geom.V(0, 0.34), 0.17, canvas.Navy.Fade(0.8))
	}
}
