package kaz

import (
	"math"
	"slices"

	"github.com/gymkhana/gymkhana/assets"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
)

// Classic is the scene "kaz": PettingZoo's knights_archers_zombies_v11, with its quirks.
var Classic = &scenes.Definition{
	Name:           "kaz",
	About:          "Knights Archers Zombies, exactly as in PettingZoo",
	Guide:          classicGuide,
	Files:          assets.Scene("kaz"),
	TicksPerSecond: stepsPerSecond,
	MaxTicks:       maxSteps,
	Params: slices.Concat(sharedParams, []scenes.Param{
		{Name: "line_death", Choices: scenes.Switch, About: "whether walking off the top or the bottom kills"},
		{Name: "max_cycles", Default: maxSteps, Min: 1, Max: maxSteps, Whole: true, About: "the steps after which the game is cut short"},
		{Name: "obs_method", Choices: []string{"vector", "vector-masked", "vector-sequence", "image"}, Fixed: true, About: "what the agents observe"},
	}),
	New: newClassic,
}

// These are the original's cosines and sines to the last bit, since a heading's
// round-off can move a fighter or an arrow by a pixel.
var (
	rightTurn = geom.V(0.984807753012208, 0.17364817766693033)
	leftTurn  = geom.V(0.984807753012208, -0.1736481776669304)
	// swordTurns runs from +40 to -60 degrees.
	swordTurns = [swingSteps]geom.Vec{
		{X: 0.766044443118978, Y: 0.6427876096865393}, {X: 0.9396926207859084, Y: 0.3420201433256687}, {X: 1},
		{X: 0.9396926207859084, Y: -0.3420201433256686}, {X: 0.7660444431189778, Y: -0.6427876096865396},
		{X: 0.5000000000000001, Y: -0.8660254037844386},
	}
)

// sides gives the side of a fighter's box for each turn of a quarter circle.
var sides = [...]int{32, 37, 41, 43, 45, 45, 43, 41, 37}

// thing is anything in the hall. Its box is upright, whatever its heading.
type thing struct {
	center, size point
	heading      geom.Vec
	before       point // the centre a step ago, for drawing
	age          int   // in steps
}

func newThing(center, size point, heading geom.Vec) thing {
	return thing{center: center, size: size, heading: heading, before: center}
}

func (t *thing) corner() point { return point{t.center.x - t.size.x/2, t.center.y - t.size.y/2} }

func (t *thing) overlaps(other *thing) bool {
	a, b := t.corner(), other.corner()
	return a.x < b.x+other.size.x && b.x < a.x+t.size.x && a.y < b.y+other.size.y && b.y < a.y+t.size.y
}

type player struct {
	fighter
	thing
	turns   int     // to the right, from straight up
	weapons []thing // its sword or its arrows, oldest first
	unpaid  int     // kills
	// touched says that it has met a zombie or died. One that cannot be killed
	// plays on unseen, but no longer keeps the game going.
	touched bool
}

type classic struct {
	rules
	players   []*player
	zombies   []thing // oldest first
	lineDeath bool
	maxCycles int
}

func newClassic(w *scenes.World) scenes.Scene {
	g := &classic{rules: newRules(w)}
	g.zombies = make([]thing, 0, g.maxZombies)
	for _, f := range roster(w) {
		g.players = append(g.players, &player{fighter: f, weapons: make([]thing, 0, g.maxArrows+1)})
	}
	for _, p := range g.players {
		p.addAgent(w, 1, g.sensor(p))
		p.agent.Scripts = g.scripts(p)
	}
	return g
}

func (g *classic) Reset(w *scenes.World) {
	g.reset()
	g.zombies = g.zombies[:0]
	g.lineDeath = w.Param("line_death") == 1
	g.maxCycles = int(w.Param("max_cycles"))
	for _, p := range g.players {
		start := p.reset(w)
		p.thing = newThing(start, point{fighterSize, fighterSize}, geom.V(0, -1))
		p.turns = 0
		p.weapons = p.weapons[:0]
		p.unpaid = 0
		p.touched = !p.agent.Present()
	}
}

func (g *classic) Tick(w *scenes.World) {
	var last *player
	for _, p := range g.players {
		p.before = p.center
		if p.agent.Present() {
			g.payKills(p)
			g.act(p)
			last = p
		}
	}
	for _, p := range g.players {
		p.moveWeapons()
		g.strike(p)
	}
	for _, p := range g.players {
		g.bite(p)
	}
	g.moveZombies()
	if !slices.ContainsFunc(g.players, func(p *player) bool { return !p.touched }) {
		w.End()
	}
	// The original pays whoever is next to act; the others wait a step for theirs.
	first := slices.IndexFunc(g.players, func(p *player) bool { return p.agent.Present() })
	if first >= 0 {
		g.payKills(g.players[first])
	} else {
		g.payKills(last)
	}
	if w.Ticks() >= g.maxCycles {
		w.TimeOut()
	}
}

func (g *classic) payKills(p *player) {
	if p.unpaid > 0 {
		g.pay(&p.fighter, p.unpaid)
		p.unpaid = 0
	}
}

func (g *classic) act(p *player) {
	if p.knight && len(p.weapons) > 0 {
		return
	}
	switch p.agent.Action() {
	case forward:
		p.walk(fighterSpeed)
	case back:
		p.walk(-fighterSpeed)
	case turnLeft:
		p.turn(-1, leftTurn)
	case turnRight:
		p.turn(1, rightTurn)
	case attack:
		if p.knight {
			p.weapons = append(p.weapons, newThing(p.center, point{swordSize, swordSize}, p.heading))
			g.world.Emit("swing", p.center.vec(), 0)
		} else if g.shoot(&p.fighter, g.arrows(), p.center.vec()) {
			p.weapons = append(p.weapons, newThing(p.center, point{arrowSize, arrowSize}, p.heading))
		}
	}
	const margin = fighterSize / 2
	y := p.center.y
	p.center.x = min(max(p.center.x, wallWidth+margin), width-wallWidth-margin)
	p.center.y = min(max(y, margin), height-margin)
	if g.lineDeath && y != p.center.y {
		g.kill(p)
	}
}

func (p *player) walk(speed float64) {
	p.center.x += int(math.RoundToEven(speed * p.heading.X))
	p.center.y += int(math.RoundToEven(speed * p.heading.Y))
}

func (p *player) turn(turns int, by geom.Vec) {
	const circle = 360 / turnDegrees
	p.turns = (p.turns + turns + circle) % circle
	p.heading = p.heading.Rotate(by)
	side := sides[p.turns%len(sides)]
	p.size = point{side, side}
}

func (g *classic) arrows() (count int) {
	for _, p := range g.players {
		if !p.knight {
			count += len(p.weapons)
		}
	}
	return count
}

func (p *player) moveWeapons() {
	kept := p.weapons[:0]
	for _, t := range p.weapons {
		t.before = t.center
		var inPlay bool
		if p.knight {
			inPlay = p.swing(&t)
		} else {
			inPlay = t.fly()
		}
		if inPlay {
			kept = append(kept, t)
		}
	}
	p.weapons = kept
}

// swing moves the sword, and reports whether it is still out.
func (p *player) swing(sword *thing) bool {
	if sword.age == swingSteps {
		return false
	}
	reach := p.heading.Rotate(swordTurns[sword.age]).Scale(float64(swordSize+p.size.x) / 2)
	sword.center = point{p.center.x + int(reach.X), p.center.y + int(reach.Y)}
	sword.age++
	return true
}

// fly moves an arrow, dropping the fraction, and reports whether it is still in the hall.
func (t *thing) fly() bool {
	to := t.center.vec().Add(t.heading.Scale(arrowSpeed))
	t.center = point{int(to.X), int(to.Y)}
	corner := t.corner()
	return corner.x >= 0 && corner.y >= 0 && corner.x <= width && corner.y <= height
}

// strike kills every zombie that one of the player's weapons is on.
func (g *classic) strike(p *player) {
	for i := 0; i < len(p.weapons); i++ {
		before := p.unpaid
		for z := 0; z < len(g.zombies); z++ {
			if p.weapons[i].overlaps(&g.zombies[z]) {
				g.countKill(&p.fighter, g.zombies[z].center.vec())
				g.zombies = slices.Delete(g.zombies, z, z+1)
				p.unpaid++
				z--
			}
		}
		if p.unpaid > before && !p.knight {
			p.weapons = slices.Delete(p.weapons, i, i+1)
			i--
		}
	}
}

func (g *classic) bite(p *player) {
	for z := 0; z < len(g.zombies) && !p.touched; z++ {
		p.touched = p.overlaps(&g.zombies[z])
		if p.touched && p.killable {
			g.kill(p)
		}
	}
}

// kill takes a knight's sword with it. An archer's arrows fly on.
func (g *classic) kill(p *player) {
	g.fall(&p.fighter, p.center.vec())
	p.touched = true
	if p.knight {
		p.weapons = p.weapons[:0]
	}
}

func (g *classic) moveZombies() {
	for i := range g.zombies {
		z := &g.zombies[i]
		z.before = z.center
		z.center.y += zombieSpeed
		z.age++
		if z.age%wobbleSteps == 0 {
			z.center.x += g.wobble(z.corner().x)
		}
		if z.corner().y > zombieBottom {
			g.escape(z.center.vec())
		}
	}
	if left, due := g.spawn(len(g.zombies)); due {
		center := point{left + zombieWidth/2, zombieTop + zombieHeight/2}
		g.zombies = append(g.zombies, newThing(center, point{zombieWidth, zombieHeight}, geom.V(0, 1)))
	}
}
