package arena

import (
	"math"

	"github.com/gymkhana/gymkhana/physics"
	"github.com/gymkhana/gymkhana/sensors"
)

// sensors returns what a player observes. Everything is relative to the
// observer, so that one model plays either colour.
func (p *player) sensors() []sensors.Sensor {
	a := p.arena
	all := []sensors.Sensor{
		sensors.Vector("state", 7, p.observeState),
		&sensors.Rays{
			Body:    p.body,
			Tags:    []string{"flag", "rival", "wall"},
			PerSide: 10,
			Degrees: 150,
			Radius:  0.5,
			Length:  30,
			Filter:  physics.Filter{Mask: flagLayer | playerLayer | wallLayer},
			Sensors: true,
		},
	}
	if a.button != nil {
		rays := &sensors.Rays{
			Name:    "button rays",
			Body:    p.body,
			Tags:    []string{"button"},
			PerSide: 5,
			Degrees: 150,
			Radius:  1,
			Length:  30,
			Filter:  physics.Filter{Mask: buttonLayer},
			Sensors: true,
		}
		all = append(all, sensors.Vector("button", 3, p.observeButton), rays)
	}
	if a.world.Param("observe_distance") == 1 {
		all = append(all, sensors.Vector("flag distance", 1, p.observeDistance))
	}
	if a.level.revealed {
		all = append(all, sensors.Vector("flag place", 2, p.observePlace))
	}
	return all
}

func (p *player) observeState(dst []float32) {
	a := p.arena
	velocity := p.body.Velocity().Unrotate(p.body.Heading()).Scale(1 / topSpeed)
	dst[0] = sensors.Bit(a.holder == nil)
	dst[1] = sensors.Bit(a.holder == p)
	dst[2] = sensors.Bit(a.holder != nil && a.holder != p)
	dst[3] = float32(a.countdown.Left() / countdown)
	dst[4] = sensors.Bit(p.body.Touching(a.flag))
	dst[5] = float32(velocity.X)
	dst[6] = float32(velocity.Y)
}

func (p *player) observeDistance(dst []float32) {
	const diagonal = 2 * math.Sqrt2 * halfFloor
	dst[0] = float32(p.body.Position().Dist(p.arena.flag.Position()) / diagonal)
}

// observePlace gives what the chaser knows: where the flag is, seen from the player.
func (p *player) observePlace(dst []float32) {
	offset := p.arena.flag.Position().Sub(p.body.Position()).Unrotate(p.body.Heading())
	dst[0] = float32(offset.X / halfFloor)
	dst[1] = float32(offset.Y / halfFloor)
}

// observeButton is the same for every effect, so that a model trained with one can play the others.
func (p *player) observeButton(dst []float32) {
	dst[0] = sensors.Bit(p.arena.button.active())
	dst[1] = float32(p.pressed.Left() / boostSeconds)
	if rival := p.arena.rival(p); rival != nil {
		dst[2] = float32(rival.pressed.Left() / boostSeconds)
	}
}
