// Package tag is a chase between two roles. The chaser is faster and the runner
// turns more tightly, and the only reward is a win or a loss.
package tag

import (
	"embed"
	"math"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/sensors"
)

//go:embed models
var files embed.FS

// Definition describes the game. It has no preset, so it trains with auto.
var Definition = &scenes.Definition{
	Name:           "tag",
	About:          "Catch the runner within ten seconds, or stay free that long",
	Guide:          scenes.Guide{Seats: []string{"Chaser", "Runner"}},
	TicksPerSecond: 30,
	MaxTicks:       roundTicks,
	Rival:          "direct",
	Files:          files,
	New:            build,
}

const (
	roundTicks  = 300
	fieldRadius = 6.0
	bodyRadius  = 0.3
	leastApart  = 4.0 // at the start
)

// The teams.
const (
	chaser = iota
	runner
)

// roles gives each team's speed, and its fastest turn in radians a second.
var roles = [2]struct {
	name        string
	speed, turn float64
}{{"Chaser", 4, 2.5}, {"Runner", 3.2, 4.5}}

type player struct {
	agent    *agents.Agent
	position geom.Vec
	angle    float64
}

type game struct {
	players [2]player
	world   *scenes.World
}

func build(w *scenes.World) scenes.Scene {
	g := &game{world: w}
	for team, role := range roles {
		behavior := &agents.Behavior{Name: role.name, Axes: []agents.Axis{{Name: "steer", Less: "A", More: "D"}}, DecisionPeriod: 4}
		view := sensors.Vector("view", 7, func(dst []float32) { g.observe(team, dst) })
		g.players[team].agent = w.AddAgent(behavior, team, view)
	}
	g.players[chaser].agent.Scripts = map[string]agents.Script{"direct": pursue}
	g.players[runner].agent.Scripts = map[string]agents.Script{"direct": flee}
	return g
}

// observe gives the other player's place and heading, and the field's centre, as a player sees them. Then it gives the time.
func (g *game) observe(team int, dst []float32) {
	own, other := &g.players[team], &g.players[1-team]
	heading := geom.Heading(own.angle)
	for i, v := range [...]geom.Vec{
		other.position.Sub(own.position).Scale(1 / fieldRadius),
		geom.Heading(other.angle),
		own.position.Scale(-1 / fieldRadius),
	} {
		seen := v.Unrotate(heading)
		dst[2*i], dst[2*i+1] = float32(seen.X), float32(seen.Y)
	}
	dst[6] = float32(g.world.Ticks()) / roundTicks
}

func (g *game) Reset(w *scenes.World) {
	for {
		for i := range g.players {
			p := &g.players[i]
			p.position = geom.Heading(w.Rand.Range(-math.Pi, math.Pi)).Scale(w.Rand.Range(0, fieldRadius-1))
			p.angle = w.Rand.Range(-math.Pi, math.Pi)
		}
		if g.distance() >= leastApart {
			return
		}
	}
}

func (g *game) distance() float64 { return g.players[chaser].position.Dist(g.players[runner].position) }

func (g *game) Tick(w *scenes.World) {
	for team, role := range roles {
		p := &g.players[team]
		p.angle -= float64(p.agent.Axis(0) * role.turn * w.Dt())
		p.position = p.position.Add(geom.Heading(p.angle).Scale(role.speed * w.Dt()))
		if p.position.Len() > fieldRadius-bodyRadius {
			p.position = p.position.Unit().Scale(fieldRadius - bodyRadius)
		}
	}
	switch {
	case g.distance() < 2*bodyRadius:
		g.win(w, chaser)
	case w.Ticks() >= roundTicks:
		g.win(w, runner)
	}
}

func (g *game) win(w *scenes.World, team int) {
	g.players[team].agent.AddReward(1)
	g.players[1-team].agent.AddReward(-1)
	w.Emit("point", g.players[runner].position, team)
	w.Win(team)
}

// pursue steers straight for the runner.
func pursue(d agents.Decision) { steerToward(d, seen(d, 0)) }

// flee steers away from the chaser, and more toward the centre the nearer the fence is.
func flee(d agents.Decision) {
	centre := seen(d, 4)
	steerToward(d, centre.Scale(1.5*centre.Len()).Sub(seen(d, 0).Unit()))
}

func seen(d agents.Decision, at int) geom.Vec {
	return geom.V(float64(d.Observation[at]), float64(d.Observation[at+1]))
}

func steerToward(d agents.Decision, way geom.Vec) { d.Action[0] = float32(-3 * way.Angle()) }
