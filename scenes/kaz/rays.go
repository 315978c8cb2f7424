package kaz

import (
	"math"
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/assets"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/physics"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/sensors"
)

// Rays is the scene "kaz-rays": the same game with round bodies that move
// smoothly, and agents that see by rays.
var Rays = &scenes.Definition{
	Name:           "kaz-rays",
	About:          "Knights Archers Zombies on the engine's physics and rays",
	Guide:          raysGuide,
	Files:          assets.Scene("kaz-rays"),
	TicksPerSecond: stepsPerSecond * ticksPerStep,
	MaxTicks:       maxSteps * ticksPerStep,
	Params:         sharedParams,
	New:            newBattle,
}

// ticksPerStep is the decision period: agents decide as often as in the original.
const ticksPerStep = 2

// Categories of shapes. Fighters meet walls and zombies, and weapons only zombies.
const (
	wallLayer = 1 << iota
	fighterLayer
	weaponLayer
	zombieLayer
)

type battle struct {
	rules
	heroes []*hero
	// Bodies are made once, and disabled while they are out of play.
	zombies []*zombie
	arrows  []*weapon
}

type hero struct {
	fighter
	body  *physics.Body
	sword *weapon       // nil for an archer
	swing *scenes.Timer // runs while the sword is out
}

type weapon struct {
	*physics.Body
	owner *hero
}

type zombie struct {
	*physics.Body
	age int // in steps
}

func newBattle(w *scenes.World) scenes.Scene {
	b := &battle{rules: newRules(w)}
	w.Physics.Slop = 0.5
	w.Physics.OnBegin = b.contactBegan
	const thickness = 50
	room := geom.R(wallWidth, 0, width-wallWidth, height).Grow(thickness)
	corners := [...]geom.Vec{room.Min, geom.V(room.Max.X, room.Min.Y), room.Max, geom.V(room.Min.X, room.Max.Y), room.Min}
	for i := range 4 {
		wall := w.Physics.Ground.AddSegment(corners[i], corners[i+1], thickness)
		wall.Filter = physics.Filter{Categories: wallLayer, Mask: fighterLayer}
	}
	for range b.maxZombies {
		z := &zombie{Body: addSensorDisc(w, zombieHeight, physics.Filter{Categories: zombieLayer})}
		z.Data = z
		b.zombies = append(b.zombies, z)
	}
	for range b.maxArrows {
		b.arrows = append(b.arrows, newWeapon(w, arrowSize, nil))
	}
	for _, f := range roster(w) {
		b.heroes = append(b.heroes, b.newHero(f))
	}
	return b
}

// addSensorDisc adds a disc that moves as it is told, and reports contacts without pushing anything.
func addSensorDisc(w *scenes.World, size float64, filter physics.Filter) *physics.Body {
	body := w.Physics.AddKinematicBody()
	shape := body.AddCircle(size/2, geom.Vec{})
	shape.Sensor = true
	shape.Discrete = true
	shape.Filter = filter
	return body
}

func newWeapon(w *scenes.World, size float64, owner *hero) *weapon {
	body := addSensorDisc(w, size, physics.Filter{Categories: weaponLayer, Mask: zombieLayer})
	made := &weapon{Body: body, owner: owner}
	body.Data = made
	return made
}

func (b *battle) newHero(f fighter) *hero {
	w := b.world
	h := &hero{fighter: f, body: w.Physics.AddBody(1, math.Inf(1)), swing: w.AddTimer()}
	h.body.Data = h
	shape := h.body.AddCircle(fighterSize/2, geom.Vec{})
	shape.Filter = physics.Filter{Categories: fighterLayer, Mask: wallLayer | zombieLayer}
	if h.knight {
		h.sword = newWeapon(w, swordSize, h)
	}
	// Rays as thick as an arrow show where a shot would land. Thicker ones leave no gap all around.
	zombies := physics.Filter{Mask: zombieLayer}
	h.addAgent(w, ticksPerStep,
		sensors.Vector("state", 7, h.observe),
		&sensors.Rays{Name: "aim", Body: h.body, PerSide: 8, Degrees: 40, Radius: arrowSize / 2, Length: width, Filter: zombies, Sensors: true},
		&sensors.Rays{Name: "around", Body: h.body, PerSide: 9, Degrees: 171, Radius: 100, Length: width, Filter: zombies, Sensors: true},
	)
	h.agent.Scripts = map[string]agents.Script{"hunter": func(d agents.Decision) { d.Action[0] = float32(b.hunt(h)) }}
	return h
}

func (h *hero) observe(dst []float32) {
	at := h.body.Position()
	heading := h.body.Heading()
	dst[0] = sensors.Bit(h.knight)
	dst[1] = sensors.Bit(h.swing.Running())
	dst[2] = float32(h.reload) / reloads
	dst[3] = float32(at.X / width)
	dst[4] = float32(at.Y / height)
	dst[5] = float32(heading.X)
	dst[6] = float32(heading.Y)
}

func (b *battle) Reset(w *scenes.World) {
	b.reset()
	for _, body := range w.Physics.Bodies()[1:] { // all but the ground
		body.SetEnabled(false)
		body.SetPosition(geom.Vec{})
		body.SetAngle(0)
	}
	for _, h := range b.heroes {
		start := h.reset(w).vec()
		h.body.SetPosition(geom.V(min(start.X, width-wallWidth-fighterSize/2), start.Y))
		h.body.SetEnabled(h.agent.Present())
		h.body.SetAngle(-90 * geom.Degree)
	}
}

func (b *battle) Tick(w *scenes.World) {
	for _, h := range b.heroes {
		if h.agent.Present() {
			b.act(h)
		}
	}
	w.Simulate()
	for _, a := range b.arrows {
		if a.Enabled() && !hall.Contains(a.Position()) {
			a.SetEnabled(false)
		}
	}
	if w.Ticks()%ticksPerStep == 0 {
		b.steerZombies()
	}
	if !slices.ContainsFunc(b.heroes, func(h *hero) bool { return h.agent.Present() }) {
		w.End()
	}
}

func (b *battle) act(h *hero) {
	action := h.agent.Action()
	if h.swing.Running() {
		action = nothing
	}
	var speed, spin float64
	switch action {
	case forward:
		speed = fighterSpeed
	case back:
		speed = -fighterSpeed
	case turnLeft:
		spin = -turnDegrees
	case turnRight:
		spin = turnDegrees
	}
	h.body.SetVelocity(h.body.Heading().Scale(speed * stepsPerSecond))
	h.body.SetAngularVelocity(spin * geom.Degree * stepsPerSecond)
	// An action repeats until the next decision, but an attack counts once.
	attacks := action == attack && h.agent.Decided()
	if h.knight {
		b.wield(h, attacks)
	} else if attacks && b.shoot(&h.fighter, inPlay(b.arrows), h.body.Position()) {
		a := spare(b.arrows)
		a.owner = h
		a.SetPosition(h.body.Position())
		a.SetAngle(h.body.Angle())
		a.SetVelocity(h.body.Heading().Scale(arrowSpeed * stepsPerSecond))
	}
}

// wield sweeps a knight's sword from right to left while its swing lasts.
func (b *battle) wield(h *hero, attacks bool) {
	const seconds = float64(swingSteps) / stepsPerSecond
	const sweep = 110 * geom.Degree
	if attacks {
		h.swing.Start(seconds)
		b.world.Emit("swing", h.body.Position(), 0)
	}
	h.sword.SetEnabled(h.swing.Running())
	if h.sword.Enabled() {
		angle := h.body.Angle() - 70*geom.Degree + float64(sweep*h.swing.Left()/seconds)
		h.sword.SetPosition(h.body.Position().Add(geom.Heading(angle).Scale(fighterSize + 4)))
	}
}

func (b *battle) steerZombies() {
	if left, due := b.spawn(inPlay(b.zombies)); due {
		z := spare(b.zombies)
		z.age = 0
		z.SetPosition(point{left + zombieWidth/2, zombieTop + zombieHeight/2}.vec())
	}
	for _, z := range b.zombies {
		if !z.Enabled() {
			continue
		}
		if z.age%wobbleSteps == 0 {
			aside := b.wobble(int(math.Round(z.Position().X)) - zombieWidth/2)
			z.SetVelocity(geom.V(float64(aside)/wobbleSteps, zombieSpeed).Scale(stepsPerSecond))
		}
		z.age++
		if z.Position().Y > zombieBottom+zombieHeight/2 {
			b.escape(z.Position())
		}
	}
}

func (b *battle) contactBegan(c *physics.Contact) {
	z, _ := c.A.Body().Data.(*zombie) // zombies were added first, so they are A
	if z == nil || !z.Enabled() {
		return
	}
	switch other := c.B.Body().Data.(type) {
	case *weapon:
		b.countKill(&other.owner.fighter, z.Position())
		b.pay(&other.owner.fighter, 1)
		z.SetEnabled(false)
		if !other.owner.knight {
			other.SetEnabled(false)
		}
	case *hero:
		if other.killable {
			b.fall(&other.fighter, other.body.Position())
			other.body.SetEnabled(false)
			if other.knight {
				other.sword.SetEnabled(false)
			}
		}
	}
}

// hunt is the script "hunter", which knows where every zombie is. It picks its target as in kaz.
func (b *battle) hunt(h *hero) int {
	action := nothing
	least := math.Inf(1)
	for _, z := range b.zombies {
		to := z.Position().Sub(h.body.Position())
		rank := float64(z.age)
		if h.knight {
			rank = to.Len()
		} else if h.number == 0 {
			rank = -rank
		}
		if z.Enabled() && rank < least {
			action = h.hunt(to, h.body.Heading())
			least = rank
		}
	}
	return action
}

type pooled interface {
	Enabled() bool
	SetEnabled(bool)
}

func inPlay[T pooled](pool []T) (count int) {
	for _, item := range pool {
		if item.Enabled() {
			count++
		}
	}
	return count
}

// spare brings into play the first of a pool that is not.
func spare[T pooled](pool []T) T {
	item := pool[slices.IndexFunc(pool, func(item T) bool { return !item.Enabled() })]
	item.SetEnabled(true)
	return item
}
