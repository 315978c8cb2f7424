package platformer

import (
	"math"

	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/physics"
	"github.com/gymkhana/gymkhana/sensors"
)

// sight is how far the hero sees, in cells.
const sight = 8

// senses show only what is around the hero, so that what it learns on one level holds on the next.
func (g *game) senses() []sensors.Sensor {
	return []sensors.Sensor{
		sensors.Vector("motion", 3, func(dst []float32) {
			velocity := g.hero.Velocity().Scale(1.0 / jumpSpeed)
			dst[0], dst[1], dst[2] = float32(velocity.X), float32(velocity.Y), sensors.Bit(g.hero.Grounded())
		}),
		sensors.Vector("ground", 2*len(probes), g.probeGround),
		sensors.Vector("lift", 4, func(dst []float32) {
			for _, lift := range g.lifts {
				g.noteIfNearest(dst, lift)
			}
		}),
		sensors.Vector("slime", 4, func(dst []float32) {
			for _, slime := range g.slimes {
				g.noteIfNearest(dst, slime.Body)
			}
		}),
		&sensors.Rays{Body: g.hero.Body, Tags: []string{"plank", "coin"}, PerSide: 3, Degrees: 90, Length: sight, Sensors: true},
	}
}

// probes are the places, ahead of the hero, at which it sees the ground.
var probes = [...]float64{-1, -0.3, 0.3, 0.8, 1.3, 2, 2.7, 3.4, 4.1, 4.8, 5.6, 6.5}

// probeGround gives two numbers for each probe: how high the ground is there, and whether it is deadly.
func (g *game) probeGround(dst []float32) {
	const above, below = 2.5, 7
	for i, ahead := range probes {
		from := g.hero.Position().Add(geom.V(ahead, above))
		hit := g.world.Physics.Cast(physics.Ray{From: from, Direction: geom.V(0, -1), Length: above + below, Ignore: g.hero.Body})
		dst[2*i] = float32(1 - float64(3*hit.Fraction))
		dst[2*i+1] = sensors.Bit(hit.Shape == nil || hit.Shape.Tag == "spikes")
	}
}

// noteIfNearest writes a body's nearness, offset and speed, if it is in sight and nearer than the one in dst.
func (g *game) noteIfNearest(dst []float32, body *physics.Body) {
	offset := body.Position().Sub(g.hero.Position()).Scale(1.0 / sight)
	nearness := float32(1.5 - math.Abs(offset.X))
	if nearness > dst[0] {
		dst[0], dst[1], dst[2], dst[3] = nearness, float32(offset.X), float32(offset.Y), float32(body.Velocity().X/liftSpeed)
	}
}
