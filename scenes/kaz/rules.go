// Package kaz is Knights Archers Zombies: a team holds a hall against zombies
// that walk down it. The scene "kaz" (classic.go) is PettingZoo's v11, step for
// step. The scene "kaz-rays" (rays.go) is the same game on the engine's physics
// and rays, and is the one to copy for a team game. docs/reference/kaz.md has the rules.
//
//	func main() { cli.Main(kaz.Classic, kaz.Rays) }
package kaz

import (
	"fmt"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/sensors"
)

// Places are in pixels, with y down. Speeds are in pixels a step.
const (
	stepsPerSecond = 15
	maxSteps       = 900

	width, height = 1280, 720
	wallWidth     = 100

	fighterSize  = 32
	fighterSpeed = 25
	turnDegrees  = 10

	arrowSize  = 46
	arrowSpeed = 45
	reloads    = 3 // attacks that an archer spends between two shots
	swordSize  = 32
	swingSteps = 6

	zombieWidth, zombieHeight = 29, 31
	zombieSpeed               = 5
	wobbleSteps               = 3 // from one step aside to the next
	wobbleSize                = 30
	// These bound a zombie's top left corner.
	zombieLeft, zombieRight = 69, 1151
	zombieTop, zombieBottom = 5, 689
)

// The actions, in the original's order.
const (
	forward = iota
	back
	turnLeft
	turnRight
	attack
	nothing
)

var actions = agents.Branch{
	{Name: "forward", Key: "W"},
	{Name: "back", Key: "S"},
	{Name: "turn left", Key: "A"},
	{Name: "turn right", Key: "D"},
	{Name: "attack", Key: "Space"},
	{Name: "nothing"},
}

// The values of the parameter networks.
const (
	oneForAll = iota
	onePerRole
	onePerAgent
	archersAlone
)

// sharedParams are those of both scenes.
var sharedParams = []scenes.Param{
	{Name: "num_archers", Default: 2, Max: 10, Whole: true, Fixed: true, About: "how many archers start"},
	{Name: "num_knights", Default: 2, Max: 10, Whole: true, Fixed: true, About: "how many knights start"},
	{Name: "max_zombies", Default: 10, Min: 1, Max: 200, Whole: true, Fixed: true, About: "the most zombies at one time"},
	{Name: "max_arrows", Default: 10, Max: 200, Whole: true, Fixed: true, About: "the most arrows in the air"},
	{Name: "spawn_delay", Default: 20, Min: 1, Max: maxSteps, Whole: true, About: "the steps from one zombie to the next"},
	{Name: "killable_archers", Default: 1, Choices: scenes.Switch, About: "whether a zombie's touch kills an archer"},
	{Name: "killable_knights", Default: 1, Choices: scenes.Switch, About: "whether a zombie's touch kills a knight"},
	{Name: "networks", Choices: []string{"shared", "role", "agent", "archers"}, Fixed: true, About: "one network for all, for each role, for each agent, or for archers who play alone"},
	{Name: "group_share", Max: 1, Shaping: true, About: "the share of each kill that is paid as a group reward, and not to the killer"},
	{Name: "death_penalty", Max: 100, Shaping: true, About: "for training: what dying costs an agent"},
	{Name: "escape_penalty", Max: 100, Shaping: true, About: "for training: what an escaped zombie costs the group"},
}

// rules is the part of the game that both scenes play alike.
type rules struct {
	world *scenes.World
	// random draws a whole number below n. Tests put recorded draws in its place.
	random func(n int) int

	maxZombies, maxArrows  int
	spawnDelay, sinceSpawn int
	groupShare             float64

	archerKills, knightKills, deaths, escapes *scenes.Stat
}

func newRules(w *scenes.World) rules {
	return rules{
		world:       w,
		random:      w.Rand.Int,
		maxZombies:  int(w.Param("max_zombies")),
		maxArrows:   int(w.Param("max_arrows")),
		archerKills: w.AddStat("archer_kills"),
		knightKills: w.AddStat("knight_kills"),
		deaths:      w.AddStat("deaths"),
		escapes:     w.AddStat("escapes"),
	}
}

func (r *rules) reset() {
	r.spawnDelay = int(r.world.Param("spawn_delay"))
	r.sinceSpawn = 0
	r.groupShare = r.world.Param("group_share")
}

// spawn counts a step, and returns the left edge of a new zombie if one is due.
func (r *rules) spawn(zombies int) (left int, due bool) {
	if zombies >= r.maxZombies {
		return 0, false
	}
	r.sinceSpawn++
	if r.sinceSpawn < r.spawnDelay {
		return 0, false
	}
	r.sinceSpawn = 0
	return zombieLeft + r.random(zombieRight-zombieLeft), true
}

// wobbles holds the original's ten equally likely directions of a zombie's step aside.
var wobbles = [...]int{0, 1, -1, 1, -1, -1, 1, 0, -1, 0}

// wobble draws how far a zombie steps aside, which is never into a wall.
func (r *rules) wobble(left int) int {
	step := wobbleSize * wobbles[r.random(len(wobbles))]
	if left+step < zombieLeft || left+step > zombieRight {
		return 0
	}
	return step
}

func (r *rules) countKill(f *fighter, at geom.Vec) {
	if f.knight {
		r.knightKills.Add(0, 1)
	} else {
		r.archerKills.Add(0, 1)
	}
	r.world.Emit("kill", at, 0)
}

// pay rewards kills. The team's return is the same for any group_share.
func (r *rules) pay(f *fighter, kills int) {
	shared := float64(r.groupShare * float64(kills))
	f.agent.AddReward(float64(kills) - shared)
	r.world.AddGroupReward(0, shared)
}

func (r *rules) fall(f *fighter, at geom.Vec) {
	if f.agent.Present() {
		f.agent.AddReward(-r.world.Param("death_penalty"))
		f.agent.Leave()
		r.deaths.Add(0, 1)
		r.world.Emit("fall", at, 0)
	}
}

func (r *rules) escape(at geom.Vec) {
	r.escapes.Add(0, 1)
	r.world.AddGroupReward(0, -r.world.Param("escape_penalty"))
	r.world.Emit("escape", at, scenes.Nobody)
	r.world.End()
}

// fighter is an archer or a knight.
type fighter struct {
	agent    *agents.Agent
	knight   bool
	number   int // among those of its role
	killable bool
	reload   int // attacks still to spend before the next shot
}

// roster returns the archers, then the knights.
func roster(w *scenes.World) (fighters []fighter) {
	for number := range int(w.Param("num_archers")) {
		fighters = append(fighters, fighter{number: number})
	}
	for number := range int(w.Param("num_knights")) {
		fighters = append(fighters, fighter{knight: true, number: number})
	}
	return fighters
}

// addAgent adds the fighter's agent to the one team.
func (f *fighter) addAgent(w *scenes.World, decisionPeriod int, senses ...sensors.Sensor) {
	behavior := &agents.Behavior{Name: f.behaviorName(w), Branches: []agents.Branch{actions}, DecisionPeriod: decisionPeriod}
	f.agent = w.AddAgent(behavior, 0, senses...)
}

// behaviorName decides who shares a network: those whose behaviours have one name.
func (f *fighter) behaviorName(w *scenes.World) string {
	role := "Archer"
	if f.knight {
		role = "Knight"
	}
	switch int(w.Param("networks")) {
	case onePerRole:
		return role
	case onePerAgent:
		return fmt.Sprint(role, f.number)
	case archersAlone:
		return "Archer"
	}
	return "Fighter"
}

// reset returns where the fighter starts.
func (f *fighter) reset(w *scenes.World) point {
	f.reload = 0
	x := 400
	f.killable = w.Param("killable_archers") == 1
	if f.knight {
		x = 800
		f.killable = w.Param("killable_knights") == 1
	}
	if f.knight && w.Param("networks") == archersAlone && w.Param("num_archers") > 0 {
		f.agent.Leave()
	}
	return point{x + 50*f.number, 610}
}

// shoot takes an archer's attack, and reports whether an arrow flies. Only attacking reloads.
func (r *rules) shoot(f *fighter, arrows int, at geom.Vec) bool {
	switch {
	case arrows >= r.maxArrows:
		return false
	case f.reload > 0:
		f.reload--
		return false
	}
	f.reload = reloads
	r.world.Emit("shoot", at, 0)
	return true
}

// point is a whole pixel.
type point struct{ x, y int }

func (p point) vec() geom.Vec { return geom.V(float64(p.x), float64(p.y)) }
