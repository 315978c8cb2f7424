// Package platformer is a side-view game on levels made for Tiled: run to the flag,
// over pits, planks and lifts, past spikes and the slimes that crawl out of burrows.
package platformer

import (
	"math"
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/physics"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/tilemap"
)

var runner = &agents.Behavior{
	Name: "Runner",
	Branches: []agents.Branch{
		{{Name: "stand"}, {Name: "left", Key: "A"}, {Name: "right", Key: "D"}},
		{{Name: "nothing"}, {Name: "jump", Key: "Space"}, {Name: "drop", Key: "S"}},
	},
	DecisionPeriod: 4,
	Responsive:     true,
}

// The actions of the second branch.
const (
	jump = 1
	drop = 2
)

// Lengths are in cells, and times in seconds.
const (
	gravity    = 40
	runSpeed   = 7
	jumpSpeed  = 15 // clears 2 cells upward, and 4 across
	liftSpeed  = 3
	slimeSpeed = 2
	slimeEvery = 3
)

type game struct {
	world  *scenes.World
	level  *tilemap.Map
	agent  *agents.Agent
	hero   *physics.Character
	facing float64

	// Each body's Data is the object that it was made for.
	lifts, coins []*physics.Body
	slimes       []*physics.Character
	burrows      []*tilemap.Object
	spawn        *scenes.Timer

	finished, collected *scenes.Stat
}

func build(w *scenes.World, level *tilemap.Map) scenes.Scene {
	g := &game{world: w, level: level, burrows: level.Objects("burrow"), spawn: w.AddTimer()}
	g.finished, g.collected = w.AddStat("finished"), w.AddStat("coins")
	w.Physics.Gravity = geom.V(0, -gravity)
	level.AddShapes(w.Physics.Ground)
	for _, o := range level.Objects("lift") {
		g.lifts = append(g.lifts, addObject(w.Physics.AddKinematicBody(), o))
	}
	g.hero = w.Physics.AddCharacter(0.6, 0.9)
	g.hero.Shape.Tag = "hero"
	g.agent = w.AddAgent(runner, 0, g.senses()...)

	w.Physics.AddHandler("hero", "coin").OnBegin = g.collect
	w.Physics.AddHandler("hero", "slime").OnBegin = g.meetSlime
	w.Physics.AddHandler("hero", "spikes").OnBegin = func(*physics.Contact) { g.lose() }
	w.Physics.AddHandler("hero", "flag").OnBegin = func(*physics.Contact) { g.win() }
	return g
}

// addObject gives a body the place and the shapes of one of the level's objects.
func addObject(body *physics.Body, o *tilemap.Object) *physics.Body {
	body.Data = o
	body.SetPosition(o.Center)
	o.AddShapes(body)
	return body
}

func (g *game) Reset(w *scenes.World) {
	g.hero.SetPosition(g.level.Objects("start")[0].Center)
	g.facing = 1
	// The world has removed the last round's coins and slimes.
	g.coins, g.slimes = g.coins[:0], g.slimes[:0]
	for _, o := range g.level.Objects("coin") {
		g.coins = append(g.coins, addObject(w.Physics.AddStaticBody(), o))
	}
	for _, lift := range g.lifts {
		home := lift.Data.(*tilemap.Object)
		lift.SetPosition(home.Center.Add(geom.V(w.Rand.Range(0, home.Number("travel", 0)), 0)))
		lift.SetVelocity(geom.V(liftSpeed, 0))
	}
	g.spawn.Start(w.Rand.Range(0.1, slimeEvery))
}

func (g *game) Tick(w *scenes.World) {
	g.steerHero()
	g.turnLifts()
	g.moveSlimes()
	if g.spawn.Rang() {
		g.spawnSlimes()
		g.spawn.Start(slimeEvery)
	}

	before := g.hero.Position().X
	w.Simulate()
	g.agent.AddReward((g.hero.Position().X - before) / 20)
	if g.hero.Position().Y < g.level.Bounds.Min.Y || g.hero.Crushed() {
		g.lose()
	}
}

func (g *game) steerHero() {
	direction := [...]float64{0, -1, 1}[g.agent.Choice(0)]
	g.hero.Walk(direction * runSpeed)
	if direction != 0 {
		g.facing = direction
	}
	switch {
	case g.agent.Choice(1) == jump && g.hero.Grounded():
		g.hero.Jump(jumpSpeed)
		g.world.Emit("sounds/jump.wav", g.hero.Position(), 0)
	case g.agent.Choice(1) == drop:
		g.hero.Drop()
	}
}

// turnLifts sends each lift back when it reaches an end of its run.
func (g *game) turnLifts() {
	for _, lift := range g.lifts {
		home := lift.Data.(*tilemap.Object)
		gone := lift.Position().X - home.Center.X
		if gone <= 0 || gone >= home.Number("travel", 0) {
			lift.SetVelocity(geom.V(math.Copysign(liftSpeed, -gone), 0))
		}
	}
}

// moveSlimes lets them crawl to the left, until they meet a wall or fall.
func (g *game) moveSlimes() {
	for _, slime := range g.slimes {
		slime.Walk(-slimeSpeed)
		if slime.Wall() != nil || slime.Velocity().Y < -jumpSpeed {
			slime.Remove()
		}
	}
	g.slimes = slices.DeleteFunc(g.slimes, func(slime *physics.Character) bool { return !slime.Enabled() })
}

// spawnSlimes wakes the burrows that the hero is coming to, but is not yet at.
func (g *game) spawnSlimes() {
	for _, burrow := range g.burrows {
		ahead := burrow.Center.X - g.hero.Position().X
		if ahead > 5 && ahead < 25 {
			slime := g.world.Physics.AddCharacter(0.8, 0.6)
			slime.Shape.Tag = "slime"
			slime.SetPosition(burrow.Center)
			g.slimes = append(g.slimes, slime)
		}
	}
}

func (g *game) collect(c *physics.Contact) {
	c.B.Body().Remove()
	g.collected.Add(0, 1)
	g.agent.AddReward(0.05)
	g.world.Emit("sounds/coin.wav", c.B.Body().Position(), 0)
}

// meetSlime squashes a slime from above. From any other side it is deadly.
func (g *game) meetSlime(c *physics.Contact) {
	if c.Normal.Y > -0.5 {
		g.lose()
		return
	}
	c.B.Body().Remove()
	g.hero.Jump(jumpSpeed / 2)
	g.world.Emit("kill", c.B.Body().Position(), 0)
}

func (g *game) win() {
	g.finished.Add(0, 1)
	g.agent.AddReward(2)
	g.world.Emit("point", g.hero.Position(), 0)
	g.world.End()
}

func (g *game) lose() {
	g.agent.AddReward(-2)
	g.world.Emit("fall", g.hero.Position(), 0)
	g.world.End()
}
