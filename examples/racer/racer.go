// Package racer is a top-down car that sees by rays and steers continuously.
// It earns 10 for each lap that it drives in 20 seconds, and a wall ends the run.
package racer

import (
	"embed"
	"math"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/physics"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/sensors"
)

//go:embed presets models
var files embed.FS

// Definition is the scene "racer".
var Definition = &scenes.Definition{
	Name:     "racer",
	About:    "Drive as far as you can in 20 seconds without touching a wall",
	MaxTicks: 1000,
	Params:   []scenes.Param{{Name: "grip", About: "the most sideways acceleration that the tyres give", Default: 22, Min: 1, Max: 100}},
	Files:    files,
	New:      build,
}

var driver = &agents.Behavior{
	Name:           "Driver",
	Axes:           []agents.Axis{{Name: "steer", Less: "A", More: "D"}, {Name: "throttle", Less: "S", More: "W"}},
	DecisionPeriod: 4,
}

const (
	topSpeed  = 24.0
	crawl     = 4.0  // the least speed: a car that can stop learns to wait in front of bends
	power     = 16.0 // acceleration from rest, and of the brakes
	tightest  = 0.3  // turn, in radians for each unit driven
	roadWidth = 5.0
	pieces    = 60 // of each wall
)

// road returns the point that lies a share of a lap along the road, and some way outward from its middle.
func road(lap, outward float64) geom.Vec {
	middle := func(lap float64) geom.Vec {
		angle := 2 * math.Pi * lap
		p := geom.Heading(angle).Scale(17 + float64(4*geom.Sin(3*angle)) + float64(2*geom.Cos(2*angle)))
		return geom.V(float64(1.3*p.X), p.Y)
	}
	ahead := middle(lap + 0.001).Sub(middle(lap)).Unit()
	return middle(lap).Sub(ahead.Perp().Scale(outward))
}

type race struct {
	agent         *agents.Agent
	car           *physics.Body
	laps, crashes *scenes.Stat
}

func build(w *scenes.World) scenes.Scene {
	for i := 0.0; i < pieces; i++ {
		for _, side := range []float64{-roadWidth / 2, roadWidth / 2} {
			w.Physics.Ground.AddSegment(road(i/pieces, side), road((i+1)/pieces, side), 0.1)
		}
	}
	r := &race{car: w.Physics.AddBody(1, math.Inf(1)), laps: w.AddStat("laps"), crashes: w.AddStat("crashes")}
	shape := r.car.AddBox(1.8, 0.9)
	shape.Seams = true // it crashes into the posts of the fence too
	rays := &sensors.Rays{Body: r.car, PerSide: 4, Degrees: 80, Length: 25}
	r.agent = w.AddAgent(driver, 0, rays, sensors.Vector("velocity", 2, r.observeVelocity))
	r.agent.Scripts = map[string]agents.Script{"careful": careful}
	return r
}

// velocity is in the car's frame: X ahead, and Y to its left.
func (r *race) velocity() geom.Vec { return r.car.Velocity().Unrotate(r.car.Heading()) }

func (r *race) observeVelocity(dst []float32) {
	v := r.velocity().Scale(1 / topSpeed)
	dst[0] = float32(v.X)
	dst[1] = float32(v.Y)
}

func (r *race) Reset(w *scenes.World) {
	lap := w.Rand.Float()
	r.car.SetPosition(road(lap, w.Rand.Range(-1, 1)))
	r.car.SetAngle(road(lap+0.001, 0).Sub(road(lap, 0)).Angle())
}

func (r *race) Tick(w *scenes.World) {
	steer := r.agent.Axis(0)
	throttle := r.agent.Axis(1)
	before := r.car.Position()
	v := r.velocity()
	// The tyres cancel as much of the sideways speed as their grip allows. The rest is a skid.
	grip := float64(w.Param("grip") * w.Dt())
	v.Y -= min(max(v.Y, -grip), grip)
	v.X = max(v.X+float64(power*w.Dt()*(throttle-v.X/topSpeed)), crawl)
	r.car.SetVelocity(v.Rotate(r.car.Heading()))
	r.car.SetAngularVelocity(-steer * tightest * v.X)
	w.Simulate()

	// The road winds once around the origin, so the angle swept measures progress.
	now := r.car.Position()
	progress := geom.Atan2(before.Cross(now), before.Dot(now)) / (2 * math.Pi)
	r.laps.Add(0, progress)
	r.agent.AddReward(float64(10 * progress))
	if r.car.Touching(w.Physics.Ground) {
		r.agent.AddReward(-1)
		r.crashes.Add(0, 1)
		w.Emit("hit", now, 0)
		w.End()
	}
}

// careful steers toward the side with more room, at half the top speed.
func careful(d agents.Decision) {
	// Each ray gives a miss flag and a distance, and they alternate: ahead, right, left, right...
	for ray := 1; ray < 9; ray += 2 {
		right := d.Observation[2*ray+1]
		left := d.Observation[2*ray+3]
		d.Action[0] += 2 * (right - left)
	}
	d.Action[1] = 0.5
}
