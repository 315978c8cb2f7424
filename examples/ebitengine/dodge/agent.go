package dodge

import (
	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/sensors"
)

// Definition describes the game to the trainer.
var Definition = &scenes.Definition{Name: "dodge", TicksPerSecond: 60, MaxTicks: 1800, New: newScene}

var pilot = &agents.Behavior{Name: "Pilot", DecisionPeriod: 3, Branches: []agents.Branch{{{Name: "left"}, {Name: "stay"}, {Name: "right"}}}}

// Scene is the game with an agent at the helm.
type Scene struct {
	Game
	agent *agents.Agent
}

func newScene(w *scenes.World) scenes.Scene {
	s := &Scene{}
	rays := &sensors.Rays{Tags: []string{"rock"}, PerSide: 7, Degrees: 90, Length: 120, Radius: Radius, Look: s.look}
	s.agent = w.AddAgent(pilot, 0, rays, sensors.Vector("place", 1, func(dst []float32) { dst[0] = float32(s.ShipX/Width*2 - 1) }))
	return s
}

func (s *Scene) look(g *sensors.Geometry) {
	g.From(geom.V(s.ShipX, ShipY), -90*geom.Degree)
	for _, rock := range s.Rocks {
		g.Circle("rock", geom.V(rock.X, rock.Y), Radius)
	}
}

// Reset starts a round.
func (s *Scene) Reset(*scenes.World) { s.Restart() }

// Tick pays 1 for each second survived.
func (s *Scene) Tick(w *scenes.World) {
	s.Step(s.agent.Action()-1, w.Rand.Int)
	s.agent.AddReward(w.Dt())
	if s.Hit {
		w.End()
	}
}
