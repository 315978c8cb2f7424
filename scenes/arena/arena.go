package arena

import (
	"math"

	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/physics"
	"github.com/gymkhana/gymkhana/scenes"
)

const (
	halfFloor      = 10.0
	radius         = 0.5 // of a player, and of the flag
	reach          = halfFloor - radius
	borderRadius   = 0.25
	maxTicks       = 5000
	pointsPerRound = 5
	countdown      = 3.0 // seconds
	stepPenalty    = 1.0 / maxTicks
	holdingBonus   = 0.25 // a second, with countdown_reward=bonus
	shoveTicks     = 50   // a fall this soon after a contact was a shove
)

// Categories of shapes, so that each fan of rays sees only its own.
const (
	wallLayer = 1 << iota
	flagLayer
	playerLayer
	buttonLayer
)

type arena struct {
	world   *scenes.World
	level   *level
	players []*player
	flag    *physics.Body
	button  *button // nil if the level has none

	holder       *player // nil while the flag is free
	countdown    *scenes.Timer
	holderReward float64 // for each tick
	maxTicks     int
	lastContact  int // the tick on which the players last touched

	captures, falls, carelessFalls *scenes.Stat
}

func newArena(w *scenes.World, l *level) *arena {
	a := &arena{world: w, level: l, countdown: w.AddTimer(), captures: w.AddStat("captures")}
	w.Physics.Slop = 0.01
	w.Physics.OnBegin = a.contactBegan
	a.addWalls(w.Physics.Ground)
	a.flag = w.Physics.AddStaticBody()
	post := a.flag.AddCircle(radius, geom.Vec{})
	post.Tag = "flag"
	post.Elasticity = 0.5
	post.Filter.Categories = flagLayer
	if l.void {
		a.falls = w.AddStat("falls")
		a.carelessFalls = w.AddStat("careless_falls")
	}
	if l.hasButton {
		a.button = newButton(w)
	}
	for team := range l.players {
		a.players = append(a.players, newPlayer(a, team))
	}
	return a
}

func (a *arena) addWalls(ground *physics.Body) {
	add := func(w wall) *physics.Shape {
		shape := ground.AddSegment(w.from, w.to, w.radius)
		shape.Tag = "wall"
		shape.Filter.Categories = wallLayer
		return shape
	}
	// The void's edge is a wall that only rays meet. It stands a player's radius
	// further out, so that in both a ray ends as far as the player can go.
	side := halfFloor + borderRadius
	if a.level.void {
		side += radius
	}
	corner := geom.V(side, side)
	for range 4 {
		border := add(wall{from: corner, to: corner.Perp(), radius: borderRadius})
		border.Sensor = a.level.void
		corner = corner.Perp()
	}
	for _, w := range a.level.walls {
		add(w)
	}
}

func (a *arena) Reset(w *scenes.World) {
	side := w.Rand.Int(2)
	for team, p := range a.players {
		p.start = a.level.starts[(team+side)%2]
		p.sendHome()
	}
	a.Continue(w)
}

// Continue starts a point. The players stay as they are, unless they fell.
func (a *arena) Continue(w *scenes.World) {
	a.holder = nil
	a.lastContact = -shoveTicks
	a.maxTicks = int(w.Param("max_ticks"))
	switch int(w.Param("countdown_reward")) {
	case countdownFree:
		a.holderReward = 0
	case countdownBonus:
		a.holderReward = holdingBonus * w.Dt()
	case countdownPenalty:
		a.holderReward = -stepPenalty
	}
	for team, p := range a.players {
		p.mass = playerMass
		if team == 0 {
			p.mass = w.Param("agent_mass")
		}
		p.body.SetMass(p.mass)
		if a.fell(p) {
			p.sendHome()
		}
	}
	a.flag.EndContacts()
	a.flag.SetPosition(a.freePlace(w.Param("flag_max_position"), radius, false))
	for _, p := range a.players {
		if p.body.Position().Dist(a.flag.Position()) < 2*radius {
			p.sendHome()
		}
	}
	if a.button != nil {
		a.button.reset(w, a.freePlace(halfFloor-buttonHalf, buttonHalf*math.Sqrt2, true))
	}
}

// freePlace draws a place within limit on each axis where a circle touches no
// wall or player. If there seems to be none, a place on a player will do.
func (a *arena) freePlace(limit, size float64, avoidFlag bool) (place geom.Vec) {
	const tries = 200
	clearOf := func(b *physics.Body) bool { return b.Position().Dist(place) >= size+radius }
	for try := range 2 * tries {
		place = geom.V(a.world.Rand.Range(-limit, limit), a.world.Rand.Range(-limit, limit))
		free := !avoidFlag || clearOf(a.flag)
		for _, p := range a.players {
			free = free && clearOf(p.body)
		}
		if (free || try >= tries) && !a.level.inWall(place, size) {
			break
		}
	}
	return place
}

func (a *arena) Tick(w *scenes.World) {
	for _, p := range a.players {
		p.move()
	}
	w.Simulate()
	a.capture(w)
	if a.button != nil {
		a.button.tick(a)
	}
	for _, p := range a.players {
		if p == a.holder {
			p.agent.AddReward(a.holderReward)
		} else {
			p.agent.AddReward(-stepPenalty)
		}
	}
	if a.level.void && a.judgeFalls(w) {
		return
	}
	if a.countdown.Rang() {
		a.award(w, a.holder)
	} else if w.Ticks() >= a.maxTicks {
		w.TimeOut()
	}
}

func (a *arena) contactBegan(c *physics.Contact) {
	first, _ := c.A.Body().Data.(*player)
	second, _ := c.B.Body().Data.(*player)
	switch {
	case first != nil && second != nil:
		a.world.Emit("hit", first.body.Position().Lerp(second.body.Position(), 0.5), scenes.Nobody)
	case first != nil && c.B.Body() == a.flag:
		first.reachedFlag = true
	case second != nil && c.A.Body() == a.flag:
		second.reachedFlag = true
	}
}

// capture hands the flag to a player who began to touch it on this tick.
func (a *arena) capture(w *scenes.World) {
	var taker *player
	for _, p := range a.players {
		if p.reachedFlag && p != a.holder && (taker == nil || w.Rand.Int(2) == 0) {
			taker = p
		}
		p.reachedFlag = false
	}
	if taker != nil {
		a.holder = taker
		a.countdown.Start(countdown)
		a.captures.Add(taker.agent.Team, 1)
		w.Emit("capture", a.flag.Position(), taker.agent.Team)
	}
}

func (a *arena) fell(p *player) bool {
	at := p.body.Position()
	return a.level.void && max(math.Abs(at.X), math.Abs(at.Y)) > halfFloor
}

// judgeFalls ends the point, and reports so, if a player has left the floor.
func (a *arena) judgeFalls(w *scenes.World) bool {
	if len(a.players) == 2 && a.players[1].body.Touching(a.players[0].body) {
		a.lastContact = w.Ticks()
	}
	var standing *player
	fallen := 0
	for _, p := range a.players {
		if !a.fell(p) {
			standing = p
			continue
		}
		fallen++
		a.falls.Add(p.agent.Team, 1)
		w.Emit("fall", p.body.Position(), p.agent.Team)
	}
	if fallen == 0 {
		return false
	}
	if standing == nil || w.Ticks()-a.lastContact >= shoveTicks {
		for team := range a.players {
			a.carelessFalls.Add(team, 1)
		}
	}
	a.award(w, standing)
	return true
}

// award ends the point. With no winner, everybody loses reward and it is a draw.
func (a *arena) award(w *scenes.World, winner *player) {
	for _, p := range a.players {
		if p != winner {
			p.agent.AddReward(-1)
		}
	}
	if winner == nil {
		w.End()
		return
	}
	winner.agent.AddReward(1)
	w.Win(winner.agent.Team)
	w.Emit("point", a.flag.Position(), winner.agent.Team)
}

// rival returns the other player, or nil if there is none.
func (a *arena) rival(p *player) *player {
	if len(a.players) == 1 {
		return nil
	}
	return a.players[1-p.agent.Team]
}
